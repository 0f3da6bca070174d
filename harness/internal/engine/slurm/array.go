package slurm

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

// Array is what a user's own --array asks for.
type Array struct {
	Tasks  int // 0 where it gives no range
	AtOnce int // 0 for no limit
}

var (
	arrayOption = regexp.MustCompile(`^(?:--ar(?:r|ra|ray)?(?:=(.*))?|-a(.*))$`) // sbatch takes a unique prefix
	arrayValue  = regexp.MustCompile(`^(?:([01])-(\d+))?(?:%(\d+))?$`)
)

// TakeArray removes any --array from sbatch's options. It belongs to the shards alone,
// and would turn the job that writes the results into an array too.
func TakeArray(options []string) (array Array, rest []string, err error) {
	for i := 0; i < len(options); i++ {
		option := arrayOption.FindStringSubmatch(options[i])
		if option == nil {
			rest = append(rest, options[i])
			continue
		}
		value := option[1] + option[2]
		if value == "" && i+1 < len(options) {
			i++
			value = options[i]
		}
		parts := arrayValue.FindStringSubmatch(value)
		if parts == nil || value == "" {
			return array, nil, fmt.Errorf("--array=%s: earmark chooses the tasks itself; give their number "+
				"and how many may run at once, as in --array=1-16%%4", value)
		}
		first, _ := strconv.Atoi(parts[1]) // each is 0 where it is left out
		last, _ := strconv.Atoi(parts[2])
		array.AtOnce, _ = strconv.Atoi(parts[3])
		if parts[2] != "" {
			array.Tasks = last - first + 1
		}
	}
	return array, rest, nil
}

var maxArraySize = regexp.MustCompile(`(?m)^MaxArraySize\s*=\s*(\d+)`)

// checkArraySize refuses more shards than the cluster numbers. Where scontrol cannot say, sbatch will.
func (s Submission) checkArraySize(ctx context.Context) error {
	config, _ := exec.CommandContext(ctx, "scontrol", "show", "config").Output()
	found := maxArraySize.FindSubmatch(config)
	if found == nil {
		return nil
	}
	size, err := strconv.Atoi(string(found[1]))
	if err == nil && s.Shards >= size { // the highest index is one less than the size
		return fmt.Errorf("this cluster's MaxArraySize of %d allows at most %d shards; give fewer with --shards",
			size, max(size-1, 0))
	}
	return nil
}

func (s Submission) arrayOption() string {
	option := "--array=" + ranges(s.Unfinished)
	if s.AtOnce > 0 {
		option += "%" + strconv.Itoa(s.AtOnce)
	}
	return option
}

// ranges writes 1 2 3 5 as 1-3,5.
func ranges(numbers []int) string {
	var parts []string
	for from, to := 0, 0; from < len(numbers); from = to + 1 {
		for to = from; to+1 < len(numbers) && numbers[to+1] == numbers[to]+1; to++ {
		}
		parts = append(parts, fmt.Sprint(numbers[from]))
		if to > from {
			parts[len(parts)-1] += fmt.Sprint("-", numbers[to])
		}
	}
	return strings.Join(parts, ",")
}
