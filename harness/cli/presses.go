package cli

import (
	"bytes"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/report"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/signal/press"
	"earmark/harness/internal/store/staging"
)

// plotted is as much of a recording as one picture can show.
const plotted = 40 * time.Second

func pressesCommand() *cobra.Command {
	var plot, from, raw string
	command := &cobra.Command{
		Use:   "presses FILE",
		Short: "Find the key presses in a recording",
		Long: `Print each key press in a recording, and its release, as CSV. Times are in seconds.
A release that is not heard is left empty. There is no threshold to set.`,
		Example: `  earmark presses typing.wav > presses.csv
  earmark presses typing.wav --plot presses.png --plot-from 1:30`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := pictureFlag("plot", plot)
			if err != nil {
				return err
			}
			start, ok := source.ParseTime(from)
			if !ok {
				return usagef("--plot-from takes a time, such as 90, 90s or 1:30")
			}
			recording, err := soundFile(args[0], raw)
			if err != nil {
				return err
			}
			strokes, err := source.Strokes(recording)
			if err == nil && plot != "" {
				err = plotStrokes(plot, format, recording, start, strokes)
			}
			if err != nil {
				return err
			}
			if strokes == nil {
				warn(cmd.ErrOrStderr(), []string{"no key presses are heard in " + args[0]})
			}
			if doubtful, is := press.Unsettled(strokes); is {
				warn(cmd.ErrOrStderr(), []string{fmt.Sprintf("the sound does not settle the presses in %s: %d of %d "+
					"are in doubt; check them with --plot", args[0], doubtful, len(strokes))})
			}
			return printStrokes(cmd.OutOrStdout(), strokes)
		},
	}
	command.Flags().StringVar(&plot, "plot", "", "draw them over 40 s of the waveform, in this PNG, SVG or PDF `file`")
	command.Flags().StringVar(&from, "plot-from", "0s", "the `time` at which the drawing begins")
	command.Flags().StringVar(&raw, "raw", "",
		"the `format` of a file without a header, as in '{rate: 44100, encoding: s16le}'")
	return command
}

func soundFile(path, raw string) (dataset.Source, error) {
	if raw == "" {
		return source.File(path, nil), nil
	}
	settings, err := fromFlags[struct {
		Raw audio.RawFormat `key:"raw"`
	}]("raw=" + raw)
	return source.File(path, &settings.Raw), err
}

func printStrokes(w io.Writer, strokes []press.Stroke) error {
	table := bytes.NewBufferString("press,release\n")
	for _, stroke := range strokes {
		fmt.Fprintf(table, "%.3f,", stroke.Press)
		if stroke.Heard {
			fmt.Fprintf(table, "%.3f", stroke.Release)
		}
		table.WriteByte('\n')
	}
	_, err := table.WriteTo(w)
	return err
}

func plotStrokes(
	path string, format chart.Format, recording dataset.Source, start time.Duration, strokes []press.Stroke,
) error {
	sound, err := source.Excerpt(recording, start, plotted)
	if err != nil {
		return err
	}
	picture, err := report.Strokes(sound, start.Seconds(), strokes).Render(format)
	if err != nil {
		return err
	}
	return staging.Replace(path, picture)
}
