package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"earmark/harness/audio"
	"earmark/harness/internal/data/simulate"
	"earmark/harness/internal/store/staging"
)

func probeCommand() *cobra.Command {
	var kind string
	var length time.Duration
	var rate, seed int
	command := &cobra.Command{
		Use:   "probe [FILE]",
		Short: "Write the stimulus as a WAV (default probe.wav)",
		Example: `  earmark probe
  earmark probe chirp.wav --type chirp --length 500ms --rate 48000`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := append(args, "probe.wav")[0]
			if !strings.EqualFold(filepath.Ext(path), ".wav") {
				return usagef("a probe is written as WAV, so %s should end in .wav", path)
			}
			rendering, err := fromFlags[simulate.Rendering]("probe="+kind, fmt.Sprint("length=", length))
			if err != nil {
				return err
			}
			if _, err := fromFlags[audio.Settings](fmt.Sprint("rate=", cmp.Or(rate, -1))); err != nil {
				return err
			}
			if staging.Exists(path) {
				return fmt.Errorf("%s exists, and is left as it is; name another file", path)
			}
			renderer, err := simulate.NewRenderer(*rendering, seed)
			if err != nil {
				return err
			}
			probe := audio.Recording{Rate: rate, Channels: [][]float32{renderer.Probe(rate).Samples}}
			if err := audio.WriteWAV(path, probe, "earmark probe: "+kind); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s: %s, %v at %d Hz\n", path, kind, length, rate)
			return err
		},
	}
	command.Flags().StringVar(&kind, "type", "white", "white, chirp or jingle")
	command.Flags().DurationVar(&length, "length", 2*time.Second, "how long it plays")
	command.Flags().IntVar(&rate, "rate", 44100, "samples a second")
	command.Flags().IntVar(&seed, "seed", 1, "decides the noise; enrol and identify with one and the same probe")
	return command
}
