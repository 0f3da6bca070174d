package engine

import (
	"context"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/validity/confound"
	"earmark/harness/metric"
	"earmark/harness/setting"
)

// controlFor plans the control of an evaluation, on the same audio and folds. It is nil where there can be none.
func (p *Plan) controlFor(v *evaluation) (*evaluation, error) {
	i := slices.IndexFunc(v.parts, plannedPart.ReadsAudio)
	if i < 0 || v.point.Protocol.Traits().ChoosesImpostors {
		return nil, nil
	}
	training, tests := v.point.AudioFor(v.parts[i].Part)
	key := derive(v.splits.key, setting.Key(training), setting.Key(tests))
	return p.controls.get(key, func() (*evaluation, error) {
		const mostScores, fewestTests = 2_000_000, 2000 // an even sample is plenty for one accuracy
		closed := &splits{dropped: v.splits.dropped}
		for _, fold := range v.splits.folds {
			fold = fold.Closed()
			fold.Tests = slice.Sample(fold.Tests, max(mostScores/len(fold.Enrolments), fewestTests))
			closed.folds = append(closed.folds, fold)
		}
		return p.newEvaluation(v.point, confound.LevelAndDuration(v.parts[i].Audio), v.corpus, closed)
	})
}

// controlAccuracies measures each control whose tests give an accuracy.
func (p *Plan) controlAccuracies(ctx context.Context) (map[*evaluation]*metric.Estimate, error) {
	accuracies := map[*evaluation]*metric.Estimate{}
	for _, v := range p.controls.all {
		set, err := v.scores()
		if err != nil {
			return nil, err
		}
		if accuracy, ok := metric.AccuracyOf(set); ok {
			accuracies[v] = &accuracy
		}
	}
	return accuracies, ctx.Err()
}
