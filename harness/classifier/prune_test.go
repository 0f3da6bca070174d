package classifier_test

import (
	"strings"
	"testing"

	"earmark/harness/experiment"
	"earmark/harness/setting"
)

func TestAPrunedSearchIsRefusedWhereEveryScoreIsNeeded(t *testing.T) {
	const part = "features: {preset: htk}, classifier: {type: hmm, search: pruned}"
	for text, want := range map[string]string{
		"system: {" + part + "}\nprotocol: {type: leave-one-user-out}": "search: gives only accuracy",
		"system: {" + part + ", normalise: {}}":                        "search: leaves scores out",
		"system: {fuse: {a: {" + part + "}, b: {" + part + "}}}":       "the search of a leaves scores out",
	} {
		parse := func(text string) error {
			text = "dataset: {simulate: skull}\n" + text
			_, err := experiment.Parse("e", []byte(text), setting.Source{}, experiment.Overrides{})
			return err
		}
		if err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
		if err := parse(strings.ReplaceAll(text, "pruned", "exact")); err != nil {
			t.Errorf("%s with the exact search: %v", text, err)
		}
	}
}
