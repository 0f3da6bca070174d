package pipeline

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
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
	Cuts      int      `json:"cuts,omitempty"`   // how many the score is the mean of
	Reason    string   `json:"reason,omitempty"` // why the take was not scored
	Simulated bool     `json:"simulated,omitempty"`
}

// CheckClaim refuses a user who is not enrolled.
func (m *Model) CheckClaim(user string) error {
	if enrolled := m.Enrolled(); !slices.Contains(enrolled, user) {
		return fmt.Errorf("%q is not enrolled; %s", user, setting.Suggest(user, enrolled))
	}
	return nil
}

// Decide identifies each presentation or, given a claim, verifies it.
func (m *Model) Decide(ctx context.Context, presentations []Presentation, claim string) ([]Decision, error) {
	fronts := make([]*Front, len(m.Parts))
	for i, part := range m.Parts {
		front, err := NewFront(part.Front, audio.Signal{Rate: part.ProbeRate, Samples: part.Probe}, 0)
		if err != nil {
			return nil, fmt.Errorf("the model's settings: %w", err)
		}
		fronts[i], front.Profiles = front, front.IsGuarded()
	}
	decisions := make([]Decision, len(presentations))
	return decisions, parallel.For(ctx, len(decisions), func(i int) (err error) {
		decisions[i], err = m.decide(fronts, presentations[i], claim)
		return err
	})
}

func (m *Model) decide(fronts []*Front, inputs Presentation, claim string) (Decision, error) {
	d := Decision{
		File: inputs[0].Name(), With: slice.Map(inputs[1:], Input.Name),
		User: Unknown, Claim: claim, Threshold: m.IdentifyThreshold, Simulated: m.Simulated,
	}
	if claim != "" {
		d.Threshold = m.ClaimThreshold
	}
	wanted := slice.Map(m.Users, func(user string) bool { return claim == "" || user == claim })
	cuts, err := m.cut(inputs)
	if err != nil {
		return d, err
	}
	var rows [][]float64
	var failures []feature.Failure
	for _, cut := range cuts {
		row, failure, err := m.score(fronts, cut, wanted)
		switch {
		case err != nil:
			return d, err
		case failure != "":
			failures = append(failures, failure)
		default:
			rows = append(rows, row)
		}
	}
	d.Reason = string(failureOf(failures, len(rows)))
	if d.Reason != "" {
		return d, nil
	}
	if m.Cuts != nil {
		d.Cuts, d.Threshold = len(rows), m.Cuts.threshold(d.Threshold, claim != "", len(rows))
	}
	scores := make([]float64, len(m.Users))
	meanScores(scores, rows)
	d.settle(m.Users, scores)
	return d, nil
}

// score returns one take's scores, or why it has none.
func (m *Model) score(fronts []*Front, inputs Presentation, wanted []bool) ([]float64, feature.Failure, error) {
	scores := make([][]float64, len(m.Parts))
	for i, part := range m.Parts {
		take, err := part.acquire(inputs.inputFor(&part), fronts[i])
		if err != nil || take.Failure != "" {
			return nil, take.Failure, err
		}
		scores[i] = part.Recogniser.Score(take.Features, wanted)
	}
	return m.Fusion.Apply(scores), "", nil
}

func (p *ModelPart) acquire(in Input, front *Front) (Acquired, error) {
	take, err := in.Acquire(front)
	if err == nil && in.Kind == Audio {
		err = p.Limits.judge(in, &take, p.Front.Audio)
	}
	if err != nil {
		return take, err
	}
	if take.Failure == "" {
		take.Features, take.Failure = p.Front.Features.Revised(p.Learnt, take.Features)
	}
	if take.Failure == "" && take.Features.Width != p.Width {
		return take, fmt.Errorf("%s has %d values a frame, but the model was trained on %d",
			in.Name(), take.Features.Width, p.Width)
	}
	return take, nil
}

// settle accepts the best user, unless another has the same score.
func (d *Decision) settle(users []string, scores []float64) {
	best := floats.MaxIdx(scores) // which passes over NaN
	if !(scores[best] > math.Inf(-1)) {
		d.Reason = "no score"
		return
	}
	tied := slices.Contains(scores[best+1:], scores[best])
	d.Score, d.Accepted = &scores[best], scores[best] >= d.Threshold && !tied
	if d.Accepted {
		d.User = users[best]
	}
}
