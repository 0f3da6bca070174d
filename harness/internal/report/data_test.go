package report

import (
	"slices"
	"testing"

	"earmark/harness/internal/store"
)

func TestRenderingsOfOneDatasetShareALine(t *testing.T) {
	got := dataLines([]store.Data{{Name: "ears", Digest: "a"}, {Name: "ears", Digest: "b"}, {Name: "keys"}})
	if !slices.Equal(got, []string{"Data: ears.", "Data: keys."}) {
		t.Errorf("got %q", got)
	}
}
