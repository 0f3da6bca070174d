package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/data/survey"
	"earmark/harness/internal/store/staging"
)

func initCommand() *cobra.Command {
	var request survey.Request
	var out string
	command := &cobra.Command{
		Use:   "init PATH",
		Short: "Write an experiment that fits your data",
		Long: `Write a short, commented experiment that fits the data and runs as it is, and print the
file's name. It is named after the data, and no file is overwritten. If the names can be read in
several ways, it asks on a terminal. On standard error it says what it is unsure of, which users it
found, and which files it did not read.

PATH is a folder of recordings, a manifest or a table of features.`,
		Example: `  earmark init recordings && earmark run recordings.yaml
  earmark init recordings --pattern '{session}_{user}_{take}.wav' --out digits.yaml
  earmark init ears --probe chirp.wav
  earmark init timings.csv --out -`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if survey.IsExperiment(args[0]) {
				return usagef("give the data, not an experiment; --out names the file to write")
			}
			if isTerminal(cmd.InOrStdin()) && isTerminal(cmd.ErrOrStderr()) { // a person can answer
				request.Ask = func(question string, answers []string) (int, error) {
					return ask(cmd, question, answers)
				}
			}
			found, err := takeSurvey(cmd, args[0], request)
			if err != nil {
				return err
			}
			return writeDraft(cmd, found, cmp.Or(out, fileFor(args[0])))
		},
	}
	command.Flags().StringVar(&request.Pattern, "pattern", "", patternHelp)
	command.Flags().StringVar(&request.Probe, "probe", "", "the `file` of the sound that was played in every take")
	command.Flags().StringVar(&out, "out", "", "the `file` to write, or - for standard output")
	return command
}

// fileFor names the experiment for the data at a path: recordings.yaml for data/recordings.
func fileFor(path string) string {
	path, _ = filepath.Abs(path)
	name := filepath.Base(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return cmp.Or(strings.TrimLeft(name, `-./\`), "experiment") + ".yaml"
}

func writeDraft(cmd *cobra.Command, found *survey.Survey, file string) error {
	draft, err := found.Draft(filepath.Dir(file))
	found.Summarise(cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	if file == "-" {
		_, err := fmt.Fprint(cmd.OutOrStdout(), draft)
		return err
	}
	err = staging.File(file, func(w io.Writer) error {
		_, err := io.WriteString(w, draft)
		return err
	})
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and is left as it is; name another file with --out", file)
	} else if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), file)
	fmt.Fprintln(cmd.ErrOrStderr(), "Read it through, then: earmark run", wording.ShellPath(file))
	return nil
}

// ask repeats its prompt until the number of an answer is typed, and returns that answer's index.
func ask(cmd *cobra.Command, question string, answers []string) (int, error) {
	w := cmd.ErrOrStderr()
	fmt.Fprintln(w, question)
	for i, answer := range answers {
		fmt.Fprintf(w, "  %d: %s\n", i+1, wording.Printable(answer))
	}
	input, typed := bufio.NewScanner(cmd.InOrStdin()), make(chan bool, 1)
	for {
		fmt.Fprintf(w, "Type a number from 1 to %d: ", len(answers))
		go func() { typed <- input.Scan() }() // so that Ctrl-C need not wait for a line
		select {
		case <-cmd.Context().Done():
			return 0, cmd.Context().Err()
		case ok := <-typed:
			if !ok {
				return 0, errors.New("there was no answer, so nothing was written")
			}
		}
		if n, err := strconv.Atoi(strings.TrimSpace(input.Text())); err == nil && n >= 1 && n <= len(answers) {
			return n - 1, nil
		}
	}
}

func inspectCommand() *cobra.Command {
	request := survey.Request{MeasureAll: true}
	command := &cobra.Command{
		Use:   "inspect PATH",
		Short: "Show what a dataset holds, and what is wrong with it",
		Long: `Show a dataset's users, sessions, takes, cuts, rates, bandwidths and durations, then its problems:
all that a run would find before it trains, and also clipping and copies.

PATH is a folder of recordings, a manifest, a table of features, one recording, or an experiment file.`,
		Example: `  earmark inspect recordings
  earmark inspect recordings --pattern '{session}_{user}_{take}.wav'
  earmark inspect timings.csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := takeSurvey(cmd, args[0], request)
			if err == nil {
				found.Print(cmd.OutOrStdout())
			}
			return err
		},
	}
	command.Flags().StringVar(&request.Pattern, "pattern", "", patternHelp)
	return command
}

const patternHelp = "how a file's path gives its labels, such as " + source.DefaultPattern + " (default: a guess)"

func takeSurvey(cmd *cobra.Command, path string, request survey.Request) (*survey.Survey, error) {
	if err := source.CheckPattern(request.Pattern); err != nil {
		return nil, usagef("--pattern: %w", err)
	}
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.Close()
	request.Path, request.Progress = path, bar.Update
	return survey.Take(cmd.Context(), request)
}
