package staging

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			got[name] = string(content)
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFileHasItsNameOnlyOnceItIsWhole(t *testing.T) {
	dir := t.TempDir()
	path, stopped := filepath.Join(dir, "a"), errors.New("stopped")
	err := File(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		if Exists(path) {
			t.Error("half a file has the final name")
		}
		return stopped
	})
	if !errors.Is(err, stopped) {
		t.Errorf("got %v", err)
	}
	wantFiles(t, dir, map[string]string{})
}

func TestOnlyTheLeftoversOfEndedProcessesAreRemoved(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.run=^$")
	must(t, ended.Run())
	name := func(computer uint32, pid int) string { return fmt.Sprintf("%s%d-%d-x", prefix, computer, pid) }
	dir := t.TempDir()
	staying := map[string]string{name(thisComputer(), os.Getpid()): "", name(thisComputer()+1, 1): "", ".mine": ""}
	write(t, dir, staying)
	write(t, dir, map[string]string{name(thisComputer(), ended.Process.Pid) + "/big": "", prefix + "123": ""})
	must(t, Replace(filepath.Join(dir, "a")))
	staying["a"] = ""
	wantFiles(t, dir, staying)
}

// Each case is a state in which a killed process can leave an update.
func TestAnInterruptedUpdateIsFinished(t *testing.T) {
	const change = `{"move": {"a": "earlier/a"}, "remove": ["b"]}`
	for _, state := range []map[string]string{
		{"r/a": "old", "r/b": "", "r/mine": "", "r/P/change.json": change, "r/P/new/a": "new", "r/P/new/b": "new"},
		{"U/earlier/a": "old", "U/b": "", "U/mine": "",
			"U/P/change.json": change, "U/P/new/a": "new", "U/P/new/b": "new"},
		{"U/earlier/a": "old", "U/a": "new", "U/mine": "", "U/P/new/b": "new"},
	} {
		dir := t.TempDir()
		for name, content := range state {
			name = strings.NewReplacer("P", pending, "U", "r"+awaySuffix).Replace(name)
			write(t, dir, map[string]string{name: content})
		}
		must(t, MakeFolder(filepath.Join(dir, "r", "export")))
		must(t, holding(filepath.Join(dir, "r"), func() error { return nil }))
		wantFiles(t, dir, map[string]string{"r/earlier/a": "old", "r/a": "new", "r/b": "new", "r/mine": ""})
	}
}

func TestAnUpdateStaysInItsFolder(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{"thesis": "", "r/" + pending + "/change.json": `{"remove": ["../thesis"]}`})
	if finish(filepath.Join(dir, "r")) == nil || !Exists(filepath.Join(dir, "thesis")) {
		t.Error("a forged change reached outside")
	}
}
