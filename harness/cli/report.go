package cli

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"earmark/harness/internal/report"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
)

func reportCommand() *cobra.Command {
	var set []string
	var out string
	command := &cobra.Command{
		Use:   "report RESULTS",
		Short: "Draw a run's report again, without the recordings",
		Long: `Draw a run's report again, from its folder alone.

--set changes what follows from the scores: title, plot, metrics, baseline, margin and published.
The changes are kept in the folder's run.json, so the next ones add to them.`,
		Example: `  earmark report results/digits --set plot.figures.det.width=8.5cm --set plot.font_size=9
  earmark report results/skullconduct --set 'plot.points={audio.length: [1s, 5s]}'
  earmark report results/digits --set metrics.far=5% --out paper/digits`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder := cmp.Or(out, args[0])
			seen, release, err := store.OpenRecord(folder)
			if err == nil { // otherwise --out is new, or what is wrong shows below
				release()
			}
			run, err := study.Open(cmd.Context(), args[0], set)
			if err != nil {
				return err
			}
			files, err := resultFiles(cmd.Context(), run, true, set)
			if err != nil {
				return err
			}
			kept, err := store.Redraw(folder, seen, run.Record(), files)
			if err != nil {
				return err
			}
			tellKept(cmd.ErrOrStderr(), folder, kept)
			warn(cmd.ErrOrStderr(), run.Warnings)
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\nReport: %s\n",
				report.Text(run), filepath.Join(folder, "report.html"))
			return err
		},
	}
	command.Flags().StringArrayVar(&set, "set", nil,
		"change a setting, as `KEY=VALUE` with a YAML value; may be repeated")
	command.Flags().StringVar(&out, "out", "", "write to this `folder`, and leave RESULTS as it is")
	return command
}
