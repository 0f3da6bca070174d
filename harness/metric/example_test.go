package metric_test

import (
	"fmt"

	"earmark/harness/metric"
	"earmark/harness/score"
)

func ExampleEEROf() {
	genuine, impostor := []float64{3, 5, 6, 7}, []float64{1, 2, 4}
	fmt.Println(metric.EEROf(genuine, impostor))
	// Output: 0.25
}

func ExampleROCOf() {
	genuine, impostor := []float64{2, 4}, []float64{1, 3}
	for _, p := range metric.ROCOf(genuine, impostor).Points(0) {
		fmt.Println(p.Threshold, p.FAR, p.FRR)
	}
	// Output:
	// +Inf 0 1
	// 4 0 0.5
	// 3 0.5 0.5
	// 2 0.5 0
	// 1 1 0
}

func ExampleSummarise() {
	set := &score.Set{
		Users: []string{"ann", "bo"},
		Takes: []score.Take{{Path: "ann.wav", User: 0}, {Path: "bo.wav", User: 1}},
		Tables: []score.Table{{
			Models: []score.Model{{User: 0, ID: 0}, {User: 1, ID: 1}},
			Tests:  []score.Test{{Takes: []int{0}, User: 0}, {Takes: []int{1}, User: 1}},
			Scores: []float64{
				0.9, 0.1, // ann's take, against each model
				0.6, 0.4, // bo's take is taken for ann's
			},
		}},
	}
	accuracy, _ := metric.Summarise(set, metric.Defaults()).Find(metric.Accuracy)
	fmt.Println(accuracy.Value, accuracy.Trials)
	// Output: 0.5 2
}
