package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/source"
)

// featureSettings is what --set reaches.
type featureSettings struct {
	pipeline.FrontSettings
	Raw *audio.RawFormat `key:"raw"`
}

func featuresCommand() *cobra.Command {
	var preset, format string
	var set []string
	command := &cobra.Command{
		Use:   "features FILE",
		Short: "Print one recording's features",
		Long: `Print one recording's features: a header line, then a row for each frame.

--set takes a key of an experiment's features section, or audio.KEY, or raw.KEY for a file without a header.`,
		Example: `  earmark features take.wav --preset htk
  earmark features take.wav --preset htk --set audio.rate=16000 --set deltas=0
  earmark features take.wav --preset htk --format htk > take.mfc`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if format != "csv" && format != "htk" {
				return usageError{errors.New("--format is csv or htk")}
			}
			assignments := []string{"features.preset=" + preset}
			for _, assignment := range set {
				section, _, _ := strings.Cut(strings.ReplaceAll(assignment, "=", "."), ".")
				if section != "audio" && section != "raw" && section != "features" {
					assignment = "features." + strings.TrimPrefix(assignment, "system.features.")
				}
				assignments = append(assignments, assignment)
			}
			settings, err := fromFlags[featureSettings](assignments...)
			if err != nil {
				return err
			}
			return printFeatures(cmd.OutOrStdout(), args[0], settings, format)
		},
	}
	command.Flags().StringVar(&preset, "preset", "htk", "the front end's `name`: skullconduct, htk, librosa or bands")
	command.Flags().StringArrayVar(&set, "set", nil, "change a setting, as `KEY=VALUE`; may be repeated")
	command.Flags().StringVar(&format, "format", "csv", "csv, or htk for HTK's binary format")
	return command
}

func printFeatures(w io.Writer, file string, settings *featureSettings, format string) error {
	front, err := pipeline.NewFront(settings.FrontSettings, audio.Signal{}, 1)
	if err != nil {
		return err
	}
	take := &dataset.Take{Path: file, Audio: source.File(file, settings.Raw)}
	acquired, err := pipeline.Input{Kind: pipeline.Audio, Take: take}.Acquire(front)
	if err != nil {
		return err
	}
	switch cut := acquired[0]; {
	case cut.Features.Frames == 0:
		return fmt.Errorf("%s gives no features: it is all zeros, or shorter than one frame", file)
	case format == "htk":
		return feature.WriteHTK(w, cut.Features, settings.Features.Preset.Value, cut.Facts.Rate)
	default:
		return feature.WriteCSV(w, cut.Features, settings.Features.Preset.Value)
	}
}
