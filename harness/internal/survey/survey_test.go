package survey

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/seed"
	"earmark/harness/internal/source"
	"earmark/harness/setting"
)

// paths spells a layout for 4 users, 2 sessions and 3 takes. N is a user's name, and U, S and T are numbers.
func paths(layout string) (files []string) {
	for u, name := range []string{"al", "bo", "cy", "di"} {
		for i := range 6 {
			files = append(files,
				strings.NewReplacer("N", name, "U", fmt.Sprint(u+1), "S", fmt.Sprint(i/3+1), "T", fmt.Sprint(i%3+1),
					"I", fmt.Sprint(10*u+i), "W", []string{"mon", "tue"}[i/3], "X", []string{"train", "test"}[i/3],
					"G", []string{"north",
						"south"}[u/2]).Replace(layout))
		}
	}
	return files
}

func TestGuessPattern(t *testing.T) {
	for layout, want := range map[string]string{
		"N/S/T.wav":                  "{user}/{session}/{take}.wav",
		"raw/N/dayS/rec 00I.flac":    "raw/{user}/{session}/{take}.flac",
		"sessionS/pU/T.wav":          "{session}/{user}/{take}.wav",
		"S/N/T.wav":                  "{session}/{user}/{take}.wav",
		"U/S/T.wav":                  "{user}/{session}/{take}.wav or {session}/{user}/{take}.wav",
		"N/W/T.wav":                  "{user}/{session}/{take}.wav",
		"G/N/S/T.wav":                "{condition}/{user}/{session}/{take}.wav",
		"N/zoom00I.wav":              "{user}/{take}.wav",
		"N/N_fitI.wav":               "{user}/{user}_{session}.wav",
		"N/2024-01-0S_10I.wav":       "{user}/{session}_{take}.wav",
		"S_N_T.wav":                  "{session}_{user}_{take}.wav",
		"N (I).wav":                  "{user} ({take}).wav",
		"sub-0U_ses-S_take-T.wav":    "{user}_{session}_{take}.wav",
		"N_takeT_sessionS.wav":       "{user}_{take}_{session}.wav",
		"NI.wav":                     `^(?P<user>[^\d/_ -]+?)(?P<take>\d+)\.wav`,
		"uUsStT.wav":                 "u{user}s{session}t{take}.wav",
		"only/sessionS/takeI.wav":    "{user}/{session}/{take}.wav",
		"{x}/N/2024-02-0S/takeT.wav": `^\{x\}/(?P<user>[^/]+)/(?P<session>[^/]+)/(?P<take>[^/]+)\.wav`,
	} {
		got, doubt, err := guessPattern(paths(layout))
		must(t, err)
		if _, other, found := strings.Cut(doubt, "--pattern "); found {
			got += " or " + strings.Trim(other, "'")
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", layout, got, want)
		}
	}
}

