package run

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/system"
	"earmark/harness/protocol"
	"earmark/harness/setting"
)

// control plans the system that knows only how loud and how long each take is. Where
// it does well, the room or the equipment may be what is recognised.
func (p *Plan) control(of *evaluation) (*evaluation, error) {
	i := slices.IndexFunc(of.parts, func(each part) bool { return each.ReadsAudio() })
	if i < 0 || of.point.Protocol.ChoosesImpostors() {
		return nil, nil
	}
	training, tests := of.point.AudioFor(of.parts[i].Part)
	key := fmt.Sprintf("%p %s %s", &of.splits.folds[0], setting.Key(training), setting.Key(tests))
	return p.controls.get(key, func() (*evaluation, error) {
		var closed []protocol.Fold
		for _, fold := range of.splits.folds {
			closed = append(closed, thinned(fold.Closed()))
		}
		return p.evaluate(of.point, &system.Settings{
			Audio:      of.parts[i].Audio,
			Features:   &controlFeatures,
			Classifier: &classifier.Settings{Type: setting.Choice[classifier.Classifier]{Name: "(nearest mean)", Value: &nearestMean{}}},
		}, of.corpus, splits{folds: closed})
	})
}

// thinned keeps an even sample of a very large fold's tests, which is plenty for one accuracy.
func thinned(fold protocol.Fold) protocol.Fold {
	const mostScores, fewestTests = 2_000_000, 2000
	fold.Tests = slice.Sample(fold.Tests, max(mostScores/len(fold.Enrolments), fewestTests))
	return fold
}

var controlFeatures = feature.Settings{Preset: setting.Choice[feature.Preset]{Name: "(level and duration)", Value: &levelAndDuration{}}, Pool: "none"}

type levelAndDuration struct{}

func (levelAndDuration) ForRate(int) (feature.Extractor, error) {
	return feature.Each(func(samples []float32) feature.Matrix {
		level := max(audio.Level(samples), math.SmallestNonzeroFloat32)
		return feature.Vector([]float32{float32(math.Log(level)), float32(math.Log(float64(len(samples))))})
	}), nil
}

// nearestMean measures the distance to each user's mean in units of the spread within
// users. Unlike knn, its cost does not grow with the square of the takes.
type nearestMean struct{ precision [2]float64 }

func (nearestMean) LearnsFrom() classifier.Population { return classifier.Enrolled }

func (nearestMean) Learn(_ context.Context, users [][]feature.Matrix) (classifier.Transform, classifier.Classifier, error) {
	// Differences below 0.1 % are rounding, not a cue; and one take a user shows no spread within.
	const leastVariance, shareOfTotal = 1e-6, 0.01
	var learnt nearestMean
	for i := range learnt.precision {
		var within float64
		for _, takes := range users {
			within += stat.PopVariance(column(takes, i), nil) / float64(len(users))
		}
		total := stat.PopVariance(column(slices.Concat(users...), i), nil)
		learnt.precision[i] = 1 / (within + shareOfTotal*total + leastVariance)
	}
	return nil, learnt, nil
}

func (c nearestMean) Train(_ context.Context, takes []feature.Matrix) (classifier.Model, error) {
	return meanModel{c.precision, [2]float64{stat.Mean(column(takes, 0), nil), stat.Mean(column(takes, 1), nil)}}, nil
}

type meanModel struct{ precision, mean [2]float64 }

func (m meanModel) Score(test feature.Matrix) float64 {
	var distance float64
	for i, mean := range m.mean {
		difference := float64(test.Data[i]) - mean
		distance += m.precision[i] * difference * difference
	}
	return -distance
}

func column(takes []feature.Matrix, i int) []float64 {
	values := make([]float64, len(takes))
	for t, take := range takes {
		values[t] = float64(take.Data[i])
	}
	return values
}
