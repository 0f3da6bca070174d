package parallel

import (
	"math/rand/v2"
	"strings"

	"github.com/zeebo/xxh3"
)

// Random returns the random stream of the task that the words name, under an experiment's seed.
// Each task has its own, so results do not depend on the order in which tasks run.
func Random(seed int, task ...string) *rand.Rand {
	sum := xxh3.HashString128Seed(strings.Join(task, "\x00"), uint64(seed))
	return rand.New(rand.NewPCG(sum.Hi, sum.Lo))
}
