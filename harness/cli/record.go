package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/skip2/go-qrcode"
	"github.com/spf13/cobra"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/record"
)

func recordCommand() *cobra.Command {
	var flags pageFlags
	var out string
	overrides := experiment.Overrides{OnlyRecord: true}
	command := &cobra.Command{
		Use:   "record EXPERIMENT --out DIR",
		Short: "Record a study in a browser",
		Long: `Serve a page that leads participants through the experiment's record section, and print its address.
Each take is checked and stored at once. The same command goes on with a study on another day.`,
		Example: `  earmark record skullconduct --out lab
  earmark record keystroke --out typing --set record.takes=10
  earmark run skullconduct --data lab`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return usageError{errors.New("say which folder gets the recordings, with --out DIR")}
			}
			e, err := experiment.Load(args[0], overrides)
			if err != nil {
				return err
			}
			// The rest of the experiment need not be written yet.
			if whole, err := experiment.Load(args[0], experiment.Overrides{Set: overrides.Set}); err == nil {
				warn(cmd.ErrOrStderr(), record.Rehearse(whole))
			}
			page, err := record.OpenStudy(out, e)
			if err == nil {
				err = flags.serve(cmd, page)
			}
			if err == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "\nFor the figures: earmark run %s --data %s\n",
					wording.ShellPath(args[0]), wording.ShellPath(out))
			}
			return err
		},
	}
	command.Flags().StringVar(&out, "out", "", "the `folder` of the recordings: new, empty, or recorded before")
	command.Flags().StringArrayVar(&overrides.Set, "set", nil,
		"change a setting, as `KEY=VALUE` with a YAML value; may be repeated")
	flags.addTo(command)
	return command
}

// pageFlags belong to the commands that serve a page.
type pageFlags struct {
	port uint16
	lan  bool
}

func (f *pageFlags) addTo(command *cobra.Command) {
	command.Flags().Uint16Var(&f.port, "port", 0, "the page's port, by its `number`; by default any free one")
	command.Flags().BoolVar(&f.lan, "lan", false, "serve the page to the network too, over HTTPS, as for a phone")
}

// serve prints the page's address alone on standard output, and serves it until Ctrl-C.
func (f *pageFlags) serve(cmd *cobra.Command, page *record.Page) error {
	server, err := record.Listen(int(f.port), f.lan)
	if err != nil {
		return err
	}
	notes := cmd.ErrOrStderr()
	fmt.Fprintln(notes, "Open this address in a browser. Whoever has it can use the page. Ctrl-C stops.")
	fmt.Fprintln(cmd.OutOrStdout(), server.Addresses[0])
	if f.lan {
		code, err := qrcode.New(server.Addresses[0], qrcode.Low)
		if err != nil {
			return err
		}
		for line := range strings.Lines(code.ToSmallString(true)) { // black on white, whatever the terminal's colours
			fmt.Fprintf(notes, "\x1b[30;107m%s\x1b[0m\n", strings.TrimSuffix(line, "\n"))
		}
		for _, address := range server.Addresses[1:] {
			fmt.Fprintln(notes, "Also at", address)
		}
		if len(server.Addresses) == 1 {
			fmt.Fprintln(notes, "This computer is on no network, so no phone can reach it.")
		}
		fmt.Fprintf(notes, "The browser will warn of the certificate. Accept it if its SHA-256 is\n%s\n",
			server.Fingerprint)
	}
	return server.Serve(cmd.Context(), page)
}
