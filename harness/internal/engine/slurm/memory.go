package slurm

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var cpusOption = regexp.MustCompile(` (?:--cpus-per-task[= ]|-c ?)(\d+)`)

// CPUs returns how many processors the options ask for in each job.
func (s Submission) CPUs() int {
	cpus := 1
	for _, option := range cpusOption.FindAllStringSubmatch(" "+strings.Join(s.Options, " "), -1) {
		cpus, _ = strconv.Atoi(option[1]) // the last one counts
	}
	return min(max(cpus, 1), math.MaxInt16)
}

// memoryTest sets $memory, unless the user's environment names an amount or the cluster does not share
// out memory. Such a cluster often lists its nodes with 1 MB, and then refuses any --mem.
const memoryTest = `memory=yes
if [ -n "${SBATCH_MEM_PER_NODE:-}${SBATCH_MEM_PER_CPU:-}${SBATCH_MEM_PER_GPU:-}" ] ||
  scontrol show config 2>/dev/null | grep '^SelectTypeParameters' | grep -qv MEMORY; then memory=; fi
`

func (s Submission) asksForMemory() bool {
	namesAmount := func(option string) bool {
		return strings.HasPrefix(option, "--mem") && !strings.HasPrefix(option, "--mem-bind")
	}
	return !slices.ContainsFunc(s.Options, namesAmount)
}

// memoryOption asks for twice the expected bytes, as a plan may be wrong by that much.
func (s Submission) memoryOption(expected float64) string {
	if !s.asksForMemory() {
		return ""
	}
	const mebibyte, step = 1 << 20, 100
	return fmt.Sprintf("${memory:+--mem=%.0fM}", step*math.Ceil(2*expected/mebibyte/step))
}
