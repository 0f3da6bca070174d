// Package seeded fixes the seed of the property tests of any test that imports it.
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
