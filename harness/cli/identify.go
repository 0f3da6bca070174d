package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/record"
	"earmark/harness/internal/store"

	"github.com/spf13/cobra"
)

func identifyCommand() *cobra.Command {
	var claim string
	var asJSON, live bool
	var flags pageFlags
	command := &cobra.Command{
		Use:   "identify MODEL FILE...",
		Short: "Say whose a take is, or check a claim",
		Long: `Say whose each take is, or "unknown". With --claim, accept or reject that user;
the exit status is then 0 only if every take is accepted.

A FILE is a recording or, for a model that uses them, a feature file or a table of takes.
With --live in place of files, a page in your browser records each take.
This is a research tool: it has no defence against a replayed recording.`,
		Example: `  earmark identify office.model take.wav
  earmark identify office.model take.wav --claim u03 && echo welcome
  earmark identify fused.model take.wav timings.csv --json
  earmark identify office.model --live`,
		Args: func(cmd *cobra.Command, args []string) error {
			if live {
				return cobra.ExactArgs(1)(cmd, args)
			}
			if flags != (pageFlags{}) {
				return errors.New("--port and --lan need --live")
			}
			return cobra.MinimumNArgs(2)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := store.OpenModel(args[0])
			if err != nil {
				return err
			}
			if err := m.CheckClaim(claim); err != nil && cmd.Flags().Changed("claim") {
				return usageError{fmt.Errorf("--claim: %w", err)}
			}
			if live {
				page, err := record.OpenLive(m, claim)
				if err != nil {
					return err
				}
				page.OnDecision = func(d pipeline.Decision) {
					_ = printDecisions(cmd.OutOrStdout(), []pipeline.Decision{d}, asJSON) // the page shows it too
				}
				return flags.serve(cmd, page)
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
	command.Flags().BoolVar(&live, "live", false, "serve a page that records the takes, and print its address")
	flags.addTo(command)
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
