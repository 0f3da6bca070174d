package confound

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/quality"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// Pauses returns the quiet control: the system that knows only the spectrum of each take's pauses.
func Pauses() *pipeline.System {
	return control("(pauses)", &pauses{}, setting.Patch[audio.Settings]{})
}

// Uncut returns the quiet control's audio settings, which are the same for systems that only cut differently.
func Uncut(steps audio.Settings) audio.Settings {
	uncut := *setting.New[audio.Settings]()
	uncut.Channel, uncut.Offset, uncut.Rate, uncut.BadTakes = steps.Channel, steps.Offset, steps.Rate, "keep"
	return uncut
}

type pauses struct{ anyBand }

// OfWhole gives the shape and the level of the pauses' spectrum, and no frames for a take without pauses.
func (pauses) OfWhole(facts *quality.Facts) feature.Matrix {
	bands := facts.PauseSpectrum()
	if !facts.HasPauses || len(bands) == 0 {
		return feature.Matrix{}
	}
	level := f32.Mean(bands)
	shape := make([]float32, len(bands), len(bands)+1)
	f32.AddScalar(shape, bands, -level)
	return feature.Vector(append(shape, level))
}

// WithPauses leaves out of the quiet control's scores the tests and the users without pauses, which are
// no errors of that control. It leaves nothing unless most takes have pauses.
func WithPauses(all *score.Set, takes []quality.Take) *score.Set {
	set := &score.Set{Users: all.Users, Takes: all.Takes}
	if 2*len(slice.Filter(takes, func(t quality.Take) bool { return t.HasPauses })) <= len(takes) {
		return set
	}
	isScore := func(value float64) bool { return !math.IsInf(value, -1) }
	for _, table := range all.Tables {
		kept := table
		kept.Tests, kept.Scores = nil, nil
		for i, test := range table.Tests {
			row := table.Row(i)
			own := slices.IndexFunc(table.Models, func(m score.Model) bool { return m.User == test.User })
			if own >= 0 && isScore(row[own]) && len(slice.Filter(row, isScore)) > 1 {
				kept.Tests, kept.Scores = append(kept.Tests, test), append(kept.Scores, row...)
			}
		}
		if kept.Tests != nil {
			set.Tables = append(set.Tables, kept)
		}
	}
	return set
}
