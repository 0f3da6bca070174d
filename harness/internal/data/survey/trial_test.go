package survey

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/signal/synth"
)

// drawn is a study with the flaws that real ones have.
type drawn struct {
	*rand.Rand
	takes []drawnTake
}

type drawnTake struct {
	user, session, take int
	name                string
}

func (d drawn) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func drawStudy(seed int) drawn {
	d := drawn{Rand: parallel.Random(seed, "study")}
	users, sessions, takes := []int{2, 3, 5, 11}[d.IntN(4)], 1+d.IntN(3), 2+d.IntN(3)
	names := strings.Fields("ann bob carl dana emily frank grace hugo ian jane kim")
	form, uneven := d.pick("", "user%d", "P%02d"), d.IntN(2) == 0
	for user := range users {
		name, own := names[user], sessions
		if form != "" {
			name = fmt.Sprintf(form, user+1)
		}
		if uneven {
			own = 1 + d.IntN(sessions+1)
		}
		for i := range own * takes {
			if !uneven || i < 2 || d.IntN(4) > 0 {
				d.takes = append(d.takes, drawnTake{user, i / takes, i%takes + 1, name})
			}
		}
	}
	return d
}

// fill replaces N by the user's name, S by the session, D by a day that is the user's own, and T by the take.
func (t drawnTake) fill(layout string) string {
	return strings.NewReplacer("N", t.name, "S", fmt.Sprint(t.session+1), "T", fmt.Sprint(t.take),
		"D", fmt.Sprintf("2025-%02d-%02d", t.session+1, t.user+13),
		"X", []string{"train", "test", "dev", "eval"}[t.session]).Replace(layout)
}

func (d drawn) writeFolder(t *testing.T, dir string) {
	layout := d.pick("N/dayS/T.wav", "N_sS_T.wav", "X/N/T.wav", "N/ST.wav", "N_D_10150T.wav", "N/D/T.wav",
		"sessionS/N (T).wav", "N/visit D take T.wav", "audio/N-ST.wav")
	envelope, flaw := d.IntN(3), d.pick("", "rate", "band", "copy", "silence", "damage", "short")
	manifest, previous := d.pick("file,speaker,day\n", "clip,who,recorded\n"), audio.Signal{}
	for i, take := range d.takes {
		sound := audio.Signal{Rate: 16000, Samples: make([]float32, 6400)}
		for at := range sound.Samples {
			gain := []float64{1, math.Pow(math.Sin(float64(at)/2040), 2), math.Exp(-float64(at) / 5)}[envelope]
			sound.Samples[at] = float32(gain * d.NormFloat64() / 10)
		}
		switch odd := i%5 == 4; {
		case flaw == "rate" && take.user == 0:
			sound = audio.Resample(sound, 11025)
		case flaw == "band" && take.user == 0:
			sound = audio.Resample(audio.Resample(sound, 6000), 16000)
		case flaw == "copy" && odd:
			sound = previous
		case flaw == "silence" && odd:
			clear(sound.Samples)
		case flaw == "short" && odd:
			sound.Samples = sound.Samples[:100]
		}
		file := filepath.Join(dir, take.fill(layout))
		must(t, os.MkdirAll(filepath.Dir(file), 0o777))
		must(t, audio.WriteWAV(file, audio.Recording{Rate: sound.Rate, Channels: [][]float32{sound.Samples}}, ""))
		if flaw == "damage" && i == 4 {
			must(t, os.Truncate(file, 20))
		}
		manifest, previous = manifest+take.fill(strings.TrimPrefix(layout, "audio/")+",N,D\n"), sound
	}
	if d.IntN(4) == 0 {
		write(t, filepath.Join(dir, "list.csv"), manifest)
	}
}

func (d drawn) writeTables(t *testing.T, dir string) {
	form := [][3]string{
		{"t.csv", "user,session,", "N,S,"}, {"t.csv", "subject,created_at,", "N,D 10:0T:00,"},
		{"t.csv", "typist,", "N,"}, {"t.csv", "label,set,", "N,X,"}, {"N.csv", "", ""}, {"dayS/N.csv", "", ""},
		{"X.csv", "user,", "N,"},
	}[d.IntN(7)]
	width, flaw := []int{1, 3, 9, 30}[d.IntN(4)], d.pick("", "copy", "constant", "tails")
	files, values := map[string]string{}, make([]string, width)
	for i, take := range d.takes {
		for column := range values {
			value := float64(take.user*(column+1)%7) + d.NormFloat64()
			switch {
			case flaw == "copy" && i%3 == 2:
				continue
			case flaw == "constant" && column == 1:
				value = 0.5
			case flaw == "tails":
				value = math.Exp(value)
			}
			values[column] = fmt.Sprintf("%.6f", value)
		}
		file := take.fill(form[0])
		if files[file] == "" {
			files[file] = form[1] + strings.Join(expand(fmt.Sprintf("f{1..%d}", width)), ",") + "\n"
		}
		files[file] += take.fill(form[2]) + strings.Join(values, ",") + "\n"
	}
	for file, text := range files {
		write(t, filepath.Join(dir, file), text)
	}
}

