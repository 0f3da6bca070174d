package survey

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/run"
	"earmark/harness/setting"

	"github.com/tphakala/simd/f32"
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
		var s Survey
		got, err := s.guessPattern(paths(layout))
		must(t, err)
		if _, other, found := strings.Cut(strings.Join(s.Guesses, "\n"), "--pattern "); found {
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
		pattern, err := new(Survey).guessPattern(strings.Split(files, "\n"))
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

var temporaryFolder = regexp.MustCompile(`^.*?[/\\]\d{3}[/\\]`) // what t.TempDir puts before a path

// record writes half a second of noise, after shape has had its way with it.
func record(t *testing.T, path string, rate int, shape func(i int, sample float32) float32) {
	random, samples := parallel.Random(0, temporaryFolder.ReplaceAllString(path, "")), make([]float32, rate/2)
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
	draft, err := s.Draft(filepath.Dir(path))
	must(t, err)
	file := path + ".yaml"
	write(t, file, draft)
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
		"count as errors in tests: al/1/al_1.wav (silence)",
		"cy/2/copy.wav = cy/1/cy_20.wav", "mixed rates: 8000 Hz (16 takes), "+
			"16000 Hz (6 takes)", "di (train 1)", "left out: stray.wav",
		"the rate alone would tell users apart", "broken.wav: it does not begin like")
	holds(t, drafted(t, dir), `path: 'my: data #1'`, "rate: 8000", "exclude: [di/1/broken.wav, cy/2/copy.wav]")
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
		{"N/2024-0S-1U/I.wav", late, []string{"sessions: {dates: session}", "type: logistic"}},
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
	holds(t, drafted(t, sheet(dir+".csv", "typist,session,x", "N,S,0.I")), "columns: {user: typist}", "type: plda")
	holds(t, drafted(t, sheet(dir+"2.csv", "user,session,x,y2,z,scale", "N,S,0.T,1.T,0.I,U.5")), "labels: [scale]")
}

func TestDraftNamesAnUnreadableRecording(t *testing.T) {
	dir := t.TempDir()
	for _, name := range append(paths("N_S_T.wav"), "notes.csv") {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
	}
	found, err := Take(t.Context(), Request{Path: dir})
	must(t, err)
	_, err = found.Draft(dir)
	holds(t, fmt.Sprint(err), "no recording can be read", "al_1_1.wav: the file is empty")
}

// runDraft does what init and then run do.
func runDraft(t *testing.T, dir string, r Request) *run.Result {
	t.Helper()
	s, err := Take(t.Context(), r)
	must(t, err)
	draft, err := s.Draft(dir)
	must(t, err)
	t.Log(draft)
	write(t, filepath.Join(dir, "e.yaml"), draft)
	e, err := experiment.Load(filepath.Join(dir, "e.yaml"), experiment.Overrides{})
	must(t, err)
	plan, err := run.NewPlan(t.Context(), e)
	must(t, err)
	result, err := plan.Run(t.Context(), run.Options{})
	must(t, err)
	return result
}

func TestSessionsNamedTrainAndTest(t *testing.T) {
	holds(t, drafted(t, recorded(t, paths("X/N/I.wav"))), "train: [train]")
}

func TestAttacksAreNoUsersOwnTakes(t *testing.T) {
	dir := recorded(t, slices.Concat(paths("N/dayS/live_T.wav"), paths("N/dayS/replay_T.wav")))
	holds(t, drafted(t, dir), "select: {kind: [live]}", "protocol.attacks")
}

func TestPointersAreNeverLeftOut(t *testing.T) {
	dir := recorded(t, paths("N/S/T.wav"))
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
	must(t, os.WriteFile(filepath.Join(dir, "bo/2/1.wav"), []byte(pointer), 0o666))
	s, text := surveyed(t, dir)
	holds(t, text, "Git LFS pointers in place of the recordings (run `git lfs pull`), in 1 take: bo/2/1.wav")
	_, err := s.Draft(dir)
	holds(t, fmt.Sprint(err), "1.wav", "git lfs pull")
}

