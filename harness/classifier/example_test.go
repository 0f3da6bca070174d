package classifier_test

import (
	"context"
	"fmt"
	"math"

	"earmark/harness/classifier"
	"earmark/harness/feature"
)

// firstValue models a user by the first value of their first take.
type firstValue struct{ Value float32 }

func (*firstValue) Train(_ context.Context, takes []feature.Matrix) (classifier.Model, error) {
	return firstValue{takes[0].Data[0]}, nil
}

func (m firstValue) Score(test feature.Matrix) float64 {
	return -math.Abs(float64(test.Data[0] - m.Value))
}

// centred is the same classifier, after a shift that it learns from the background.
type centred struct{ Centre float32 }

func (*centred) Needs() classifier.Needs {
	return classifier.Needs{Vectors: true, Others: classifier.BackgroundUsers}
}

func (*centred) Fit(ctx context.Context, enrolled, others []classifier.User) (classifier.Scorer, error) {
	return classifier.TrainEach(ctx, &firstValue{}, centred{others[0].Takes[0].Data[0]}, enrolled)
}

func (c centred) Apply(take feature.Matrix) feature.Matrix {
	return feature.Vector([]float32{take.Data[0] - c.Centre})
}

func oneTake(name string, value float32) classifier.User {
	return classifier.User{Name: name, Takes: []feature.Matrix{feature.Vector([]float32{value})}}
}

// A program would register it with classifier.Register("first-value", "...", &firstValue{}).
func ExampleClassifier() {
	model, _ := (&firstValue{}).Train(context.Background(), oneTake("a", 1).Takes)
	fmt.Println(model.Score(feature.Vector([]float32{4})))
	// Output: -3
}

// A program would register it with classifier.RegisterFitter("centred", "...", &centred{}).
func ExampleFitter() {
	enrolled, background := []classifier.User{oneTake("a", 1), oneTake("b", 5)}, []classifier.User{oneTake("c", 9)}
	scorer, _ := (&centred{}).Fit(context.Background(), enrolled, background)
	scores := make([]float64, 2)
	scorer.Score(feature.Vector([]float32{4}), []bool{true, true}, scores)
	fmt.Println(scores)
	// Output: [-3 -1]
}
