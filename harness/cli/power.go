package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"earmark/harness/internal/report"
	"earmark/harness/internal/store/staging"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

type powerFlags struct {
	users         []int
	width, figure string
	set           []string
	asJSON        bool
}

func powerCommand() *cobra.Command {
	var f powerFlags
	command := &cobra.Command{
		Use:   "power RESULTS",
		Short: "Say from a pilot how many users a study needs",
		Long: `Say from a pilot's results how many users a study needs.

For each number of users, it predicts the width of the headline metric's interval, and the chance
of finding each of the pilot's differences from its baseline. RESULTS stays as it is.`,
		Example: `  earmark power results/pilot --users 20,50,100 --width 5% --figure power.pdf
  earmark power results/pilot --set metrics.headline=eer --set margin=2%
  earmark power results/pilot --set 'plot.detail={audio.length: 1s}'`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := command.Flags()
	flags.IntSliceVar(&f.users, "users", []int{20, 50, 100}, "the `numbers` of users to predict for")
	flags.StringVar(&f.width, "width", "", "also say how many users give an interval of this whole `width`, such as 5%")
	flags.StringVar(&f.figure, "figure", "", "draw the predictions in this `file`: .png, .svg or .pdf")
	flags.StringArrayVar(&f.set, "set", nil, "change a setting, as `KEY=VALUE`, as for report; may be repeated")
	flags.BoolVar(&f.asJSON, "json", false, "print a line of JSON for each number of users, with rates as fractions")
	return command
}

func (f *powerFlags) run(cmd *cobra.Command, folder string) error {
	users := slices.Compact(slices.Sorted(slices.Values(f.users)))
	if len(users) == 0 || users[0] < metric.LeastUsers || slices.Max(users) > metric.MostUsers {
		return usagef("--users takes numbers from %d to %d", metric.LeastUsers, metric.MostUsers)
	}
	format, err := pictureFlag("figure", f.figure)
	if err != nil {
		return err
	}
	width, err := rateFlag("width", f.width)
	if err != nil {
		return err
	}
	run, err := study.Open(cmd.Context(), folder, f.set)
	if err != nil {
		return err
	}
	power, err := run.Power(cmd.Context(), users, width)
	warn(cmd.ErrOrStderr(), run.Warnings)
	if err != nil {
		return err
	}
	if f.figure != "" {
		picture, err := report.PowerFigure(run, power, format)
		if err != nil {
			return err
		}
		if err := staging.Replace(f.figure, picture); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.figure, staging.Cause(err))
		}
	}
	text := report.PowerText(run, power)
	if f.asJSON {
		if text, err = report.PowerJSON(run, power); err != nil {
			return err
		}
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), text)
	return err
}
