// Package memory knows how much memory the process may use, lends buffers, and keeps garbage small.
package memory

import (
	"fmt"
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Limit is a bound on the memory of this process.
type Limit struct {
	Bytes  float64
	Source string // for messages, as in "this machine has"
}

// Available returns the lowest of the limits under which the process started.
var Available = sync.OnceValue(func() Limit {
	lowest := Limit{float64(debug.SetMemoryLimit(-1)), "GOMEMLIMIT allows"}
	lowest.Bytes = min(lowest.Bytes, math.MaxInt64/2)
	for _, limit := range []struct {
		read   func() (uint64, error)
		source string
	}{
		{memlimit.FromSystem, "this machine has"},
		{memlimit.FromCgroup, "this job or container has"},
		{addressSpace, "ulimit -v leaves"},
		{dataSegment, "ulimit -d leaves"},
	} {
		bytes, err := limit.read()
		if err == nil && float64(bytes) < lowest.Bytes {
			lowest = Limit{float64(bytes), limit.source}
		}
	}
	return lowest
})

// Text writes bytes with about two digits, in decimal units.
func Text(bytes float64) string {
	switch {
	case bytes < 995e6:
		return fmt.Sprintf("%.0f0 MB", max(bytes/1e7, 1))
	case bytes < 1e10:
		return fmt.Sprintf("%.1f GB", bytes/1e9)
	}
	return fmt.Sprintf("%.0f GB", bytes/1e9)
}
