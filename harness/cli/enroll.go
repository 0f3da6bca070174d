package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/engine/enrol"
	"earmark/harness/internal/store"
	"earmark/harness/metric"
	"earmark/harness/setting"
)

func enrollCommand() *cobra.Command {
	var flags experimentFlags
	var out, farText string
	var users []string
	command := &cobra.Command{
		Use:     "enroll EXPERIMENT",
		Aliases: []string{"enrol"},
		Short:   "Train an experiment's system, and write a model file",
		Long: `Train an experiment's system, and write a model file for "earmark identify".

The thresholds are set on takes that the model is not trained on: the tests of
protocol.train if the experiment names it, and otherwise each user's last session.
A system that learns from the enrolled users is trained up to ten more times, each
time without some of them, so that the FAR holds for strangers.`,
		Example: `  earmark enroll skullconduct --data recordings --set audio.length=1s --far 5% --out office.model
  earmark enroll ears-beyond --set system=best --users nh2,nh4,nh8,nh10`,
		RunE: func(cmd *cobra.Command, args []string) error {
			far, err := setting.ParseNumber(farText)
			if err != nil || far <= 0 || far >= 1 {
				return usagef("--far takes a rate between 0 and 1, such as 1%% or 0.01")
			}
			e, options, err := flags.begin(cmd, args[0])
			if err != nil {
				return err
			}
			out = cmp.Or(out, e.Name+".model")
			if err := store.CheckModelPath(out); err != nil {
				return err
			}
			enrolment, err := enrol.Enrol(cmd.Context(), e, users, far, options)
			flags.bar.Close()
			if err != nil {
				return err
			}
			replaced, err := store.SaveModel(out, enrolment.Model)
			if err != nil {
				return err
			}
			if replaced {
				enrolment.Warnings = append(enrolment.Warnings, "this replaces the earlier model in "+out)
			}
			describeEnrolment(cmd.OutOrStdout(), cmd.ErrOrStderr(), enrolment, out)
			return nil
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&out, "out", "",
		"the model `file` (default NAME.model); it replaces an earlier model, and no other file")
	command.Flags().StringVar(&farText, "far", "1%", "the false acceptance `rate` to set the thresholds for")
	command.Flags().StringSliceVar(&users, "users", nil,
		"enrol only these `users`; the others are the background, or else strangers")
	return command
}

func describeEnrolment(stdout, stderr io.Writer, e *enrol.Enrolment, path string) {
	warn(stderr, e.Warnings)
	users, takes := e.Enrolled(), 0
	for i, enrolment := range e.Fold.Enrolments {
		if slices.Contains(users, e.Users[i]) {
			takes += len(enrolment.Takes)
		}
	}
	fmt.Fprintf(stdout, "Enrolled %s on %s: %s\n",
		wording.Count(len(users), "user"), wording.Count(takes, "take"), printable(wording.Some(users)))
	if len(e.Fold.Background) > 0 {
		fmt.Fprintln(stdout, "Background:", wording.Count(len(e.Fold.Background), "user"))
	}
	if e.Strangers != nil {
		fmt.Fprintf(stdout, "Strangers: the same users, kept out of %d further trainings\n", len(e.Strangers.Tables))
	}
	tests := "other take"
	if e.Cuts != nil {
		tests = "whole recording"
	}
	fmt.Fprintf(stdout, "Trained on session %s; the thresholds come from session %s\n",
		printable(wording.Some(e.TrainedOn)), printable(wording.Some(e.TestedOn)))
	fmt.Fprintf(stdout, "Thresholds for a FAR of %.4g %%, set on %s%s:\n", 100*e.FAR,
		wording.Count(len(e.HeldOut.Tables[0].Tests), tests), ifSimulated(e.Simulated))
	rate := func(r metric.Estimate) string {
		return fmt.Sprintf("%.1f %% (%.1f to %.1f)", 100*r.Value, 100*r.Low, 100*r.High)
	}
	for _, use := range []struct {
		name string
		metric.Threshold
	}{{"a claimed user", e.Thresholds.Claim}, {"identification", e.Thresholds.Identify}} {
		fmt.Fprintf(stdout, "  %s  %-10.5g FAR %s, FRR %s\n", use.name, use.Score, rate(use.FAR), rate(use.FRR))
		if !use.Supported {
			warn(stderr, []string{fmt.Sprintf("the data cannot support a FAR of %.4g %% for %s: "+
				"so few users and takes vouch for no less than %.3g %%", 100*e.FAR, use.name, 100*use.LeastFAR)})
		}
	}
	fmt.Fprintln(stdout, "Model:", path)
}
