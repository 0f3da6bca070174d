package system

import (
	"math"

	"earmark/harness/classifier"
	"earmark/harness/feature"
)

// Recogniser is a trained [Part]. Model files store it, so its fields are part of their format.
type Recogniser struct {
	Transforms []classifier.Transform
	Models     []classifier.Model // nil for a failure to enrol
	Cohort     *Cohort            // nil without score normalisation
}

// Score returns a test's score against each model: NaN where it does not meet that
// model, and -Inf where the test or the model failed.
func (r *Recogniser) Score(test feature.Matrix, meets func(model int) bool) []float64 {
	var normalise func(model int, raw float64) float64
	if test.Frames > 0 {
		test = apply(r.Transforms, test)
		normalise = r.Cohort.normaliser(test)
	}
	scores := make([]float64, len(r.Models))
	for i, model := range r.Models {
		switch {
		case !meets(i):
			scores[i] = math.NaN()
		case model == nil || test.Frames == 0:
			scores[i] = math.Inf(-1)
		default:
			scores[i] = finite(normalise(i, model.Score(test)))
		}
	}
	return scores
}

// finite turns a score that overflowed into a failure, lest it pass for "not scored" or win.
func finite(score float64) float64 {
	if math.IsNaN(score) || math.IsInf(score, 1) {
		return math.Inf(-1)
	}
	return score
}

// Search is [Recogniser.Score] against every model, for the recognisers of one call of
// [Train], with NaN for the users that the pruner drops.
func Search(pruner classifier.Pruner, recognisers []*Recogniser, test feature.Matrix) [][]float64 {
	rows := make([][]float64, len(recognisers))
	galleries := make([][]classifier.Model, len(recognisers))
	var enrolled []int
	for user, model := range recognisers[0].Models {
		if model != nil && test.Frames > 0 {
			enrolled = append(enrolled, user)
		}
	}
	for i, r := range recognisers {
		rows[i] = r.Score(feature.Matrix{}, func(int) bool { return true })
		for _, user := range enrolled {
			galleries[i] = append(galleries[i], r.Models[user])
		}
	}
	if len(enrolled) == 0 {
		return rows
	}
	for i, found := range pruner.Search(galleries, apply(recognisers[0].Transforms, test)) {
		for j, user := range enrolled {
			rows[i][user] = found[j]
		}
	}
	return rows
}

// Starved counts the Gaussians that had too little data, over all models.
func (r *Recogniser) Starved() int {
	count := 0
	for _, model := range r.Models {
		if starver, ok := model.(classifier.Starver); ok {
			count += starver.Starved()
		}
	}
	return count
}

func apply(transforms []classifier.Transform, take feature.Matrix) feature.Matrix {
	for _, transform := range transforms {
		take = transform.Apply(take)
	}
	return take
}
