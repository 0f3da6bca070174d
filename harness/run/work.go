package run

import (
	"context"
	"fmt"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/parallel"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/system"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// do trains the job's models once, and scores its pending outputs. This is the one evaluation loop.
func (j *job) do(ctx context.Context, m *meter, finished func(*output, *system.Recogniser) error) error {
	pending := j.pending()
	if len(pending) == 0 {
		return nil
	}
	var parts []system.Part
	index := map[*output]int{}
	for i, alike := range slice.GroupBy(pending, (*output).Key) {
		parts = append(parts, alike[0].Part)
		for _, o := range alike {
			index[o] = i
		}
	}
	perModel := j.trainingCost(pending) / float64(len(j.fold.Enrolments))
	trained, err := system.Train(ctx, parts, j.training(func() { m.add(perModel) }))
	if err != nil {
		return err
	}
	for _, sitting := range slice.GroupBy(pending, func(o *output) string { return o.sitting }) {
		recognisers := make([]*system.Recogniser, len(sitting))
		for i, o := range sitting {
			recognisers[i] = trained[index[o]]
		}
		if err := j.score(ctx, sitting, recognisers, m); err != nil {
			return err
		}
		for i, o := range sitting {
			if err := finished(o, recognisers[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *job) training(trained func()) system.Training {
	user := func(index int, takes []int) system.User {
		u := system.User{Name: j.view.roster.Users[index], Takes: make([]feature.Matrix, len(takes))}
		for i, take := range takes {
			u.Takes[i] = j.view.features[take]
		}
		return u
	}
	users := func(enrolments []protocol.Enrolment) (all []system.User) {
		for _, e := range enrolments {
			all = append(all, user(e.User, e.Takes))
		}
		return all
	}
	t := system.Training{Enrolments: users(j.fold.Enrolments), Enrolled: users(j.fold.Untested()), Trained: trained}
	for _, member := range j.fold.Background {
		t.Background, t.Cohort = append(t.Background, user(member.User, member.All)), append(t.Cohort, user(member.User, member.Train))
	}
	return t
}

// score fills outputs that have the same tests.
func (j *job) score(ctx context.Context, outputs []*output, recognisers []*system.Recogniser, m *meter) error {
	first, models := outputs[0], len(j.fold.Enrolments)
	if trained, tested := j.view.width, first.tests.width; trained != tested && trained*tested > 0 {
		return first.tests.point.Blame("test_audio", fmt.Errorf("gives %d values a frame, but the training takes have %d", tested, trained))
	}
	var cost float64
	for i, o := range outputs {
		o.scores, o.starved = make([]float64, len(o.trials)*models), recognisers[i].Starved()
		cost += o.scoringCost() / float64(len(o.trials))
	}
	err := parallel.For(ctx, len(first.trials), func(t int) error {
		defer m.add(cost)
		for i, row := range j.rows(first, first.trials[t], recognisers) {
			copy(outputs[i].scores[t*models:], row)
		}
		return nil
	})
	for i, o := range outputs {
		if err == nil && o.Prunes() {
			err = o.audit(ctx, recognisers[i])
		}
	}
	return err
}

// rows scores one test with each recogniser.
func (j *job) rows(o *output, test score.Test, recognisers []*system.Recogniser) [][]float64 {
	features := o.tests.features[test.Takes[0]]
	if o.Prunes() && test.Claims == score.Everyone {
		return system.Search(o.Classifier.Type.Value.(classifier.Pruner), recognisers, features)
	}
	rows := make([][]float64, len(recognisers))
	for i, r := range recognisers {
		rows[i] = r.Score(features, func(model int) bool {
			return !o.Prunes() && test.Meets(j.fold.Enrolments[model].User)
		})
	}
	return rows
}
