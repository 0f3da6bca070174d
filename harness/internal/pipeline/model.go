package pipeline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/feature"
)

// Model is an enrolled system, and the content of a model file.
type Model struct {
	Earmark    string      `stored:"earmark"` // the version that wrote it
	Experiment string      `stored:"experiment"`
	Simulated  bool        `stored:"simulated"`
	Users      []string    `stored:"users"`
	Parts      []ModelPart `stored:"parts"`
	Cuts       *Cuts       `stored:"cuts"` // nil unless it was enrolled on cuts
	Fusion     Fusion      `stored:"fusion"`
	FAR        float64     `stored:"far"` // that the thresholds were set for

	// ClaimThreshold is for a test's score against the user whom it claims to be. IdentifyThreshold is for
	// its best score, and is stricter, since a stranger then has one chance for every user.
	ClaimThreshold    float64 `stored:"claim_threshold"`
	IdentifyThreshold float64 `stored:"identify_threshold"`

	Live Live `stored:"live" since:"3"`
}

// ModelPart is one trained part of a model.
type ModelPart struct {
	Input      InputKind        `stored:"input"`
	Front      FrontSettings    `stored:"settings"`
	Raw        *audio.RawFormat `stored:"raw"`        // of the recordings, if they had no header
	ProbeRate  int              `stored:"probe_rate"` // 0 unless the features use a probe
	Probe      []float32        `stored:"probe"`
	Columns    []string         `stored:"columns"`          // of a table
	Width      int              `stored:"width"`            // of the features
	Learnt     []float32        `stored:"learnt" since:"3"` // by the features, from the training takes
	Limits     Limits           `stored:"limits"`
	Recogniser Recogniser       `stored:"recogniser"`
}

// Enrolled lists the users who have a model in every part.
func (m *Model) Enrolled() (users []string) {
	for i, user := range m.Users {
		if !slices.ContainsFunc(m.Parts, func(p ModelPart) bool { return !p.Recogniser.Enrolled[i] }) {
			users = append(users, user)
		}
	}
	return users
}

// IsWhole reports whether the sizes and indices of a model that was read from a file fit together.
func (m *Model) IsWhole() (whole bool) {
	defer func() { whole = recover() == nil && whole }() // as where a part is missing
	for _, part := range m.Parts {
		if !part.isWhole(len(m.Users)) {
			return false
		}
	}
	return len(m.Parts) > 0 && len(m.Fusion.Weights) == len(m.Parts) && m.Enrolled() != nil &&
		(len(m.Live.Probe) == 0 || m.Live.ProbeRate >= audio.MinFileRate && m.Live.ProbeRate <= audio.MaxFileRate) &&
		!math.IsNaN(m.ClaimThreshold+m.IdentifyThreshold+m.Fusion.Offset+floats.Sum(m.Fusion.Weights))
}

func (p *ModelPart) isWhole(users int) bool {
	const most = 1 << 24 // of the counts that nothing else in the file bounds
	r := &p.Recogniser
	scored := 0
	for _, enrolled := range r.Enrolled {
		if enrolled {
			scored++
		}
	}
	if c := r.Cohort; c != nil {
		if len(c.Spreads) != scored || c.Users < 0 || c.Users > most || !(c.Share > 0 && c.Share <= 1) {
			return false
		}
		scored += c.Users
	}
	kind := KindOf(p.Front.Features) // which does not know of files, whose pattern is not kept
	switch {
	case p.Input != kind && (p.Input != Files || kind != Table),
		p.Front.Audio.Noise != nil,
		p.Width < 1 || p.Width > most,
		p.Input == Table && p.Front.Features.Join == nil && len(p.Columns) != p.Width,
		len(p.Probe) > 0 && (p.ProbeRate < audio.MinFileRate || p.ProbeRate > audio.MaxFileRate),
		len(r.Enrolled) != users,
		classifier.WidthAfter(r.Scales, p.Width) != p.Width,
		!classifier.Fits(r.Projection, r.Scorer, p.Width, scored):
		return false
	}
	r.Score(feature.NewMatrix(1, p.Width), slices.Repeat([]bool{true}, users)) // all that can be done for a plug-in
	return true
}
