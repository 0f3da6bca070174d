package dataset_test

import (
	"fmt"

	"earmark/harness/dataset"
)

// User, session and take are labels like any other, and their values sort naturally.
func Example() {
	takes := []dataset.Take{
		{User: "s10", Session: "1", Take: "1", Labels: map[string]string{"posture": "walking"}},
		{User: "s2", Session: "1", Take: "1", Labels: map[string]string{"posture": "sitting"}},
	}
	fmt.Println(dataset.Distinct(takes, "user"))
	fmt.Println(takes[0].Label("posture"))
	// Output:
	// [s2 s10]
	// walking true
}