func write(t *testing.T, file, text string) {
	must(t, os.MkdirAll(filepath.Dir(file), 0o777))
	must(t, os.WriteFile(file, []byte(text), 0o666))
}

func TestWhateverIsDraftedRuns(t *testing.T) {
	studies := 30
	if testing.Short() {
		studies = 8
	}
	for seed := range studies {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			d, dir := drawStudy(seed), t.TempDir()
			if seed%2 == 0 {
				d.writeFolder(t, dir)
			} else {
				d.writeTables(t, dir)
			}
			users := runDraft(t, dir, Request{Path: dir}).Points[0].Scores.Users
			if want := d.takes[len(d.takes)-1].user + 1; len(users) != want {
				t.Errorf("the run has the users %q, want %d", users, want)
			}
		})
	}
}

func TestDaysOfOneUserMakeNoSessions(t *testing.T) {
	file := filepath.Join(t.TempDir(), "t.csv")
	rows := strings.Replace(strings.Join(paths("N,2025-03-1U 10:0S:0T,0.I,1.T"), "\n"), "-11 10:02", "-12 10:02", 3)
	write(t, file, "subject,created_at,a,b\n"+rows)
	holds(t, drafted(t, file), "sessions: {blocks: 2}")
}

func TestTwoReadingsAreAskedAboutOrBothPrinted(t *testing.T) {
	dir := recorded(t, expand("{Apple,River}-{Training,Testing}/{1..6}.wav"))
	_, text := surveyed(t, dir)
	holds(t, text, "unsure", "2 users (Apple, River)", "6 users (1, 2,", "--pattern")
	s, err := Take(t.Context(), Request{Path: dir, Ask: func(string, []string) (int, error) { return 1, nil }})
	must(t, err)
	if users := dataset.Distinct(s.Data.Takes, "user"); len(users) != 6 || s.Guesses != nil {
		t.Errorf("the answer gives %q, and the guesses %q", users, s.Guesses)
	}
	unanswered := errors.New("no answer")
	_, err = Take(t.Context(), Request{Path: dir, Ask: func(string, []string) (int, error) { return 0, unanswered }})
	if !errors.Is(err, unanswered) {
		t.Error("without an answer:", err)
	}
}

func TestAPrefixThatFollowsTheSplitIsNoUser(t *testing.T) {
	_, text := surveyed(t, recorded(t, expand("{Test_Data/s,Training_Data/train}{1..6}.wav")))
	holds(t, text, "users      6: 1, 2,", "sessions   2: Test, Training")
}

// typeKeys writes a press and a softer release about every 300 ms.
func typeKeys(t *testing.T, file string, presses int) {
	random, samples := parallel.Random(presses, filepath.Base(file)), make([]float32, 4800*(presses+1))
	synth.AddWhite(samples, 0.0003, random)
	for key := range presses {
		start := 2400 + 4800*key + random.IntN(600)
		for at := range 600 {
			click := 0.2 * math.Exp(-float64(at)/100)
			samples[start+at] += float32(click * random.NormFloat64())
			samples[start+1500+at] += float32(click / 2 * random.NormFloat64())
		}
	}
	must(t, audio.WriteWAV(file, audio.Recording{Rate: 16000, Channels: [][]float32{samples}}, ""))
}

func TestSentencesOfSeveralLengthsAreNoPhrase(t *testing.T) {
	for want, lengths := range map[string][]int{
		"preset: timings, presses: 9": {9, 9, 9, 9, 9, 9},
		"preset: htk":                 {9, 9, 9, 9, 9, 4},
		"pool: mean":                  {7, 18, 18, 12, 39, 25},
	} {
		dir := folder(t, paths("N_S_T.wav"))
		for i, name := range paths("N_S_T.wav") {
			typeKeys(t, filepath.Join(dir, name), lengths[i%6])
		}
		holds(t, drafted(t, dir), want)
	}
}

