package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/report"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
)

// resultFlags say what a finished run writes, and where.
type resultFlags struct {
	out, work        string
	noReport, strict bool
}

func (f *resultFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "the `folder` for the results (default results/NAME)")
	flags.BoolVar(&f.noReport, "no-report", false, "write only the scores, metrics.csv and run.json")
	flags.BoolVar(&f.strict, "strict", false, "fail if a published figure differs")
	flags.StringVar(&f.work, "work", "", "the `folder` in which shards leave their scores")
}

func (f *resultFlags) folder(e *experiment.Experiment) string {
	return cmp.Or(f.out, filepath.Join("results", e.Name))
}

type runFlags struct {
	experimentFlags
	resultFlags
	shard string
}

func runCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "run EXPERIMENT",
		Short: "Run an experiment, and write its results and report",
		Long: `Run an experiment, and write its results and report.

EXPERIMENT is a YAML file, a shipped experiment's name, or the run.json of a run to repeat.
A run that was stopped resumes from the cache.`,
		Example: `  earmark run skullconduct
  earmark run skullconduct --data recordings --set audio.length=[1s,5s]
  earmark run mine.yaml --out results/try-2 --no-report
  parallel earmark run keystroke --work work --shard {}/4 ::: 1 2 3 4
  earmark run keystroke --work work`,
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	flags.experimentFlags.addTo(command)
	flags.resultFlags.addTo(command)
	command.Flags().StringVar(&flags.shard, "shard", "", "do only the share `I/N`, and leave its scores in --work")
	return command
}

func (f *runFlags) run(cmd *cobra.Command, name string) error {
	var shard, shards int
	if cmd.Flags().Changed("shard") {
		_, err := fmt.Sscanf(f.shard+"\n", "%d/%d\n", &shard, &shards)
		if err != nil || shard < 1 || shard > shards || shards > engine.MaxShards {
			return usagef("--shard takes I/N, such as 3/8, with I from 1 to N and N at most %d", engine.MaxShards)
		}
		if f.work == "" {
			return usagef("--shard needs --work, the folder in which the shards leave their scores")
		}
	}
	e, options, err := f.begin(cmd, name)
	defer f.bar.Close()
	if err == nil && shards == 0 {
		err = store.Check(f.folder(e))
	}
	if err == nil && f.work != "" {
		options.Work, err = cache.OpenWork(f.work)
	}
	if err != nil {
		return err
	}
	plan, err := engine.NewPlan(cmd.Context(), e)
	if err != nil {
		return err
	}
	if shards > 0 {
		return plan.RunShard(cmd.Context(), shard, shards, options)
	}
	if err := fit(cmd, plan); err != nil {
		return err
	}
	options.Sounds = !f.noReport
	found, err := plan.Run(cmd.Context(), options)
	if err != nil {
		return err
	}
	f.bar.Update("writing", 0, 1)
	files, err := resultFiles(cmd.Context(), found, !f.noReport, nil)
	f.bar.Close()
	if err == nil {
		err = save(cmd, f.folder(e), found, files)
	}
	if err != nil {
		return err
	}
	return f.announce(cmd, f.folder(e), found)
}

func (f *runFlags) announce(cmd *cobra.Command, folder string, found *study.Result) error {
	warn(cmd.ErrOrStderr(), found.Warnings)
	where := "Report: " + filepath.Join(folder, "report.html")
	if f.noReport {
		byLabel, err := report.ByLabel(cmd.Context(), found)
		if err != nil {
			return err
		}
		where = byLabel + "Results: " + folder
	}
	if _, err := fmt.Fprintf(cmd.OutOrStdout(), "%s\n%s\n", report.Text(found), where); err != nil {
		return err
	}
	verdicts := slice.Map(found.Published, func(figure study.Published) study.Verdict { return figure.Verdict })
	if f.strict && slices.Contains(verdicts, study.Differs) {
		return errors.New("--strict: a published figure differs from the measured one")
	}
	if f.strict && !slices.Contains(verdicts, study.Agrees) {
		warn(cmd.ErrOrStderr(), []string{"--strict had nothing to check: " +
			"verdicts need published.same_data, and data that is not simulated"})
	}
	return nil
}
