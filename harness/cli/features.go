package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/quality"
)

// featureSettings is what --set reaches.
type featureSettings struct {
	pipeline.FrontSettings
	Raw *audio.RawFormat `key:"raw"`
}

func featuresCommand() *cobra.Command {
	var preset, format, probe string
	var set []string
	command := &cobra.Command{
		Use:   "features FILE",
		Short: "Print one recording's features",
		Long: `Print one recording's features: a header line, then a row for each frame.

--set takes a key of an experiment's features section, or audio.KEY, or raw.KEY for a file without a header.
Unlike a run, it keeps the recording's offset, as other tools do; --set audio.offset=remove removes it.`,
		Example: `  earmark features take.wav --preset htk
  earmark features take.wav --preset htk --set audio.rate=16000 --set deltas=0
  earmark features take.wav --preset htk --format htk > take.mfc
  earmark features take.wav --preset response --probe probe.wav`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if format != "csv" && format != "htk" {
				return usagef("--format is csv or htk")
			}
			assignments := []string{"audio.offset=keep"}
			if !slices.ContainsFunc(set, func(given string) bool { return strings.Contains(given, "join=") }) {
				assignments = append(assignments, "features.preset="+preset)
			}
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
			return printFeatures(cmd.OutOrStdout(), args[0], probe, settings, format)
		},
	}
	command.Flags().StringVar(&preset, "preset", "htk", "the front end's `name`: skullconduct, htk, librosa or another")
	command.Flags().StringVar(&probe, "probe", "", "the `FILE` that was played, for the preset response")
	command.Flags().StringArrayVar(&set, "set", nil, "change a setting, as `KEY=VALUE`; may be repeated")
	command.Flags().StringVar(&format, "format", "csv", "csv, or htk for HTK's binary format")
	return command
}

func printFeatures(w io.Writer, file, probeFile string, settings *featureSettings, format string) error {
	var probe audio.Signal
	switch {
	case len(pipeline.Joined(&settings.Features)) > 0:
		return usagef("this command reads one recording, so every set of join needs a preset of sound")
	case settings.UsesProbe() && probeFile != "":
		recording, err := source.File(probeFile, settings.Raw).Load()
		if err != nil {
			return err
		}
		probe = recording.Mono()
	case settings.Features.Traits().Needs == feature.KeyLog:
		return usagef("the preset %s reads a key log, and this command a recording", settings.Features.Preset.Name)
	case settings.Features.Traits().Needs == feature.Probe:
		return usagef("the preset %s needs the sound that was played; name its file with --probe",
			settings.Features.Preset.Name)
	}
	front, err := pipeline.NewFront(settings.FrontSettings, probe, 1)
	if err != nil {
		return err
	}
	take := &dataset.Take{Path: file, Audio: source.File(file, settings.Raw)}
	cut, err := pipeline.Input{Kind: pipeline.Audio, Take: take}.Acquire(front)
	if err != nil {
		return err
	}
	if cut.Failure == "" {
		cut.Features, cut.Failure = settings.Features.Revised(nil, cut.Features)
	}
	switch {
	case cut.Failure == feature.ProbeNotFound:
		return fmt.Errorf("%s gives no features: the probe %s is not found in it", file, probeFile)
	case cut.Failure != "" && cut.Failure != quality.Silence && cut.Failure != quality.TooShort:
		return fmt.Errorf("%s gives no features: %w", file, cut.Failure)
	case cut.Features.Frames == 0:
		return fmt.Errorf("%s gives no features: it is all zeros, or shorter than one frame", file)
	case format == "htk":
		return feature.WriteHTK(w, cut.Features, settings.Features.Preset.Value, cut.Facts.Rate)
	default:
		return feature.WriteCSV(w, cut.Features, settings.Features, cut.Facts.Rate)
	}
}
