package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"earmark/harness/internal/wording"
	"earmark/harness/run"
)

func planCommand() *cobra.Command {
	var flags experimentFlags
	command := &cobra.Command{
		Use:   "plan EXPERIMENT",
		Short: "Check an experiment; show its labels, folds, sweep points and expected time",
		Example: `  earmark plan keystroke-figure4
  earmark plan mine.yaml --set protocol.train_sessions=2`,
		RunE: func(cmd *cobra.Command, args []string) error {
			e, err := flags.load(cmd, args[0])
			if err != nil {
				return err
			}
			plan, err := run.NewPlan(cmd.Context(), e)
			if err != nil {
				return err
			}
			work, err := plan.Estimate(cmd.Context(), flags.workers)
			if err != nil {
				return err
			}
			outline, warnings := plan.Outline()
			warn(cmd.ErrOrStderr(), warnings)
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\nExpected time: about %s with %s, a cold cache and no report\n",
				printable(outline), roughly(work), wording.Count(flags.workers, "worker"))
			return err
		},
	}
	flags.addTo(command)
	return command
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
