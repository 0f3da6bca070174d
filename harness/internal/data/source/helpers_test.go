package source

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/setting"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

// folderOf makes empty files, as listing reads none.
func folderOf(t testing.TB, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		put(t, dir, name, "")
	}
	return dir
}

// putRamp writes 1 s at 1 kHz, whose i-th sample is i/32768.
func putRamp(t testing.TB, dir, name string) string {
	samples := make([]float32, 1000)
	for i := range samples {
		samples[i] = float32(i) / 32768
	}
	path := put(t, dir, name, "")
	must(t, audio.WriteWAV(path, audio.Recording{Rate: 1000, Channels: [][]float32{samples}}, ""))
	return path
}

// load reads the keys of a dataset section that lies in dir.
func load(t testing.TB, dir, keys string) (*dataset.Dataset, error) {
	s, err := setting.Read[Settings]("{"+keys+"}", setting.Source{Dir: dir})
	if err != nil {
		return nil, err
	}
	return Load(t.Context(), *s, 1)
}

// outline words the outcome of a load: the error, or the takes and then any warnings.
func outline(d *dataset.Dataset, err error) string {
	if err != nil {
		return "error: " + filepath.ToSlash(err.Error())
	}
	var words []string
	for _, t := range d.Takes {
		word := t.User + "/" + t.Session + "/" + t.Take
		if t.Values != nil {
			word += fmt.Sprint(t.Values)
		}
		if t.End > 0 {
			word += fmt.Sprintf("@%v-%v", t.Start, t.End)
		}
		words = append(words, word)
	}
	if d.Excluded > 0 {
		words = append(words, fmt.Sprint("less ", d.Excluded))
	}
	return strings.Join(append([]string{strings.Join(words, " ")}, d.Warnings...), "; warning: ")
}

// expect compares an outline with want, in which … stands for any text.
func expect(t *testing.T, name, got, want string) {
	t.Helper()
	parts := strings.Split(want, "…")
	rest, ok := strings.CutPrefix(got, parts[0])
	for _, part := range parts[1:] {
		if part == "" {
			rest = ""
		}
		_, after, found := strings.Cut(rest, part)
		rest, ok = after, ok && found
	}
	if !ok || rest != "" {
		t.Errorf("%s:\n got %s\nwant %s", name, got, want)
	}
}
