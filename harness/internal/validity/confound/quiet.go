package confound

import (
	"context"

	"github.com/tphakala/simd/f32"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/validity/quality"
)

// Pauses returns what the quiet control knows of a take: the shape and the level of the spectrum of
// its quietest frames. It has no frames for a take without pauses.
func Pauses(facts *quality.Facts) feature.Matrix {
	bands := facts.PauseSpectrum()
	if !facts.HasPauses || len(bands) == 0 {
		return feature.Matrix{}
	}
	level := f32.Mean(bands)
	shape := make([]float32, len(bands), len(bands)+1)
	f32.AddScalar(shape, bands, -level)
	return feature.Vector(append(shape, level))
}

// FitQuiet fits the quiet control on the [Pauses] of some users, each of whom has at least one take.
func FitQuiet(ctx context.Context, users []classifier.User) (classifier.Scorer, error) {
	return (&nearestMean{}).Fit(ctx, users, users)
}
