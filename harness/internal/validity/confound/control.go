package confound

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/setting"
)

// LevelAndDuration returns the system that knows only how loud and how long each take is.
func LevelAndDuration(steps setting.Patch[audio.Settings]) *pipeline.System {
	return control("(level and duration)", &levelAndDuration{}, steps)
}

func control(name string, features feature.Method, steps setting.Patch[audio.Settings]) *pipeline.System {
	preset := setting.Choice[feature.Method]{Name: name, Value: features}
	method := setting.Choice[classifier.Method]{Name: "(nearest mean)", Value: &nearestMean{}}
	return &pipeline.System{
		Audio:      steps,
		Features:   &feature.Settings{Preset: preset, Pool: "none"},
		Classifier: &classifier.Settings{Type: method},
	}
}

type anyBand struct{}

// Top is so low that a control never asks more of the recordings than the system beside it.
func (anyBand) Top() float64 { return 1 }

type levelAndDuration struct{ anyBand }

func (levelAndDuration) ForRate(int) (feature.Extractor, error) {
	return feature.Each(func(samples []float32) feature.Matrix {
		level := max(audio.Level(samples), math.SmallestNonzeroFloat32)
		return feature.Vector([]float32{float32(math.Log(level)), float32(math.Log(float64(len(samples))))})
	}), nil
}

// nearestMean measures the distance to each user's mean in units of the spread within
// users. Unlike knn, its cost does not grow with the square of the takes.
type nearestMean struct {
	precision []float64   // of each feature
	means     [][]float64 // of each user
}

func (*nearestMean) Needs() classifier.Needs {
	return classifier.Needs{Vectors: true, Others: classifier.EnrolledUsers}
}

func (*nearestMean) Fit(_ context.Context, enrolled, others []classifier.User) (classifier.Scorer, error) {
	// Differences below 0.1 % are rounding, not a cue; and one take a user shows no spread within.
	const leastVariance, shareOfTotal = 1e-6, 0.01
	fitted := &nearestMean{means: make([][]float64, len(enrolled))}
	for i := range enrolled[0].Takes[0].Width {
		var within float64
		var all []float64
		for _, user := range others {
			within += stat.PopVariance(column(user, i), nil) / float64(len(others))
			all = append(all, column(user, i)...)
		}
		fitted.precision = append(fitted.precision, 1/(within+shareOfTotal*stat.PopVariance(all, nil)+leastVariance))
		for u, user := range enrolled {
			fitted.means[u] = append(fitted.means[u], stat.Mean(column(user, i), nil))
		}
	}
	return fitted, nil
}

func (c *nearestMean) Score(test feature.Matrix, _ []bool, scores []float64) {
	for user, means := range c.means {
		var distance float64
		for i, mean := range means {
			difference := float64(test.Data[i]) - mean
			distance += c.precision[i] * difference * difference
		}
		scores[user] = -distance
	}
}

func column(user classifier.User, i int) []float64 {
	return slice.Map(user.Takes, func(take feature.Matrix) float64 { return float64(take.Data[i]) })
}