func FuzzGuessPattern(f *testing.F) {
	f.Add("a/1.wav\nb/2.wav\nb/3.wav")
	f.Add("leo34.wav\nal_5 (1).wav")
	f.Fuzz(func(t *testing.T, files string) {
		pattern, _, err := guessPattern(strings.Split(files, "\n"))
		if err == nil && len(pattern) < source.MaxPatternBytes && source.CheckPattern(pattern) != nil {
			t.Fatal(pattern, source.CheckPattern(pattern))
		}
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// record writes half a second of noise, after shape has had its way with it.
func record(t *testing.T, path string, rate int, shape func(i int, sample float32) float32) {
	random, samples := seed.For(0, filepath.Base(filepath.Dir(path)), filepath.Base(path)), make([]float32, rate/2)
	for i := range samples {
		samples[i] = shape(i, float32(random.NormFloat64())/10)
	}
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, audio.WriteWAV(path, audio.Recording{Rate: rate, Channels: [][]float32{samples}}, ""))
}

func plain(_ int, sample float32) float32 { return sample }

func surveyed(t *testing.T, path string) (*Survey, string) {
	s, err := Take(t.Context(), Request{Path: path})
	must(t, err)
	var text strings.Builder
	s.Print(&text)
	return s, text.String()
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// drafted returns the experiment for some data, once its dataset section has loaded.
func drafted(t *testing.T, path string) string {
	s, _ := surveyed(t, path)
	draft, err := s.Draft(t.Context(), filepath.Dir(path))
	must(t, err)
	file := path + ".yaml"
	must(t, Save(file, draft))
	if Save(file, "") == nil {
		t.Error("a file was overwritten")
	}
	again, _ := surveyed(t, file)
	if len(dataset.Distinct(again.Data.Takes, "session")) < 2 {
		t.Error("there is nothing to split in", draft)
	}
	if _, problems := setting.Parse([]byte(draft), setting.Source{}); problems != nil {
		t.Error(problems)
	}
	return draft
}

func TestProblems(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my: data #1")
	for _, name := range paths("N/S/N_I.wav")[:21] {
		rate, shape := 8000, plain
		switch {
		case strings.HasPrefix(name, "bo"):
			rate = 16000
		case name == "al/1/al_0.wav":
			shape = func(_ int, sample float32) float32 { return 20 * sample }
		case name == "al/1/al_1.wav":
			shape = func(int, float32) float32 { return 0 }
		}
		record(t, filepath.Join(dir, name), rate, shape)
	}
	_, clean := surveyed(t, filepath.Join(dir, "cy"))
	if strings.Contains(clean, "LFS") || strings.Contains(clean, "clipping") || strings.Contains(clean, "alone") {
		t.Error("false alarm:", clean)
	}
	must(t, os.Link(filepath.Join(dir, "cy/1/cy_20.wav"), filepath.Join(dir, "cy/2/copy.wav")))
	for _, name := range []string{"stray.wav", "di/1/broken.wav"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("RIFF"), 0o666))
	}
	_, text := surveyed(t, dir)
	holds(t, text, "users      4: al, bo, cy, di", "durations  0.500 s", "clipping, in 1 take: al/1/al_0.wav",
		"failures to acquire, in 1 take: al/1/al_1.wav (silence)",
		"cy/2/copy.wav = cy/1/cy_20.wav", "mixed rates: 8000 Hz (16 takes), "+
			"16000 Hz (6 takes)", "di (lacks 2)", "left out: stray.wav",
		"the rate alone would tell users apart", "broken.wav: it does not begin like")
	holds(t, drafted(t, dir), `path: "my: data #1"`, "rate: 8000", "exclude: [di/1/broken.wav, cy/2/copy.wav]")
}

func TestDrafts(t *testing.T) {
	late := func(i int, sample float32) float32 { return sample * []float32{0, 1, 0, 0}[i/1000] }
	impulse := func(i int, sample float32) float32 { return sample * float32(math.Exp(-float64(i)/5)) }
	for _, c := range []struct {
		layout string
		shape  func(int, float32) float32
		want   []string
	}{
		{"N/I.wav", plain, []string{"sessions: {blocks: 2}", "preset: bands", "train_sessions: 1"}},
		{"N/2024-0S-1U/I.wav", late, []string{"sessions: {dates: session}", "type: gmm-ubm"}},
		{"N/visitUS/I.wav", impulse, []string{"sessions: {in_order: true}", "render:"}},
		{"NI.wav", plain, []string{"(?P<user>"}},
	} {
		dir := filepath.Join(t.TempDir(), "data")
		for _, name := range paths(c.layout) {
			record(t, filepath.Join(dir, name), 8000, c.shape)
		}
		holds(t, drafted(t, dir), c.want...)
	}
}

func TestDraftsFromSheets(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	for _, name := range paths("I.wav") {
		record(t, filepath.Join(dir, name), 8000, plain)
	}
	sheet := func(path, header, row string) string {
		must(t, os.WriteFile(path, []byte(header+"\n"+strings.Join(paths(row), "\n")), 0o666))
		return path
	}
	sheet(filepath.Join(dir, "list.csv"), "File;Speaker;Date", "I.wav;N;2024-01-0S")
	holds(t, drafted(t, dir), "manifest: data/list.csv", "sessions: {dates: date}")
	holds(t, drafted(t, sheet(dir+".csv", "typist,session,x", "N,S,0.I")), "columns: {user: typist}", "type: knn")
}

func TestDraftNamesAnUnreadableRecording(t *testing.T) {
	dir := t.TempDir()
	for _, name := range append(paths("N_S_T.wav"), "notes.csv") {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
	}
	found, err := Take(t.Context(), Request{Path: dir})
	must(t, err)
	_, err = found.Draft(t.Context(), dir)
	holds(t, fmt.Sprint(err), "no recording can be read", "al_1_1.wav: the file is empty")
}
