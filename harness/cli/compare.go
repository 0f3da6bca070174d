package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"earmark/harness/internal/report"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

func compareCommand() *cobra.Command {
	var name, marginText string
	var output outputFlags
	command := &cobra.Command{
		Use:   "compare RESULTS RESULTS...",
		Short: "Test the differences between earlier runs",
		Long: `Test the differences between earlier runs, paired by user. The first is the baseline.

In sweeps, points are paired where they agree in the keys that both runs sweep.
RESULTS@KEY=VALUE keeps only the points with that value; repeat it for more keys.
NAME=RESULTS gives a run its name in tables and figures.`,
		Example: `  earmark compare results/knn results/svm results/forest
  earmark compare results/lengths@audio.length=1s results/new --metric eer
  earmark compare GMM=results/a SVM=results/b --out paper --set plot.font=serif`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			margin, err := rateFlag("margin", marginText)
			if err != nil {
				return err
			}
			runs := make([]study.NamedRun, len(args))
			for i, arg := range args {
				label, place := cutLabel(arg)
				run, err := openPoints(cmd.Context(), place)
				if err != nil {
					return err
				}
				runs[i] = study.NamedRun{Name: label, Result: run}
			}
			if !strings.HasPrefix(name, metric.AttackRate) { // whose kind is the user's own word
				name = strings.ToLower(name)
			}
			comparison, err := study.CompareRuns(cmd.Context(), runs, name, margin)
			if err != nil {
				return err
			}
			return output.show(cmd, comparison, report.Text(comparison))
		},
	}
	command.Flags().StringVar(&name, "metric", "", "compare by this `metric`, and not by the first run's headline")
	command.Flags().StringVar(&marginText, "margin", "",
		"also say whether each run is no worse than the first by this `loss`, such as 2%")
	output.addTo(command)
	return command
}

// cutLabel reads NAME=RESULTS. Without a name, or if a folder's own name holds the =, the argument is both.
func cutLabel(arg string) (label, place string) {
	folder, _, _ := strings.Cut(arg, "@")
	if _, err := os.Stat(folder); err == nil || strings.Index(folder, "=") <= 0 {
		return arg, arg
	}
	label, place, _ = strings.Cut(arg, "=")
	return label, place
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
		return nil, usagef("%s: %w", arg, err)
	}
	return run, nil
}
