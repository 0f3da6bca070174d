package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/engine"
)

func prepareCommand() *cobra.Command {
	var flags experimentFlags
	var out string
	var forFusion bool
	command := &cobra.Command{
		Use:   "prepare EXPERIMENT --out DIR",
		Short: "Hand one sweep point's features, folds and trials to another program",
		Long: `Hand one sweep point's features, folds and trials to another program.

  takes.csv      id, path, user, session, take and further labels
  features.npy   row id is that take's vector; takes of several frames are features/ID.npy
  folds.csv      fold, id and role, which is train, background or test
  trials.csv     fold, id, claimed and an empty score

Fill in the scores, larger for more alike, and name the file in an experiment as system: {scores: FILE}.`,
		Example: `  earmark prepare skullconduct --set audio.length=1s --out prepared
  earmark run skullconduct --set audio.length=1s --set 'system={scores: prepared/trials.csv}'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			e, options, err := flags.begin(cmd, args[0])
			if err != nil {
				return err
			}
			handover, err := engine.Prepare(cmd.Context(), e, forFusion, options)
			flags.bar.Close()
			if err != nil {
				return err
			}
			trials, err := handover.Write(out)
			if err != nil {
				return err
			}
			warn(cmd.ErrOrStderr(), handover.Warnings)
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Prepared %s%s and %s. Fill in the scores of %s\n",
				wording.Count(len(handover.Data.Takes), "take"), ifSimulated(handover.Data.Simulated),
				wording.Count(trials, "trial"), filepath.Join(out, "trials.csv"))
			return err
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&out, "out", "", "a new or empty `folder` for the files")
	command.Flags().BoolVar(&forFusion, "for-fusion", false,
		"add the inner folds on which a fusion without given weights learns them")
	_ = command.MarkFlagRequired("out") // which exists
	return command
}
