package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"earmark/harness/internal/engine"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/engine/slurm"
	"earmark/harness/internal/store"
)

type submitFlags struct {
	experimentFlags
	resultFlags
	shards int
	print  bool
}

func submitCommand() *cobra.Command {
	var flags submitFlags
	command := &cobra.Command{
		Use:   "submit EXPERIMENT [-- SBATCH-OPTION...]",
		Short: "Run an experiment as a Slurm job array",
		Long: `Run an experiment as a Slurm job array, then a job that writes the results.

The nodes must see earmark, the data and the work folder (default OUT.work) under the
same paths. Submitting again redoes only the shards that did not finish. Unless an option
names the memory, each job asks for twice what the plan expects.`,
		Example: `  earmark submit keystroke-figure4 --shards 25 -- --cpus-per-task=8 --time=1:00:00
  earmark submit keystroke --print`,
		RunE: func(cmd *cobra.Command, args []string) error {
			submission, err := flags.submission(cmd, args[0], args[1:])
			if err != nil {
				return err
			}
			if flags.print {
				_, err = fmt.Fprint(cmd.OutOrStdout(), submission.Script())
				return err
			}
			return submission.Submit(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags.experimentFlags.addTo(command)
	flags.resultFlags.addTo(command)
	command.Flags().IntVar(&flags.shards, "shards", 16, "how many tasks share the work")
	command.Flags().BoolVar(&flags.print, "print", false, "print the script, and submit nothing")
	command.Args = func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash != 1 && (dash >= 0 || len(args) != 1) {
			return errors.New("expected one EXPERIMENT, and any options for sbatch after --")
		}
		return nil
	}
	return command
}

func (f *submitFlags) submission(cmd *cobra.Command, name string, options []string) (slurm.Submission, error) {
	array, options, err := slurm.TakeArray(options)
	s := slurm.Submission{Shards: cmp.Or(array.Tasks, f.shards), AtOnce: array.AtOnce, Options: options}
	switch {
	case err != nil:
		return s, usageError{err}
	case cmd.Flags().Changed("shards") && s.Shards != f.shards:
		return s, usagef("--array has %d tasks and --shards %d; give one of the two", s.Shards, f.shards)
	case s.Shards < 1 || s.Shards > engine.MaxShards:
		return s, usagef("--shards takes a number from 1 to %d", engine.MaxShards)
	}
	e, err := f.load(cmd, name)
	if err != nil {
		return s, err
	}
	program, errProgram := os.Executable()
	here, errHere := os.Getwd()
	out, errOut := filepath.Abs(f.folder(e))
	workDir, errWork := filepath.Abs(cmp.Or(f.work, out+".work"))
	work, errStore := cache.OpenWork(workDir)
	if err := errors.Join(errProgram, errHere, errOut, errWork, errStore, store.Check(out)); err != nil {
		return s, err
	}
	plan, err := engine.NewPlan(cmd.Context(), e)
	if err != nil {
		return s, err
	}
	s.Name, s.Dir, s.Work = e.Name, here, workDir
	s.Run = append([]string{program, "run", name}, given(cmd, "data", "set", "no-cache")...)
	s.Report = given(cmd, "out", "no-report", "strict")
	if s.Unfinished, err = plan.Unfinished(cmd.Context(), s.Shards, work); err != nil {
		return s, err
	}
	s.ShardBytes, s.ReportBytes, err = plan.ShardMemory(cmd.Context(), s.Shards, s.CPUs())
	return s, err
}

// given repeats those of the flags that were given.
func given(cmd *cobra.Command, names ...string) (arguments []string) {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for i := 0; flag.Changed && i < len(values); i++ {
			arguments = append(arguments, "--"+name+"="+values[i])
		}
	}
	return arguments
}
