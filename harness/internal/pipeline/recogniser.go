package pipeline

import (
	"context"
	"math"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/slice"
)

// Recogniser is a trained [Part].
type Recogniser struct {
	Enrolled   []bool               `stored:"enrolled"`   // for each user; false is a failure to enrol
	Projection classifier.Transform `stored:"projection"` // may be nil
	Scorer     classifier.Scorer    `stored:"scorer"`     // of those who enrolled, and then of the cohort
	Cohort     *Cohort              `stored:"cohort"`     // nil without score normalisation

	winnerOnly bool // the scorer gives NaN to users who cannot win
}

func (r *Recogniser) project(take feature.Matrix) feature.Matrix {
	if r.Projection == nil || take.Frames == 0 {
		return take
	}
	return r.Projection.Apply(take)
}

// Score returns a test's score against each user: NaN where it is not wanted,
// and -Inf where the test or the user's enrolment failed.
func (r *Recogniser) Score(test feature.Matrix, wanted []bool) []float64 {
	row := make([]float64, len(wanted))
	ScoreAll([]*Recogniser{r}, test, wanted, [][]float64{row})
	return row
}

// ScoreAll is [Recogniser.Score] for recognisers from one [Train], each into its own row.
func ScoreAll(recognisers []*Recogniser, test feature.Matrix, wanted []bool, rows [][]float64) {
	first := recognisers[0]
	columns, raw := wanted, rows // as long as the scorer's users are just the fold's
	if first.Cohort != nil || slices.Contains(first.Enrolled, false) {
		columns = first.columns(wanted)
		raw = slice.Map(rows, func([]float64) []float64 { return make([]float64, len(columns)) })
	}
	if test.Frames > 0 && first.Scorer != nil {
		scorers := slice.Map(recognisers, func(r *Recogniser) classifier.Scorer { return r.Scorer })
		classifier.ScoreAll(scorers, first.project(test), columns, raw)
	} else {
		raw = make([][]float64, len(rows))
	}
	for i, r := range recognisers {
		if r.Cohort != nil && raw[i] != nil {
			r.Cohort.normalise(raw[i])
		}
		r.fill(rows[i], raw[i], wanted)
	}
}

// columns says which of the scorer's users are wanted. The cohort always is.
func (r *Recogniser) columns(wanted []bool) []bool {
	columns := make([]bool, 0, len(wanted))
	for user, enrolled := range r.Enrolled {
		if enrolled {
			columns = append(columns, wanted[user] || r.Cohort != nil && r.Cohort.Users == 0)
		}
	}
	for i := 0; r.Cohort != nil && i < r.Cohort.Users; i++ {
		columns = append(columns, true)
	}
	return columns
}

// fill sets each user's score from the scorer's, which are nil for a test that failed.
func (r *Recogniser) fill(row, raw []float64, wanted []bool) {
	failed, column := math.Inf(-1), 0
	for user, enrolled := range r.Enrolled {
		score := failed
		if enrolled && raw != nil {
			score = raw[column]
			column++
		}
		switch {
		case !wanted[user]:
			score = math.NaN()
		case math.IsInf(score, 1), math.IsNaN(score) && !r.winnerOnly:
			score = failed // an overflow must neither win nor pass for "not scored"
		}
		row[user] = score
	}
}

// Diagnose returns what the scorer counts about itself, on some tests.
func (r *Recogniser) Diagnose(ctx context.Context, tests []feature.Matrix) (classifier.Diagnostics, error) {
	diagnoser, ok := r.Scorer.(classifier.Diagnoser)
	if !ok || len(tests) == 0 {
		return classifier.Diagnostics{}, nil
	}
	return diagnoser.Diagnose(ctx, len(tests), func(i int) feature.Matrix { return r.project(tests[i]) })
}

// MeanScores sets the scores of a test that holds several takes: against each user, the mean
// over the takes that did not fail. If all of them failed, so does the test.
func MeanScores(into []float64, takes [][]float64) {
	for user := range into {
		sum, count := 0.0, 0.0
		for _, row := range takes {
			if !math.IsInf(row[user], -1) {
				sum += row[user]
				count++
			}
		}
		into[user] = math.Inf(-1)
		if count > 0 {
			into[user] = sum / count
		}
	}
}
