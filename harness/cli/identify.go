package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/store"

	"github.com/spf13/cobra"
)

func identifyCommand() *cobra.Command {
	var claim string
	var asJSON bool
	command := &cobra.Command{
		Use:   "identify MODEL FILE...",
		Short: "Say whose a take is, or check a claim",
		Long: `Say whose each take is, or "unknown". With --claim, accept or reject that user;
the exit status is then 0 only if every take is accepted.

A FILE is a recording or, for a model that uses them, a feature file or a table of takes.
This is a research tool: it has no defence against a replayed recording.`,
		Example: `  earmark identify office.model take.wav
  earmark identify office.model take.wav --claim u03 && echo welcome
  earmark identify fused.model take.wav timings.csv --json`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := store.OpenModel(args[0])
			if err != nil {
				return err
			}
			if err := m.CheckClaim(claim); err != nil && cmd.Flags().Changed("claim") {
				return usageError{fmt.Errorf("--claim: %w", err)}
			}
			takes, err := m.Present(args[1:])
			if err != nil {
				return err
			}
			decisions, err := m.Decide(cmd.Context(), takes, claim)
			if err == nil {
				err = printDecisions(cmd.OutOrStdout(), decisions, asJSON)
			}
			rejected := func(d pipeline.Decision) bool { return !d.Accepted }
			if err == nil && claim != "" && slices.ContainsFunc(decisions, rejected) {
				return errRejected
			}
			return err
		},
	}
	command.Flags().StringVar(&claim, "claim", "", "the `user` whom the takes claim to be")
	command.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each take")
	return command
}

func printDecisions(w io.Writer, decisions []pipeline.Decision, asJSON bool) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, d := range decisions {
		if asJSON {
			if err := json.NewEncoder(w).Encode(d); err != nil {
				return err
			}
			continue
		}
		answer, score := d.User, d.Reason
		if d.Claim != "" {
			answer = map[bool]string{true: "accepted as ", false: "rejected as "}[d.Accepted] + d.Claim
		}
		if d.Score != nil {
			score = fmt.Sprintf("score %.5g", *d.Score)
		}
		if d.Cuts > 0 {
			score += " (the mean of " + wording.Count(d.Cuts, "cut") + ")"
		}
		simulated := map[bool]string{true: "\t(simulated model)"}[d.Simulated]
		files := strings.Join(append([]string{d.File}, d.With...), " + ")
		fmt.Fprintf(table, "%s\t%s\t%s\tthreshold %.5g%s\n",
			printable(files), printable(answer), score, d.Threshold, simulated)
	}
	return table.Flush()
}
