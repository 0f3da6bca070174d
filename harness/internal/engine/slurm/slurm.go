// Package slurm hands a run's shards to Slurm as a job array, and the report to a job that waits for them.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/wording"
)

// Submission is what is left to do of one run.
type Submission struct {
	Name       string
	Dir, Work  string   // the working folder and the work folder, both absolute and shared with the nodes
	Run        []string // the command that runs the experiment
	Report     []string // further arguments for the job that writes the results
	Shards     int
	Unfinished []int    // from 1, ascending
	AtOnce     int      // the most shards that run at once; 0 for no limit
	Options    []string // for sbatch, without --array

	ShardBytes, ReportBytes float64 // the memory that the largest shard and the last job are expected to need
}

// Script returns a POSIX shell script that submits the jobs.
func (s Submission) Script() string {
	var script strings.Builder
	fmt.Fprintf(&script, "#!/bin/sh\nset -eu\nunset SBATCH_ARRAY_INX\nmkdir -p %s\n", wording.ShellWord(s.Work))
	if s.asksForMemory() {
		script.WriteString(memoryTest)
	}
	report := s.sbatch("report.log", "", s.ReportBytes, words(s.Report))
	if len(s.Unfinished) > 0 {
		shard := fmt.Sprintf(`--shard "$SLURM_ARRAY_TASK_ID/%d"`, s.Shards)
		fmt.Fprintf(&script, "shards=$(%s)\n", s.sbatch("shard-%a.log", s.arrayOption(), s.ShardBytes, shard))
		fmt.Fprintf(&script, "echo \"Job $shards does %d of %d shards.\"\n", len(s.Unfinished), s.Shards)
		// On a federation, --parsable adds ";cluster" to the job's number.
		const afterShards = `--dependency="afterok:${shards%%;*}" --kill-on-invalid-dep=yes`
		report = s.sbatch("report.log", afterShards, s.ReportBytes, words(s.Report))
	}
	fmt.Fprintf(&script, "report=$(%s)\necho \"Job $report writes the results.\"\n", report)
	return script.String()
}

// sbatch starts each job in the work folder, since a log's name is a pattern in which a path's % or \ would count.
func (s Submission) sbatch(log, options string, bytes float64, arguments string) string {
	command := fmt.Sprintf(`cd %s && exec %s --workers "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}" %s`,
		wording.ShellWord(s.Dir), words(append(s.Run, "--work", s.Work)), arguments)
	given := []string{"sbatch", "--parsable", "--job-name=earmark-" + s.Name, "--chdir=" + s.Work, "--output=" + log}
	all := []string{words(given), s.memoryOption(bytes), words(s.Options), options}
	all = slices.DeleteFunc(all, func(part string) bool { return part == "" })
	return strings.Join(all, " ") + " \\\n  --wrap=" + wording.ShellWord(command)
}

func words(arguments []string) string {
	quoted := make([]string, len(arguments))
	for i, argument := range arguments {
		quoted[i] = wording.ShellWord(argument)
	}
	return strings.Join(quoted, " ")
}

// Submit runs the script.
func (s Submission) Submit(ctx context.Context, stdout, stderr io.Writer) error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return errors.New("sbatch is not on the PATH; " +
			"submit from a cluster's login node, or see the script with --print")
	}
	if err := s.checkArraySize(ctx); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, "sh", "-c", s.Script())
	command.Stdout, command.Stderr = stdout, stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("sbatch failed (%w); any logs are in %s, and the same command redoes only what is missing",
			err, s.Work)
	}
	return nil
}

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