func TestAnAlteredCopyIsDropped(t *testing.T) {
	dir := recorded(t, paths("N/S/T.wav"))
	copied, err := audio.Read(filepath.Join(dir, "bo/1/1.wav"), nil)
	must(t, err)
	f32.Scale(copied.Channels[0], copied.Channels[0], 0.9)
	must(t, audio.WriteWAV(filepath.Join(dir, "bo/2/4.wav"), copied, ""))
	_, text := surveyed(t, dir)
	holds(t, text, "rescaled, resampled or compressed, in 1 pair: bo/2/4.wav and bo/1/1.wav")
	holds(t, strings.Join(runDraft(t, dir, Request{Path: dir}).Warnings, "\n"), "bo/2/4.wav")
}

func TestSessionsThatLackABandSetTheRate(t *testing.T) {
	dir := recorded(t, paths("N/S/T.wav"))
	for _, name := range paths("N/S/T.wav") {
		record(t, filepath.Join(dir, name), 16000, plain)
		if strings.HasPrefix(name, "bo") {
			wide, err := audio.Read(filepath.Join(dir, name), nil)
			must(t, err)
			wide.Channels[0] = audio.Resample(audio.Resample(wide.Mono(), 8000), 16000).Samples
			must(t, audio.WriteWAV(filepath.Join(dir, name), wide, ""))
		}
	}
	_, text := surveyed(t, dir)
	holds(t, text, " to 8.0 kHz", "set audio.rate to 8000")
	runDraft(t, dir, Request{Path: dir})
}

func TestCutsAreProposed(t *testing.T) {
	names := slice.Distinct(paths("N/S.wav"))
	marked := recorded(t, names)
	for _, name := range slice.Distinct(paths("N/S.txt")) {
		must(t, os.WriteFile(filepath.Join(marked, name), []byte("0.0\t0.2\tyes\n0.25\t0.45\tno\n"), 0o666))
	}
	_, text := surveyed(t, marked)
	holds(t, text, "from 8 recordings; for each 2", "al/1.wav: 0.00 to 0.20 s, 0.25 to 0.45 s", "mark, with 2: no, yes")
	holds(t, drafted(t, marked), `cut: {at: marks, marks: '{path}.txt'}`, "{user}/{session}.wav")

	long := folder(t, []string{"al.wav", "bo.wav"})
	for _, name := range []string{"al.wav", "bo.wav"} {
		samples := make([]float32, 13*8000)
		synth.AddWhite(samples, 0.1, parallel.Random(1, name))
		recording := audio.Recording{Rate: 8000, Channels: [][]float32{samples}}
		must(t, audio.WriteWAV(filepath.Join(long, name), recording, ""))
	}
	holds(t, drafted(t, long), "cut: {at: windows, length: 3s}", "sessions: {blocks: 2}")
}

// Scores must compare between tests, however few or many the users are.
func TestDraftsForSoundThatChangesVerifyWell(t *testing.T) {
	for users, classifier := range map[int]string{2: "logistic", 6: "gmm-ubm", 10: "user_folds: 2"} {
		dir := filepath.Join(t.TempDir(), "data")
		for i := range 8 * users {
			// Noise through a resonance of the user's, which swells and fades at a level of its own.
			feedback, gain := 1.6*math.Cos(0.4+2.2*float64(i/8)/float64(users)), 0.05*float64(1+i%4)
			var last, before float64
			name := fmt.Sprintf("user%d/day%d/%d.wav", i/8+1, i%2+1, i)
			record(t, filepath.Join(dir, name), 8000, func(at int, sample float32) float32 {
				last, before = float64(sample)+feedback*last-0.64*before, last
				return float32(gain * last * math.Pow(math.Sin(math.Pi*float64(at)/4000), 2))
			})
		}
		holds(t, drafted(t, dir), classifier)
		if eer, _ := runDraft(t, dir, Request{Path: dir}).Points[0].Summary.Find("eer"); !(eer.Value < 0.1) {
			t.Errorf("%d users have an EER of %v", users, eer.Value)
		}
	}
}
