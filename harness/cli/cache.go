package cli

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"earmark/harness/internal/engine/cache"
)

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
