// Package seeded, imported by a test for its effect, fixes the seed of its property tests.
// With -rapid.seed=0 they are random again.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
