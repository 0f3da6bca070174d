package cli_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A work folder's entries are named by what they were made from, so equal names mean an equal share.
func TestShardsAreDealtAlikeOnEveryProcessor(t *testing.T) {
	t.Parallel()
	dir := tinyStudy(t)
	for i, sweep := range []string{
		"[{type: knn}, {type: knn, distance: cosine}]",
		"[{type: knn, distance: cosine}, {type: knn}, {type: svm}, {type: lda}, {type: hmm, mixtures: 64}]",
	} {
		var shares [][]string
		for _, processor := range []string{"", "cpu.avx2=off"} {
			work := filepath.Join(dir, strings.Repeat("w", i+1)+processor)
			c := command(dir, "earmark", "run", "e.yaml", "--shard", "1/2", "--work", work,
				"--set", "sweep.system.classifier="+sweep, "--set", "protocol={train: [1]}",
				"--set", "dataset={simulate: keystroke, users: 2, table: timings.csv}")
			c.Env = append(c.Env, "GODEBUG="+processor)
			if output, err := c.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			shares = append(shares, slices.Sorted(maps.Keys(contents(work))))
		}
		if len(shares[0]) == 0 || !slices.Equal(shares[0], shares[1]) {
			t.Errorf("%s: the first shard did %v", sweep, shares)
		}
	}
}
