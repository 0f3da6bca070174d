package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"earmark/harness/experiment"
)

// workspace is an empty folder in which commands run as the manual gives them: earmark is on the PATH,
// the public data is in datasets, and the checkout's scripts are in scripts.
type workspace struct {
	dir      string
	checkout string
	runs     string              // the folder of earlier runs, or ""
	done     map[string]*results // by command
}

func newWorkspace(dir, data, runs string) (*workspace, error) {
	checkout, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if data, err = filepath.Abs(data); err != nil {
		return nil, err
	}
	for name, target := range map[string]string{"datasets": data, "scripts": filepath.Join(checkout, "scripts")} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	w := &workspace{dir: dir, checkout: checkout, runs: runs, done: map[string]*results{}}
	_, err = w.shell(`go build -C "$CHECKOUT" -o "$PWD/bin/" ./harness/cmd/earmark`)
	return w, err
}

// shell runs a script, and returns its standard output. The script sees the arguments as $1, $2 and so on.
func (w *workspace) shell(script string, arguments ...string) (string, error) {
	// The cache is earmark's alone, so that the go command keeps its own.
	const setUp = `PATH=$PWD/bin:$PATH; earmark() { XDG_CACHE_HOME=$PWD/cache command earmark "$@"; }; `
	command := exec.Command("sh", append([]string{"-ec", setUp + script, "sh"}, arguments...)...)
	var errors bytes.Buffer
	command.Dir, command.Stderr = w.dir, &errors
	command.Env = append(command.Environ(), "CHECKOUT="+w.checkout)
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", script, err, output, &errors)
	}
	return string(output), nil
}

// earlierRun returns the folder of a shipped experiment's results, or "" if it has to be run.
func (w *workspace) earlierRun(name string) string {
	folder, _ := filepath.Abs(filepath.Join(w.runs, name))
	if _, err := os.Stat(filepath.Join(folder, "run.json")); err != nil || w.runs == "" {
		return ""
	}
	return folder
}

// run returns the results of an "earmark run" command, which it runs at most once.
func (w *workspace) run(command string) (*results, error) {
	if r, ok := w.done[command]; ok {
		return r, nil
	}
	name := strings.TrimPrefix(command, "earmark run ")
	folder := w.earlierRun(name)
	if folder != "" {
		if err := checkUnchanged(name, folder); err != nil {
			return nil, err
		}
	} else {
		folder = filepath.Join(w.dir, "run"+strconv.Itoa(len(w.done)))
		if _, err := w.shell(command+` --no-report --out "$1"`, folder); err != nil {
			return nil, err
		}
	}
	e, err := experiment.Load(filepath.Join(folder, "run.json"), experiment.Overrides{})
	if err != nil {
		return nil, err
	}
	r, err := readResults(e, folder, command)
	w.done[command] = r
	return r, err
}

// checkUnchanged refuses an earlier run whose settings, apart from --data, are not those of the shipped experiment.
func checkUnchanged(name, folder string) error {
	earlier, err := experiment.Load(filepath.Join(folder, "run.json"), experiment.Overrides{})
	if err != nil {
		return err
	}
	shipped, err := experiment.Load(name, experiment.Overrides{Data: string(earlier.Points[0].Dataset.Path)})
	if err != nil {
		return err
	}
	// A public dataset's key log is chosen by its name alone, but is resolved against the working folder.
	settings := func(e *experiment.Experiment) string {
		return regexp.MustCompile(`/\S*/(\w+\.csv)`).ReplaceAllString(e.Resolved.YAML(), "$1")
	}
	if got, want := settings(earlier), settings(shipped); got != want {
		return fmt.Errorf("%s has other settings than %s; delete it, or run it again.\nIt has:\n%s\nExpected:\n%s",
			folder, name, got, want)
	}
	return nil
}

// publish draws a run's report, and copies one of its files to results/published.
func (w *workspace) publish(r *results, file, name string) (string, error) {
	return w.shell(`earmark report "$1" --out report >/dev/null; cp "report/$2" "$CHECKOUT/results/published/$3"`,
		r.folder, file, name)
}
