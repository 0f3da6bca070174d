package pipeline

import (
	"context"
	"math"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
)

// Recogniser is a trained [Part].
type Recogniser struct {
	Enrolled   []bool               `stored:"enrolled"`         // for each user; false is a failure to enrol
	Scales     classifier.Transform `stored:"scales" since:"3"` // of joined sets, before the projection; or nil
	Projection classifier.Transform `stored:"projection"`       // may be nil
	Scorer     classifier.Scorer    `stored:"scorer"`           // of those who enrolled, and then of the cohort
	Cohort     *Cohort              `stored:"cohort"`           // nil without score normalisation

	winnerOnly bool // the scorer gives NaN to users who cannot win
}

func (r *Recogniser) project(take feature.Matrix) feature.Matrix {
	if r.Scales != nil && take.Frames > 0 {
		take = r.Scales.Apply(take)
	}
	if r.Projection == nil || take.Frames == 0 {
		return take
	}
	return r.Projection.Apply(take)
}

// Score returns a test's score against each user: NaN where it is not wanted,
// and -Inf where the test or the user's enrolment failed.
func (r *Recogniser) Score(test feature.Matrix, wanted []bool) []float64 {
	row := make([]float64, len(wanted))
	ScoreAll([]*Recogniser{r}, []classifier.Query{{Test: test, Wanted: wanted, Rows: [][]float64{row}}})
	return row
}

// ScoreAll is [Recogniser.Score] for recognisers from one [Train], each into its own row of every query.
func ScoreAll(recognisers []*Recogniser, queries []classifier.Query) {
	first := recognisers[0]
	scored := func(q classifier.Query) bool { return q.Test.Frames > 0 && first.Scorer != nil }
	raw := slice.Map(slice.Filter(queries, scored), first.rawQuery)
	if len(raw) > 0 {
		classifier.ScoreAll(slice.Map(recognisers, func(r *Recogniser) classifier.Scorer { return r.Scorer }), raw)
	}
	for _, query := range queries {
		if !scored(query) {
			for i, r := range recognisers {
				r.fill(query.Rows[i], nil, query.Wanted)
			}
			continue
		}
		for i, r := range recognisers {
			if r.Cohort != nil {
				r.Cohort.normalise(raw[0].Rows[i])
			}
			r.fill(query.Rows[i], raw[0].Rows[i], query.Wanted)
		}
		raw = raw[1:]
	}
}

// rawQuery is what the scorer is asked. It shares the rows as long as the scorer's users are just the fold's.
func (r *Recogniser) rawQuery(query classifier.Query) classifier.Query {
	query.Test = r.project(query.Test)
	if r.Cohort != nil || slices.Contains(r.Enrolled, false) {
		query.Wanted = r.columns(query.Wanted)
		query.Rows = slice.Map(query.Rows, func([]float64) []float64 { return make([]float64, len(query.Wanted)) })
	}
	return query
}

// Batches cuts the tests into runs that are best scored together, about equal and enough for the workers.
// It returns where each starts, and then the end.
func (r *Recogniser) Batches(tests []feature.Matrix, workers int) []int {
	count := len(tests)
	if atOnce := classifier.FramesAtOnce(r.Scorer); atOnce > 0 {
		frames := 0
		for _, test := range tests {
			frames += test.Frames
		}
		count = min(count, max(frames/atOnce+1, workers))
	}
	starts := make([]int, count+1)
	for i := range count {
		starts[i+1] = (i + 1) * len(tests) / count
	}
	return starts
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
