package engine

import (
	"context"
	"fmt"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/pipeline"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// do trains the job's models once, and scores its pending outputs. This is the one evaluation loop.
func (j *job) do(ctx context.Context, m *meter, finished func(*output) error) error {
	if err := j.checkTakes(); err != nil {
		return err
	}
	pending := j.pending()
	if len(pending) == 0 {
		return nil
	}
	if err := j.revise(ctx, pending); err != nil {
		return err
	}
	defer func() { j.revision.features = nil }()
	byPart := slice.GroupBy(pending, func(o *output) cache.Key { return o.backEndKey })
	parts := slice.Map(byPart, func(same []*output) pipeline.Part { return same[0].Part })
	recognisers, err := pipeline.Train(ctx, parts, j.trainingFeatures())
	if err != nil {
		return err
	}
	m.add(trainingCost(pending))
	for i, same := range byPart {
		for _, o := range same {
			o.recogniser = recognisers[i]
		}
	}
	for _, outputs := range slice.GroupBy(pending, func(o *output) cache.Key { return o.rowsKey }) {
		if err := j.score(ctx, outputs, m); err != nil {
			return err
		}
		for _, o := range outputs {
			if err := finished(o); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *job) trainingFeatures() pipeline.Training {
	user := func(index int, takes []int) classifier.User {
		return classifier.User{Name: j.training.roster.Users[index], Takes: j.withCopies(takes)}
	}
	enrolled := func(e protocol.Enrolment) classifier.User { return user(e.User, e.Takes) }
	t := pipeline.Training{
		Enrolled: slice.Map(j.fold.Enrolments, enrolled),
		Untested: slice.Map(j.fold.Untested(), enrolled),
	}
	for _, member := range j.fold.Background {
		t.Background = append(t.Background, user(member.User, member.All))
		t.Cohort = append(t.Cohort, user(member.User, member.Train))
	}
	return t
}

// score fills outputs that have the same rows.
func (j *job) score(ctx context.Context, outputs []*output, m *meter) error {
	first, models := outputs[0], len(j.fold.Enrolments)
	if trained, tested := j.training.width, first.tests.width; trained != tested && trained*tested > 0 {
		return first.tests.point.Blame("test_audio",
			fmt.Errorf("gives %d values a frame, but the training takes have %d", tested, trained))
	}
	var rowCost float64
	for _, o := range outputs {
		o.scores = memory.Large[float64](len(o.rows) * models)
		rowCost += o.rowCost()
	}
	recognisers := slice.Map(outputs, func(o *output) *pipeline.Recogniser { return o.recogniser })
	tests := make([]feature.Matrix, len(first.rows))
	for i, row := range first.rows {
		if take := row.Takes[0]; j.refused[first.tests][take] == "" {
			tests[i] = j.features(first.tests, take)
		}
	}
	first.shuffle.apply(tests, first.rows)
	everyone := slices.Repeat([]bool{true}, models)
	starts := recognisers[0].Batches(tests, parallel.Workers(ctx))
	err := parallel.For(ctx, len(starts)-1, func(batch int) error {
		var queries []classifier.Query
		for i := starts[batch]; i < starts[batch+1]; i++ {
			rows := slice.Map(outputs, func(o *output) []float64 { return o.row(i) })
			wanted := everyone
			if test := first.rows[i]; test.Claims != score.Everyone {
				wanted = slice.Map(j.fold.Enrolments, func(e protocol.Enrolment) bool { return test.Meets(e.User) })
			}
			queries = append(queries, classifier.Query{Test: tests[i], Wanted: wanted, Rows: rows})
		}
		pipeline.ScoreAll(recognisers, queries)
		m.add(rowCost * float64(len(queries)))
		return nil
	})
	for _, o := range outputs {
		if err == nil {
			o.Diagnostics, err = o.recogniser.Diagnose(ctx, tests)
		}
	}
	return err
}

func (o *output) row(i int) []float64 {
	models := len(o.job.fold.Enrolments)
	return o.scores[i*models : (i+1)*models]
}
