package cli

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"earmark/experiments"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/report/chart"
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

// rateFlag reads a flag such as --margin 2%. One that was not given is 0.
func rateFlag(name, text string) (float64, error) {
	if text == "" {
		return 0, nil
	}
	rate, err := setting.ParseNumber(text)
	if err != nil || !(rate > 0 && rate <= 0.5) {
		return 0, usagef("--%s takes a rate above 0 and up to 50%%, such as 2%% or 0.02, and not %q", name, text)
	}
	return rate, nil
}

// pictureFlag returns the format of the file that a flag names. One that was not given has none.
func pictureFlag(name, file string) (chart.Format, error) {
	format := chart.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(file), ".")))
	if file != "" && !slices.Contains([]chart.Format{chart.PNG, chart.SVG, chart.PDF}, format) {
		return "", usagef("--%s takes a file that ends in .png, .svg or .pdf", name)
	}
	return format, nil
}
