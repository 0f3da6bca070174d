package main

import (
	"context"
	"fmt"

	"earmark/harness/experiment"
	"earmark/harness/run"
)

// The library does what "earmark run" does, in three calls.
func Example() {
	ctx := context.Background()
	e, err := experiment.Load("experiment.yaml", experiment.Overrides{})
	if err != nil {
		panic(err)
	}
	plan, err := run.NewPlan(ctx, e)
	if err != nil {
		panic(err)
	}
	found, err := plan.Run(ctx, run.Options{})
	if err != nil {
		panic(err)
	}
	for _, point := range found.Points {
		accuracy, _ := point.Summary.Find("accuracy")
		fmt.Println(point.Values, accuracy.Trials, "tests; above chance:", accuracy.Value > point.Summary.Chance)
	}
	// Output:
	// [crossings box] 40 tests; above chance: true
	// [crossings knn] 40 tests; above chance: true
	// [skullconduct box] 40 tests; above chance: true
	// [skullconduct knn] 40 tests; above chance: true
}
