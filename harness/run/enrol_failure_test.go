package run_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func TestAUserWithOneTrainingTakeFailsToEnrol(t *testing.T) {
	dir := writeTable(t, 5, 2, 4, 1, 0, 0.01)
	text, err := os.ReadFile(filepath.Join(dir, "table.csv"))
	must(t, err)
	writeFile(t, dir, "table.csv", regexp.MustCompile(`(?m)^u2,1,[^1].*\n`).ReplaceAllString(string(text), ""))
	const yaml = onTable + "protocol: {train: [1]}"
	for _, system := range []string{
		"{classifier: {type: template, scale: sd}}", "{classifier: {type: one-class-svm}}",
		"{classifier: {type: knn, distance: mahalanobis}}", "{classifier: {type: template, scale: mad}, normalise: {}}",
		"{fuse: {a: {classifier: {type: knn}}, b: {classifier: {type: template, scale: sd}}}}",
	} {
		point := evaluate(t, dir, yaml, "system="+system).Points[0]
		if !slices.Equal(point.NotEnrolled, []string{"u2 (train 1)"}) || value(t, point, "accuracy") > 0.8 {
			t.Errorf("%s: %v failed, and the accuracy is %v", system, point.NotEnrolled, value(t, point, "accuracy"))
		}
		m := enrol(t, dir, yaml, nil, "system="+system)
		if !slices.Equal(m.Enrolled(), []string{"u0", "u1", "u3", "u4"}) || m.CheckClaim("u2") == nil {
			t.Errorf("%s: the model has %v", system, m.Enrolled())
		}
	}
}
