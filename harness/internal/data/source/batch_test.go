package source

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
)

// countDecoders puts a script in front of ffmpeg. It returns how many have decoded since it was last asked.
func countDecoders(t *testing.T) (started func() int) {
	program, err := exec.LookPath("ffmpeg")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs ffmpeg and a shell")
	}
	dir := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\n[ $1 = -nostdin ] && printf . >>'%s/count'\nexec '%s' \"$@\"\n", dir, program)
	must(t, os.Chmod(put(t, dir, "ffmpeg", script), 0o777))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return func() int {
		count, _ := os.ReadFile(filepath.Join(dir, "count"))
		put(t, dir, "count", "")
		return len(count)
	}
}

// encoded returns files of noise, each of another length.
func encoded(t *testing.T, extensions ...string) (contents []string) {
	dir := t.TempDir()
	args := []string{"-f", "lavfi", "-i", "anoisesrc=r=16000:seed=1"}
	for i, extension := range extensions {
		args = append(args, "-t", fmt.Sprint(0.71+0.1*float64(i)), filepath.Join(dir, fmt.Sprint(i, extension)))
	}
	must(t, exec.Command("ffmpeg", args...).Run())
	for i, extension := range extensions {
		content, err := os.ReadFile(filepath.Join(dir, fmt.Sprint(i, extension)))
		must(t, err)
		contents = append(contents, string(content))
	}
	return contents
}

// outcomes words what each file holds, or why it is refused.
func outcomes(t *testing.T, dir string, together bool, names, contents []string) (words []string) {
	var takes []dataset.Take
	for i, name := range names {
		takes = append(takes, dataset.Take{Audio: File(put(t, dir, name, contents[i]), nil)})
	}
	if together {
		ReadTogether(takes)
	}
	for _, take := range takes {
		recording, err := take.Audio.Load()
		word := fmt.Sprint(recording.Format, recording.Fingerprint(), err)
		words = append(words, strings.ReplaceAll(word, dir, ""))
	}
	return words
}

func TestOneProcessDecodesAsManyWould(t *testing.T) {
	started := countDecoders(t)
	names := []string{"a.m4a", "-it's: 100%d.mp3", "b\n[error] c\n[info] Input #9, au.opus", "a|b.m4a", "a.aiff"}
	contents := encoded(t, ".m4a", ".mp3", ".opus", ".m4a", ".aiff")
	for _, name := range []string{"badart.mp3", "trim.mp3"} { // ffmpeg complains of a tag; the start is skipped
		content, err := os.ReadFile("../../../audio/testdata/" + name)
		must(t, err)
		names, contents = append(names, name), append(contents, string(content))
	}
	together := outcomes(t, t.TempDir(), true, names, contents)
	if n := started(); n != 1 {
		t.Errorf("%d processes", n)
	}
	for i, alone := range outcomes(t, t.TempDir(), false, names, contents) {
		if together[i] != alone || !strings.HasSuffix(alone, "<nil>") {
			t.Errorf("%q:\ntogether %s\n   alone %s", names[i], together[i], alone)
		}
	}
}

func TestOnlyTheDamagedFileIsRefused(t *testing.T) {
	countDecoders(t)
	whole := encoded(t, ".m4a", ".mp3", ".opus", ".webm")
	flipped := []byte(whole[2])
	flipped[len(flipped)/2]++
	for name, c := range map[string]struct{ content, want string }{
		"x.m4a":  {whole[0][:len(whole[0])/2], "moov atom not found"},
		"x.mp3":  {whole[1][:len(whole[1])/3], "cut short"},
		"x.opus": {string(flipped), "cut short"},
		"x.webm": {whole[3][:len(whole[3])/2], "cut short"},
		"x.aac":  {"ffconcat version 1.0\nfile a.m4a\n", "whitelist"},
	} {
		got := outcomes(t, t.TempDir(), true, []string{"a.m4a", name, "z.mp3"}, []string{whole[0], c.content, whole[1]})
		expect(t, name, strings.Join(got, "\n"), "MPEG-4 aac…<nil>\n…/"+name+": …"+c.want+"…\nMP3 mp3…<nil>")
	}
}

func TestADatasetSharesProcesses(t *testing.T) {
	started := countDecoders(t)
	content := encoded(t, ".m4a")[0]
	for _, keys := range []string{"path: .", "path: ., cut: {at: windows, length: 300ms}", "manifest: m.csv"} {
		dir, manifest := t.TempDir(), "path,user,start_sample,end_sample\n"
		for i := range batchFiles + 2 {
			name := fmt.Sprintf("u%d/%d.m4a", i%2, i)
			put(t, dir, name, content)
			manifest += fmt.Sprintf("%s,u%d,0,8000\n", name, i%2)
		}
		if strings.HasPrefix(keys, "manifest") {
			put(t, dir, "m.csv", manifest)
		} else {
			keys += ", pattern: '{user}/{take}.m4a'"
		}
		data, err := load(t, dir, keys)
		must(t, err)
		recordings := make([]audio.Recording, len(data.Takes))
		must(t, parallel.For(parallel.WithWorkers(t.Context(), 3), len(data.Takes), func(i int) (err error) {
			recordings[i], err = data.Takes[i].Audio.Load()
			return err
		}))
		otherRate := func(r audio.Recording) bool { return r.Rate != 16000 }
		if n := started(); n != 2 || slices.ContainsFunc(recordings, otherRate) {
			t.Errorf("%s: %d processes", keys, n)
		}
	}
}