func TestPausesAreKnownByNameOrByLevel(t *testing.T) {
	for _, pause := range []string{"sil", "silent", "<p:>", "Stille"} {
		names := expand("{al,bo}/day{1..2}.wav")
		dir := folder(t, names)
		for _, name := range names {
			record(t, filepath.Join(dir, name), 8000, func(i int, sample float32) float32 {
				return sample * []float32{0.01, 1}[i/1000%2]
			})
			write(t, filepath.Join(dir, beside(name, ".txt")),
				fmt.Sprintf("0.0 0.125 %s\n0.125 0.25 yes\n0.25 0.375 %[1]s\n0.375 0.5 no\n", pause))
		}
		_, text := surveyed(t, dir)
		holds(t, text, "takes      8;", "mark, with 2: no, yes")
		holds(t, drafted(t, dir), "skip: ["+strings.ReplaceAll(pause, "<p:>", "'<p:>'")+"]")
	}
}

func TestWhatIsNotReadIsNamed(t *testing.T) {
	dir := recorded(t, paths("N/S/T.wav"))
	write(t, filepath.Join(dir, "al/1/1.TextGrid"), "no grid")
	write(t, filepath.Join(dir, "ages.json"), "{}")
	_, text := surveyed(t, dir)
	holds(t, text, "not read   2: ages.json, al/1/1.TextGrid", `1.TextGrid:1: "no" is not a time`)
}

func TestAManifestAwayFromItsRecordings(t *testing.T) {
	for manifest, root := range map[string]string{"index.csv": "raw", "lists/index.csv": "../raw"} {
		file := filepath.Join(recorded(t, paths("raw/N/I.wav")), manifest)
		write(t, file, "filename,speaker_id\n"+strings.Join(paths("N/I.wav,U"), "\n"))
		holds(t, drafted(t, file), "root: "+root)
	}
}

func TestTablesOfOtherForms(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	for _, row := range paths("N 0.I,1.T,2.S") {
		user, values, _ := strings.Cut(row, " ")
		file := filepath.Join(dir, user+".csv")
		before, _ := os.ReadFile(file)
		write(t, file, string(before)+values+"\n")
	}
	holds(t, drafted(t, dir), "pattern: '{user}.csv'")

	write(t, dir+".csv", "user,session,holds\n"+strings.Join(paths(`N,S,"[0.I, 0.T, 1.I]"`), "\n"))
	_, text := surveyed(t, dir+".csv")
	holds(t, text, "columns    3: ")

	write(t, dir+"2.csv", "user,session,x,y\nAl,1,0.5,0.7\n"+strings.Join(paths("N,S,0.I,1.T"), "\n"))
	holds(t, drafted(t, dir+"2.csv"), "lookalikes: same", "unsure")
}

func TestInspectFindsWhatARunDoes(t *testing.T) {
	dir := recorded(t, append(paths("N/S/T.wav"), "probe.wav"))
	probe, err := audio.Read(filepath.Join(dir, "probe.wav"), nil)
	must(t, err)
	for _, name := range paths("N/S/T.wav")[6:] { // al's takes lack it
		record(t, filepath.Join(dir, name), 8000, func(i int, noise float32) float32 {
			return probe.Channels[0][i]/2 + noise/4
		})
	}
	result := runDraft(t, dir, Request{Path: dir, Probe: filepath.Join(dir, "probe.wav")})
	s, text := surveyed(t, filepath.Join(dir, "e.yaml"))
	failures := result.Points[0].NotAcquired
	if len(failures) != 6 || !slices.ContainsFunc(s.Problems, func(p string) bool {
		return strings.Contains(p, failures[0]) && slices.Contains(result.Warnings, p)
	}) {
		t.Errorf("the run fails %q, and inspect says:\n%s", failures, text)
	}
}

func TestInspectOneRecording(t *testing.T) {
	_, text := surveyed(t, filepath.Join(recorded(t, []string{"take.wav"}), "take.wav"))
	holds(t, text, "rates      8000 Hz", "durations  0.500 s")
}

// The word has 8 keys, but these typists sound like 7. Only the phrase that a fold learns refuses their takes.
func TestTakesThatTrainingRefusesCountAgainstADraft(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "typists")
	_, err := source.WriteSimulated(t.Context(), "keystroke", 2, 4, dir, func(string, int, int) {})
	must(t, err)
	_, text := surveyed(t, dir)
	holds(t, text, "the usual experiment for such data does not suit", "more than 7 presses heard")
}
