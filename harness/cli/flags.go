package cli

import (
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"earmark/experiments"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/setting"
)

const maxWorkers = 4096

// experimentFlags belong to every command that takes an EXPERIMENT.
type experimentFlags struct {
	experiment.Overrides
	workers int
	noCache bool
	bar     *progress
}

func (f *experimentFlags) addTo(command *cobra.Command) {
	command.Args = cobra.ExactArgs(1)
	command.ValidArgsFunction = func(
		_ *cobra.Command, args []string, _ string,
	) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return experiments.Names(), cobra.ShellCompDirectiveDefault
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.Set, "set", nil,
		"change a setting, or narrow a sweep, as `KEY=VALUE` with a YAML value; may be repeated")
	flags.StringVar(&f.Data, "data", "", "the `path` at which the data lies, in place of the experiment's")
	flags.IntVar(&f.workers, "workers", runtime.GOMAXPROCS(0), "how many cores to use, if the memory allows")
	flags.BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache")
}

// load reads the experiment, and gives the command's context its workers.
func (f *experimentFlags) load(cmd *cobra.Command, name string) (*experiment.Experiment, error) {
	if f.workers < 1 || f.workers > maxWorkers {
		return nil, usagef("--workers takes a number from 1 to 4096")
	}
	if cmd.Flags().Changed("data") && f.Data == "" {
		return nil, usagef("--data is empty")
	}
	cmd.SetContext(parallel.WithWorkers(cmd.Context(), f.workers))
	return experiment.Load(name, f.Overrides)
}

// begin is load for a command that reads the takes. The caller closes f.bar before it prints.
func (f *experimentFlags) begin(cmd *cobra.Command, name string) (*experiment.Experiment, engine.Options, error) {
	f.bar = newProgress(cmd.ErrOrStderr())
	options := engine.Options{Progress: f.bar.Update}
	e, err := f.load(cmd, name)
	if err == nil && !f.noCache {
		options.Cache, err = cache.OpenUser()
	}
	return e, options, err
}

// fromFlags checks flags that stand for settings as an experiment's would be. Each is a
// dotted KEY=VALUE, with the value in YAML.
func fromFlags[T any](assignments ...string) (*T, error) {
	var decoder setting.Decoder
	at := setting.Position{Source: setting.Source{Name: "earmark"}}
	root := &setting.Node{Position: at}
	for _, assignment := range assignments {
		key, text, _ := strings.Cut(assignment, "=")
		value, problems := setting.ParseFlag(text, at.Source)
		decoder.Problems = append(decoder.Problems, problems...)
		if value != nil {
			root = root.With(strings.Split(key, "."), value, at)
		}
	}
	settings := setting.Decode[T](&decoder, root, "")
	return settings, decoder.Err()
}
