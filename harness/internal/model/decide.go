package model

import (
	"context"
	"fmt"
	"math"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/frontend"
	"earmark/harness/internal/parallel"
	"earmark/harness/setting"
)

// Unknown stands for a take that is accepted as nobody's.
const Unknown = "unknown"

// Decision is a model's answer on one take.
type Decision struct {
	File      string   `json:"file"`
	With      []string `json:"with,omitempty"` // the take's other inputs
	User      string   `json:"user"`           // Unknown unless Accepted
	Claim     string   `json:"claim,omitempty"`
	Accepted  bool     `json:"accepted"`
	Score     *float64 `json:"score"` // the claimed user's or else the best; nil where there is a Reason
	Threshold float64  `json:"threshold"`
	Reason    string   `json:"reason,omitempty"` // why the take was not scored
	Simulated bool     `json:"simulated,omitempty"`
}

// CheckClaim refuses a user who is not enrolled.
func (m *Model) CheckClaim(user string) error {
	if !slices.Contains(m.Users, user) {
		return fmt.Errorf("%q is not enrolled; %s", user, setting.Suggest(user, m.Users))
	}
	return nil
}

// Decide identifies each take or, given a claim, verifies it. It runs the evaluation's
// own front end and recognisers, so the scores are the evaluation's.
func (m *Model) Decide(ctx context.Context, takes []Take, claim string) ([]Decision, error) {
	scorers := make([]scorer, len(m.Parts))
	for i, part := range m.Parts {
		var err error
		if scorers[i], err = newScorer(part); err != nil {
			return nil, fmt.Errorf("the model's settings: %w", err)
		}
	}
	decisions := make([]Decision, len(takes))
	return decisions, parallel.For(ctx, len(takes), func(t int) error {
		d := &decisions[t]
		*d = Decision{File: takes[t].Name, With: takes[t].With, User: Unknown, Claim: claim, Threshold: m.Identify, Simulated: m.Simulated}
		if claim != "" {
			d.Threshold = m.Claim
		}
		scores := make([][]float64, len(scorers))
		for i, s := range scorers {
			features, reason, err := s.features(takes[t].items[s.Input])
			if d.Reason = reason; err != nil || reason != "" {
				return err
			}
			scores[i] = s.Recogniser.Score(features, func(user int) bool { return claim == "" || m.Users[user] == claim })
		}
		d.settle(m.Users, m.Fusion.Apply(scores))
		return nil
	})
}

func (d *Decision) settle(users []string, scores []float64) {
	best, tied := -1, false
	for user, score := range scores {
		if score > math.Inf(-1) && (best < 0 || score >= scores[best]) {
			best, tied = user, best >= 0 && score == scores[best]
		}
	}
	if best < 0 {
		d.Reason = "no score"
		return
	}
	if d.Score, d.Accepted = &scores[best], scores[best] >= d.Threshold && !tied; d.Accepted {
		d.User = users[best]
	}
}

type scorer struct {
	Part
	front *frontend.Front
}

func newScorer(part Part) (scorer, error) {
	settings, err := setting.Read[frontend.Settings](part.Settings, setting.Source{Name: "model"})
	if err != nil {
		return scorer{}, err
	}
	if settings.Audio.Noise != nil || part.Input == Audio && settings.Features.Preset.Value == nil {
		return scorer{}, fmt.Errorf("they do not suit %s", wanted[part.Input])
	}
	front, err := frontend.New(*settings)
	return scorer{part, front}, err
}

// features gives a reason in their place for a take that must not be scored.
func (s scorer) features(from item) (features feature.Matrix, reason string, err error) {
	if s.Input == Audio {
		features, reason, err = s.listen(from.name)
	} else if features, err = from.values(); err == nil {
		features = s.front.Features.Pooled(features)
	}
	switch {
	case err != nil || reason != "":
	case features.Frames == 0:
		reason = "too short"
	case features.Width != s.Width:
		err = fmt.Errorf("%s has %d values a frame, but the model was trained on %d", from.name, features.Width, s.Width)
	}
	return features, reason, err
}

func (s scorer) listen(file string) (features feature.Matrix, reason string, err error) {
	recording, err := audio.Read(file, s.Raw)
	if err != nil {
		return features, "", err
	}
	cuts, err := frontend.Extract(recording, []*frontend.Front{s.front}, nil)
	switch {
	case err != nil:
		return features, "", fmt.Errorf("%s: %w", file, err)
	case cuts[0].Swing <= s.LeastSwing:
		reason = "silence"
	case cuts[0].Seconds < s.LeastSeconds:
		reason = "too short"
	}
	return cuts[0].Features, reason, nil
}
