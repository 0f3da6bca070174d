package cli

import (
	"encoding/json"
	"fmt"
	"runtime"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"earmark/datasets"
	"earmark/experiments"
	"earmark/harness/experiment"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/store"
	"earmark/harness/setting"
)

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list [EXPERIMENT]",
		Short: "List the shipped experiments and datasets, or print one experiment",
		Example: `  earmark list
  earmark list skullconduct > mine.yaml`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: experiments.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return list(tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0))
			}
			text, ok := experiments.Read(args[0])
			if !ok {
				suggestion := setting.Suggest(args[0], experiments.Names())
				return usagef("no shipped experiment is named %q; %s", args[0], suggestion)
			}
			_, err := cmd.OutOrStdout().Write(text)
			return err
		},
	}
}

func list(w *tabwriter.Writer) error {
	fmt.Fprintln(w, "Experiments")
	for _, name := range experiments.Names() {
		text, _ := experiments.Read(name)
		file, problems := setting.Parse(text, setting.Source{Name: name})
		if len(problems) > 0 {
			return problems
		}
		data := "simulated"
		if catalogued := file.Get("dataset", "name"); catalogued != nil {
			data = catalogued.Text
		}
		fmt.Fprintf(w, "  %s\t%s\t%s\n", name, data, file.Get("title"))
	}
	fmt.Fprintln(w, "\nSimulated datasets (embedded)")
	fmt.Fprintln(w, "  skull\tSimulated skull responses, shaped like SkullConduct's")
	fmt.Fprintln(w, "  keystroke\tSimulated typing sounds and key timings, shaped like Pleva et al.'s")
	fmt.Fprintln(w, "\nPublic datasets (earmark fetch NAME)")
	for _, entry := range datasets.All() {
		fmt.Fprintf(w, "  %s\t%s (%s)\n", entry.Name, entry.Title, entry.Licence)
	}
	return w.Flush()
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of experiment files, for editors",
		Example: "  earmark schema > experiment.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", " ")
			return encoder.Encode(setting.Schema[experiment.File]("An earmark experiment"))
		},
	}
}

func version() string {
	return fmt.Sprintf("earmark %s (%s, %s/%s, %s kernels)",
		store.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, kernel.Name())
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version, and the kernels that this processor uses",
		Example: "  earmark version",
		Args:    cobra.NoArgs,
		Run:     func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), version()) },
	}
}

func cacheCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "cache [show|clear]",
		Short: "Show or clear the cache of features and scores",
		Example: `  earmark cache
  earmark cache clear
  ` + cache.LimitVariable + `=20GB earmark run keystroke-figure4`,
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		ValidArgs: []cobra.Completion{"show", "clear"},
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := cache.OpenUser()
			if err == nil && len(args) == 1 && args[0] == "clear" {
				err = store.Clear()
			}
			if err != nil {
				return err
			}
			usage := store.Usage()
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %d entries, %s of at most %s\n",
				usage.Dir, usage.Entries, humanize.Bytes(uint64(usage.Bytes)), humanize.Bytes(uint64(usage.Limit)))
			return err
		},
	}
}
