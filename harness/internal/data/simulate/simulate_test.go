package simulate_test

import (
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/dsp/fourier"

	"earmark/harness/audio"
	"earmark/harness/internal/data/simulate"
)

func newSet(t testing.TB, kind string, users, seed int) *simulate.Set {
	t.Helper()
	set, err := simulate.New(kind, users, seed)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestSetsHaveThePapersShapes(t *testing.T) {
	for kind, want := range map[string]struct {
		takes       int
		last        string
		least, most time.Duration
	}{
		"skull":     {100, "user10/2/5", 23 * time.Second, 23 * time.Second},
		"keystroke": {5000, "user50/4/25", 2 * time.Second, 5 * time.Second},
	} {
		set := newSet(t, kind, 0, 1)
		last := set.Takes[len(set.Takes)-1]
		if name := last.User + "/" + last.Session + "/" + last.Take; len(set.Takes) != want.takes || name != want.last {
			t.Errorf("%s: %d takes, the last %s", kind, len(set.Takes), name)
		}
		sound := last.Sound().Mono()
		if sound.Rate != 44100 || sound.Duration() < want.least || sound.Duration() > want.most {
			t.Errorf("%s: a take lasts %s at %d Hz", kind, sound.Duration(), sound.Rate)
		}
		if len(last.Timings) != len(set.Columns) || (set.Probe != nil) != (kind == "skull") {
			t.Errorf("%s: %d timings for %d columns, or a wrong probe", kind, len(last.Timings), len(set.Columns))
		}
	}
}

func TestATakeDependsOnlyOnItsNameAndTheSeed(t *testing.T) {
	for _, kind := range []string{"skull", "keystroke"} {
		takes := newSet(t, kind, 2, 1).Takes
		last := len(takes) - 1
		sound := takes[last].Sound().Channels[0]
		same := func(take simulate.Recipe) bool { return slices.Equal(take.Sound().Channels[0], sound) }
		if !same(takes[last]) || !same(newSet(t, kind, 3, 1).Takes[last]) {
			t.Errorf("%s: a take changes when asked for again, or among more users", kind)
		}
		if same(takes[last-1]) || same(newSet(t, kind, 2, 2).Takes[last]) {
			t.Errorf("%s: another take or seed sounds the same", kind)
		}
	}
}

func TestFilesHoldTakesExactly(t *testing.T) {
	for _, kind := range []string{"skull", "keystroke"} {
		path, sound := filepath.Join(t.TempDir(), "take.wav"), newSet(t, kind, 1, 1).Takes[0].Sound()
		if err := audio.WriteWAV(path, sound, ""); err != nil {
			t.Fatal(err)
		}
		read, err := audio.Read(path, nil)
		if err != nil || read.Rate != sound.Rate || !reflect.DeepEqual(read.Channels, sound.Channels) {
			t.Errorf("%s: the file differs; error %v", kind, err)
		}
	}
}

func TestSkullsAnswerLateAndResonateBetweenTwoAndFourKilohertz(t *testing.T) {
	const n = 4096
	power, frame, fft := make([]float64, n/2+1), make([]float64, n), fourier.NewFFT(n)
	for takes := range slices.Chunk(newSet(t, "skull", 0, 1).Takes, 10) {
		sound := takes[0].Sound().Mono()
		if onset, _ := audio.Onset(sound); onset < 44100*40/1000 || onset > 44100*201/1000 {
			t.Errorf("the probe arrives at sample %d", onset)
		}
		for block := range slices.Chunk(sound.Samples[:40*n], n) {
			for i, x := range block {
				frame[i] = float64(x)
			}
			for i, bin := range fft.Coefficients(nil, frame) {
				power[i] += real(bin)*real(bin) + imag(bin)*imag(bin)
			}
		}
	}
	if peak := slices.Index(power, slices.Max(power)) * 44100 / n; peak < 2000 || peak > 4000 {
		t.Errorf("the users' mean spectrum peaks at %d Hz", peak)
	}
}

func TestTimingsSayWhenKeysAreHeard(t *testing.T) {
	set := newSet(t, "keystroke", 10, 1)
	for i := 0; i < len(set.Takes); i += 7 {
		take := set.Takes[i]
		sound := take.Sound().Mono()
		if peak := max(slices.Max(sound.Samples), -slices.Min(sound.Samples)); peak > 0.99 {
			t.Errorf("take %d clips", i)
		}
		press, _ := audio.Onset(sound)
		room := audio.Level(sound.Samples[:44100/4])
		for c, column := range set.Columns {
			if !strings.HasPrefix(column, "DD.") {
				continue
			}
			if rest := take.Timings[c] - take.Timings[c-1] - take.Timings[c+1]; math.Abs(float64(rest)) > 1e-6 {
				t.Errorf("take %d: %s is not hold plus up to down", i, column)
			}
			press += int(take.Timings[c] * 44100)
			if level := audio.Level(sound.Samples[press : press+44100/40]); level < 2*room {
				t.Errorf("take %d: at %s the level is %.1f times the room's", i, column, level/room)
			}
		}
	}
}

func TestNewRefusesWhatItCannotMake(t *testing.T) {
	if _, err := simulate.New("skul", 0, 1); err == nil || !strings.Contains(err.Error(), "skull") {
		t.Errorf("a misspelt kind gives the error %v", err)
	}
	for _, users := range []int{-1, simulate.MaxUsers + 1} {
		if _, err := simulate.New("skull", users, 1); err == nil {
			t.Errorf("%d users were accepted", users)
		}
	}
}

func BenchmarkSound(b *testing.B) {
	for _, kind := range []string{"skull", "keystroke"} {
		b.Run(kind, func(b *testing.B) {
			takes := newSet(b, kind, 0, 1).Takes
			for i := 0; b.Loop(); i++ {
				takes[i*37%len(takes)].Sound()
			}
		})
	}
}
