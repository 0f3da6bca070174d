// Package cli is earmark's command line: flags in, calls out. A program that registers
// features or classifiers of its own gets the whole command line by calling [Main].
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/engine/cache"
)

// Main runs the command line of this process, and exits with its status.
func Main() {
	memory.TuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// Run runs one command, and returns its exit status: 0 done, 1 failed, 2 wrong usage or a wrong experiment.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		if noCache, _ := cmd.Flags().GetBool("no-cache"); !noCache { // false for a command without that flag
			cmd.SetContext(source.WithCache(cmd.Context(), cache.OpenUser))
		}
		return err
	}
	command, err := root.ExecuteContextC(parallel.WithWorkers(ctx, runtime.GOMAXPROCS(0)))
	switch {
	case err == nil, errors.Is(err, errRejected):
	case ctx.Err() != nil:
		fmt.Fprintln(stderr,
			"earmark: interrupted; earlier results are untouched, and the same run resumes from the cache")
	case !started:
		err = usageError{err}
		fmt.Fprintf(stderr, "earmark: %v\nUsage: %s\nSee \"%s --help\".\n",
			err, command.UseLine(), command.CommandPath())
	default:
		fmt.Fprintln(stderr, message(err))
	}
	return exitStatus(err)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "earmark",
		Short: "Evaluate acoustic biometrics: one YAML file in; tables, plots and a report out",
		Example: `  earmark run skullconduct      a shipped experiment, on simulated data
  earmark init recordings       write an experiment for your own data
  earmark list                  what is shipped`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("{{.Version}}\n")
	for _, section := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Experiments:", []*cobra.Command{
			runCommand(), reportCommand(), compareCommand(), powerCommand(),
			planCommand(), listCommand(), submitCommand(),
		}},
		{"Data:", []*cobra.Command{
			recordCommand(), initCommand(), inspectCommand(), simulateCommand(), fetchCommand(),
			featuresCommand(), pressesCommand(),
		}},
		{"Other tools' scores:", []*cobra.Command{prepareCommand(), scoresCommand(), exportCommand()}},
		{"A working system:", []*cobra.Command{probeCommand(), enrollCommand(), identifyCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: section.title, Title: section.title})
		for _, command := range section.commands {
			command.GroupID = section.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(cacheCommand(), schemaCommand(), versionCommand())
	return root
}
