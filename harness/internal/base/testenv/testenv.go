// Package testenv is what tests share. Importing it fixes the seed of property tests;
// with -rapid.seed=0 they are random again.
package testenv

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// PublicData returns a path in the folder of public datasets, and skips the test without that folder.
func PublicData(t testing.TB, parts ...string) string {
	t.Helper()
	folder := os.Getenv("EARMARK_DATA")
	if folder == "" {
		t.Skip("EARMARK_DATA does not name the folder of public datasets")
	}
	return filepath.Join(folder, filepath.Join(parts...))
}
