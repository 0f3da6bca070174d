package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/report"
)

func planCommand() *cobra.Command {
	var flags experimentFlags
	command := &cobra.Command{
		Use:   "plan EXPERIMENT",
		Short: "Check an experiment; show its labels, folds, sweep points, time and memory",
		Example: `  earmark plan keystroke-figure4
  earmark plan mine.yaml --set protocol.train_sessions=2`,
		RunE: func(cmd *cobra.Command, args []string) error {
			e, err := flags.load(cmd, args[0])
			if err != nil {
				return err
			}
			plan, err := engine.NewPlan(cmd.Context(), e)
			if err != nil {
				return err
			}
			return showPlan(cmd, e, plan)
		},
	}
	flags.addTo(command)
	return command
}

// showPlan prints its figures even for a plan that is too large, and then refuses it.
func showPlan(cmd *cobra.Command, e *experiment.Experiment, plan *engine.Plan) error {
	tooLarge := fit(cmd, plan)
	estimate, err := plan.Estimate(cmd.Context())
	if err != nil {
		return err
	}
	points, warnings := plan.Points()
	outline := report.Outline(e, points)
	warn(cmd.ErrOrStderr(), warnings)
	_, err = fmt.Fprintf(cmd.OutOrStdout(),
		"%s\nExpected time: about %s with %s and a cold cache (%s if there is no report)\nExpected memory: about %s\n",
		printable(outline), roughly(estimate.Time), wording.Count(parallel.Workers(cmd.Context()), "worker"),
		roughly(estimate.Time-estimate.Report), memory.Text(estimate.Memory))
	return cmp.Or(err, tooLarge)
}

// fit leaves the command as many of its workers as the memory allows.
func fit(cmd *cobra.Command, plan *engine.Plan) error {
	ctx, err := plan.Fit(cmd.Context())
	if asked, kept := parallel.Workers(cmd.Context()), parallel.Workers(ctx); kept < asked {
		limit := memory.Available()
		fmt.Fprintf(cmd.ErrOrStderr(), "Using %d of %d workers, as %s %s of memory.\n",
			kept, asked, limit.Source, memory.Text(limit.Bytes))
	}
	cmd.SetContext(ctx)
	return err
}

func roughly(d time.Duration) string {
	switch {
	case d < 10*time.Second:
		return fmt.Sprintf("%.1f s", max(d.Seconds(), 0.1))
	case d < 3*time.Minute:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 3*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	}
	return fmt.Sprintf("%.0f h", d.Hours())
}
