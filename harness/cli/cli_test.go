package cli_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"earmark/harness/cli"
)

// TestMain puts the test binary on the PATH as earmark.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"earmark": cli.Main}) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cacheIn moves the cache into a folder, on every system.
func cacheIn(dir string) []string {
	return []string{"XDG_CACHE_HOME=" + dir, "HOME=" + dir, "LocalAppData=" + dir}
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, cacheIn(filepath.Join(env.WorkDir, ".cache"))...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// status N ARG... runs earmark, and wants that exit status.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("earmark", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
			},
			// same DIR DIR wants the same files with the same bytes.
			"same": func(ts *testscript.TestScript, _ bool, args []string) {
				if a := contents(ts.MkAbs(args[0])); len(a) == 0 || !maps.Equal(a, contents(ts.MkAbs(args[1]))) {
					ts.Fatalf("%s and %s differ", args[0], args[1])
				}
			},
		},
	})
}

func contents(dir string) map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(content)
		}
		return nil
	})
	return files
}

func command(dir, name string, args ...string) *exec.Cmd {
	c := exec.Command(name, args...)
	c.Dir, c.Env = dir, append(os.Environ(), cacheIn(filepath.Join(dir, ".cache"))...)
	return c
}

func TestAStoppedRunLosesNothingAndResumes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	t.Parallel()
	args := strings.Fields("run keystroke --set dataset.users=2 --set system.classifier.mixtures=32 --no-report " +
		"--workers 1 --out")
	unbroken := t.TempDir()
	must(t, command(unbroken, "earmark", append(args, "out")...).Run())
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		dir := t.TempDir()
		must(t, command(dir, "earmark", append(args, "out", "--no-cache", "--set", "protocol=random quarter")...).Run())
		earlier, stopped := contents(filepath.Join(dir, "out")), command(dir, "earmark", append(args, "out")...)
		must(t, stopped.Start())
		deadline := time.Now().Add(time.Minute)
		for len(contents(filepath.Join(dir, ".cache"))) == 0 && time.Now().Before(deadline) {
			time.Sleep(time.Millisecond)
		}
		must(t, stopped.Process.Signal(signal))
		if stopped.Wait() == nil || !maps.Equal(contents(filepath.Join(dir, "out")), earlier) {
			t.Errorf("%v did not stop the run, or touched the earlier results", signal)
		}
		// Two runs resume at once from the one cache.
		other := command(dir, "earmark", append(args, "other")...)
		must(t, other.Start())
		must(t, command(dir, "earmark", append(args, "out")...).Run())
		must(t, other.Wait())
		must(t, os.RemoveAll(filepath.Join(dir, "out", "earlier"))) // where the first run's results went
		for _, out := range []string{"out", "other"} {
			if !maps.Equal(contents(filepath.Join(dir, out)), contents(filepath.Join(unbroken, "out"))) {
				t.Errorf("after %v, %s differs from an unbroken run's results", signal, out)
			}
		}
	}
}

func TestInputPastALimitIsRefusedUnderACap(t *testing.T) {
	if runtime.GOOS != "linux" || underRaceDetector() {
		t.Skip("needs ulimit, and no shadow memory")
	}
	t.Parallel()
	const experiment = "dataset: {simulate: skull}\nsystem: {features: {preset: htk}, classifier: {type: hmm}}\n"
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 9 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	const swept = "sweep: {seed: V, audio.rate: V, audio.channel: V, dataset.users: V, system.classifier.states: V}"
	sweep := strings.ReplaceAll(swept, "V", "[1, 2, 3, 4, 5, 6, 7, 8, 9]")
	wav := "RIFF\xff\xff\xff\xffWAVEfmt \x10\x00\x00\x00" +
		"\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00data\xff\xff\xff\xff"
	for _, c := range []struct {
		args, content string
		size          int64 // to which the file is padded with a hole
		want          string
	}{
		{"run FILE", experiment, 8 << 30, "larger than the limit"},
		{"run FILE", bomb, 0, "past the limit"},
		{"run FILE", "seed: " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000), 0, "past the limit"},
		{"run FILE", experiment + sweep, 0, "than the limit"},
		{"run FILE --set system.classifier.mixtures=1e9", experiment, 0, "above the most allowed"},
		{"run FILE --set dataset.users=10000 --set sweep.seed=[1,2,3]", experiment, 0, "than the limit"},
		{"features FILE", wav, 8 << 30, "limit|at most|longer"},
		{"identify FILE take.wav", "earmark model\n", 8 << 30, "at most"},
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "FILE"), []byte(c.content), 0o666))
		must(t, os.Truncate(filepath.Join(dir, "FILE"), max(c.size, int64(len(c.content)))))
		script := "set -f; ulimit -d 1000000; ulimit -t 10; earmark " + c.args
		output, err := command(dir, "sh", "-c", script).CombinedOutput()
		if err == nil || bytes.Contains(output, []byte("goroutine")) || !regexp.MustCompile(c.want).Match(output) {
			t.Errorf("%s on %.40q: %v\n%.400s", c.args, c.content, err, output)
		}
	}
}

func underRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
