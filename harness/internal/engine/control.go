package engine

import (
	"slices"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/confound"
	"earmark/harness/metric"
	"earmark/harness/protocol"
	"earmark/harness/setting"
)

// planControls plans the controls of an evaluation on its own folds, if it reads audio and can have an accuracy.
func (p *Plan) planControls(v *evaluation) (err error) {
	i := slices.IndexFunc(v.parts, plannedPart.ReadsAudio)
	if i < 0 || v.point.Protocol.Traits().ChoosesImpostors {
		return nil
	}
	// An even sample of the tests is plenty for one accuracy.
	folds := sampleTests(slice.Map(v.splits.folds, protocol.Fold.Closed), 2_000_000, 2000)
	if v.control, err = p.planControl(v, v.point, confound.LevelAndDuration(v.parts[i].Audio), folds); err != nil {
		return err
	}
	if folds[0].Attempts <= 1 { // a sample would break up the attempts
		folds = sampleTests(folds, 50_000, 500)
	}
	whole := *v.point
	whole.Audio, whole.TestAudio = confound.Uncut(v.parts[i].training.front.Audio), setting.Patch[audio.Settings]{}
	if v.quietControl, err = p.planControl(v, &whole, confound.Pauses(), folds); err == nil {
		v.quietControl.parts[0].training.frames = 1 // so that no take with pauses is sought for an estimate
	}
	return err
}

// planControl shares one evaluation among the points that have the same folds and audio.
func (p *Plan) planControl(
	v *evaluation, point *experiment.Point, system *pipeline.System, folds []protocol.Fold,
) (*evaluation, error) {
	training, tests := point.AudioFor(system.Parts()[0])
	key := derive(v.splits.key, system.Features.Preset.Name, setting.Key(training), setting.Key(tests))
	return p.controls.get(key, func() (*evaluation, error) {
		return p.newEvaluation(point, system, v.corpus, &splits{folds: folds, leaks: v.splits.leaks})
	})
}

func sampleTests(folds []protocol.Fold, mostScores, fewestTests int) []protocol.Fold {
	return slice.Map(folds, func(fold protocol.Fold) protocol.Fold {
		fold.Tests = slice.Sample(fold.Tests, max(mostScores/len(fold.Enrolments), fewestTests))
		return fold
	})
}

// controlAccuracies measures each control whose tests give an accuracy.
func (p *Plan) controlAccuracies() (map[*evaluation]*metric.Estimate, error) {
	accuracies := map[*evaluation]*metric.Estimate{}
	for _, v := range p.controls.all {
		set, err := v.scores()
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(p.evaluations, func(e *evaluation) bool { return e.quietControl == v }) {
			set = confound.WithPauses(set, v.parts[0].training.allForChecks())
		}
		if accuracy, ok := metric.AccuracyOf(set); ok {
			accuracies[v] = &accuracy
		}
	}
	return accuracies, nil
}
