// Example is earmark with one more feature and one more classifier. It uses only what
// a program in another module can.
package main

import (
	"context"
	"slices"
	"time"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/cli"
	"earmark/harness/feature"
	"earmark/harness/setting"
)

func init() {
	feature.Register("crossings", "How often the signal crosses zero, frame by frame.", setting.New[Crossings]())
	classifier.Register("box", "How far a test lies outside the range of the training takes.", setting.New[Box]())
	classifier.RegisterStored("box", boxModel{})
}

func main() { cli.Main() }

// Crossings is a feature. Its tags declare its settings.
type Crossings struct {
	Frame time.Duration `key:"frame" default:"20ms" min:"1ms" max:"1s" help:"The length of a frame."`
}

// ForRate does whatever set-up the sample rate needs.
func (c *Crossings) ForRate(rate int) (feature.Extractor, error) {
	size := audio.Samples(c.Frame, rate)
	return feature.Each(func(samples []float32) feature.Matrix {
		rates := feature.NewMatrix(len(samples)/size, 1)
		for i := 1; i < rates.Frames*size; i++ {
			if samples[i-1] < 0 != (samples[i] < 0) {
				rates.Column(0)[i/size] += 1 / float32(size)
			}
		}
		return rates
	}), nil
}

// Box is a classifier without settings.
type Box struct{}

// Train builds one user's model.
func (*Box) Train(_ context.Context, takes []feature.Matrix) (classifier.Model, error) {
	var model boxModel
	for i := range takes[0].Width {
		var values []float32
		for _, take := range takes {
			values = append(values, take.Column(i)...)
		}
		model.Low, model.High = append(model.Low, slices.Min(values)), append(model.High, slices.Max(values))
	}
	return model, nil
}

type boxModel struct{ Low, High []float32 }

// Score is larger where the test is more like the user.
func (m boxModel) Score(test feature.Matrix) (score float64) {
	for i := range test.Width {
		for _, value := range test.Column(i) {
			score -= float64(max(m.Low[i]-value, value-m.High[i], 0)) / float64(test.Frames)
		}
	}
	return score
}
