package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"earmark/harness/internal/report"
	"earmark/harness/internal/study"
)

func compareCommand() *cobra.Command {
	var name, out string
	command := &cobra.Command{
		Use:   "compare RESULTS RESULTS...",
		Short: "Test the differences between earlier runs",
		Long: `Test the differences between earlier runs, paired by user. The first is the baseline.

In sweeps, points are paired where they agree in the keys that both runs sweep.
RESULTS@KEY=VALUE keeps only the points with that value; repeat it for more keys.`,
		Example: `  earmark compare results/knn results/svm results/forest
  earmark compare results/lengths@audio.length=1s results/new --metric eer`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			runs := make([]study.NamedRun, len(args))
			for i, arg := range args {
				run, err := openPoints(cmd.Context(), arg)
				if err != nil {
					return err
				}
				runs[i] = study.NamedRun{Name: arg, Result: run}
			}
			comparison, err := study.CompareRuns(cmd.Context(), runs, name)
			if err != nil {
				return err
			}
			return showResult(cmd, comparison, report.Text(comparison), out)
		},
	}
	command.Flags().StringVar(&name, "metric", "", "compare by this `metric`, and not by the first run's headline")
	command.Flags().StringVar(&out, "out", "", "also write metrics.csv, tables, plots and a report to this `folder`")
	return command
}

// openPoints opens RESULTS or RESULTS@KEY=VALUE. The folder's own name may hold an @.
func openPoints(ctx context.Context, arg string) (*study.Result, error) {
	parts := strings.Split(arg, "@")
	folder := func(n int) string { return strings.Join(parts[:n], "@") }
	n := len(parts)
	for ; n > 1 && strings.Contains(parts[n-1], "="); n-- {
		if _, err := os.Stat(folder(n)); err == nil {
			break
		}
	}
	run, err := study.Open(ctx, folder(n), nil)
	if err != nil {
		return nil, err
	}
	run, err = run.At(parts[n:])
	if err != nil {
		return nil, usageError{fmt.Errorf("%s: %w", arg, err)}
	}
	return run, nil
}
