// Package seed gives each task a random stream of its own, so that results do not
// depend on the order in which tasks run.
package seed

import (
	"math/rand/v2"
	"strings"

	"github.com/zeebo/xxh3"
)

// For returns the stream of the task that the words name, under an experiment's seed.
func For(seed int, task ...string) *rand.Rand {
	sum := xxh3.HashString128Seed(strings.Join(task, "\x00"), uint64(seed))
	return rand.New(rand.NewPCG(sum.Hi, sum.Lo))
}
