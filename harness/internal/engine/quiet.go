package engine

import (
	"context"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/confound"
	"earmark/harness/metric"
	"earmark/harness/protocol"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// quietAccuracies measures, beside each control, what the takes' pauses alone achieve on its folds.
// The pauses are those of the whole takes, so points that only cut differently share one figure.
func (p *Plan) quietAccuracies(ctx context.Context) (map[*evaluation]*metric.Estimate, error) {
	var measured keyed[*metric.Estimate]
	accuracies := map[*evaluation]*metric.Estimate{}
	for _, v := range slice.Filter(p.evaluations, func(v *evaluation) bool { return v.control != nil }) {
		takes := v.control.parts[0].training
		steps := takes.front.Audio
		key := derive(v.splits.key, setting.Key(audio.Settings{Channel: steps.Channel, Rate: steps.Rate}))
		accuracy, err := measured.get(key, func() (*metric.Estimate, error) {
			s := v.control.splits
			folds := slice.Map(s.folds, func(f protocol.Fold) protocol.Fold {
				return s.withoutLeaks(f).Pooled(v.corpus.roster)
			})
			return v.corpus.quietAccuracy(ctx, takes, folds)
		})
		if err != nil {
			return nil, err
		}
		accuracies[v] = accuracy
	}
	return accuracies, nil
}

// quietAccuracy is nil unless most takes have pauses. Takes without any are left out.
func (c *corpus) quietAccuracy(ctx context.Context, f *featureSet, folds []protocol.Fold) (*metric.Estimate, error) {
	pauses := slice.Map(f.takes, func(t takeRecord) feature.Matrix { return confound.Pauses(t.Facts.Whole) })
	hasPauses := func(take feature.Matrix) bool { return take.Frames > 0 }
	if 2*len(slice.Filter(pauses, hasPauses)) <= len(pauses) {
		return nil, nil
	}
	pausesOf := func(takes []int) []feature.Matrix {
		return slice.Filter(slice.Map(takes, func(take int) feature.Matrix { return pauses[take] }), hasPauses)
	}
	set := &score.Set{Users: c.roster.Users, Takes: c.scoreTakes}
	var modelIDs keyed[int]
	for _, fold := range folds {
		const mostScores, fewestTests = 50_000, 500 // an even sample is plenty for one accuracy
		fold.Enrolments = slice.Filter(fold.Enrolments, func(e protocol.Enrolment) bool {
			return len(pausesOf(e.Takes)) > 0
		})
		if len(fold.Enrolments) < 2 {
			continue
		}
		fold.Tests = slice.Sample(fold.Tests, max(mostScores/len(fold.Enrolments), fewestTests))
		fold.Tests = slice.Filter(fold.Tests, func(test score.Test) bool {
			isOwn := func(e protocol.Enrolment) bool { return e.User == test.User }
			return slices.ContainsFunc(fold.Enrolments, isOwn) && len(pausesOf(test.Takes)) > 0
		})
		scores, err := quietScores(ctx, fold, pausesOf)
		if err != nil {
			return nil, err
		}
		set.Tables = append(set.Tables, newTable(fold, scores, &modelIDs))
	}
	if accuracy, ok := metric.AccuracyOf(set); ok {
		return &accuracy, nil
	}
	return nil, nil
}

func quietScores(ctx context.Context, fold protocol.Fold, pausesOf func([]int) []feature.Matrix) ([]float64, error) {
	users := slice.Map(fold.Enrolments, func(e protocol.Enrolment) classifier.User {
		return classifier.User{Takes: pausesOf(e.Takes)}
	})
	scorer, err := confound.FitQuiet(ctx, users)
	if err != nil {
		return nil, err
	}
	scores, everyone := make([]float64, len(fold.Tests)*len(users)), slices.Repeat([]bool{true}, len(users))
	for i, test := range fold.Tests {
		rows := slice.Map(pausesOf(test.Takes), func(take feature.Matrix) []float64 {
			row := make([]float64, len(users))
			scorer.Score(take, everyone, row)
			return row
		})
		pipeline.MeanScores(scores[i*len(users):][:len(users)], rows)
	}
	return scores, nil
}
