package press

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/signal/synth"
)

// typed is a sound whose presses are known, or at least their count. Its releases are nil where they were not logged.
type typed struct {
	name              string
	sound             audio.Signal
	presses, releases []float64
	count             int
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func lines(path string) []string {
	return strings.Split(strings.TrimSpace(string(must(os.ReadFile(path)))), "\n")
}

func (t typed) read(from, to int) ([]float32, error) { return t.sound.Samples[from:to], nil }

func (t typed) impacts() []impact {
	return must(earFor(t.sound.Rate).impacts(len(t.sound.Samples), t.read))
}

func (t typed) find() []Stroke { return must(Find(t.sound.Rate, len(t.sound.Samples), t.read)) }

// bursts makes a keyboard that is like none of those on which the constants were chosen: dying noise.
// A time of 0 makes no sound.
func bursts(rate int, presses, releases []float64) typed {
	random := rand.New(rand.NewPCG(1, 2))
	samples := make([]float32, int((max(slices.Max(presses), slices.Max(releases))+0.5)*float64(rate)))
	synth.AddWhite(samples, 0.0005, random)
	for r, times := range [][]float64{presses, releases} {
		for _, at := range slice.Filter(times, func(at float64) bool { return at > 0 }) {
			size := []float64{0.2, 0.05}[r] * synth.Gain(2*random.NormFloat64())
			for i := range rate / 25 {
				decay := math.Exp(-float64(i) / (0.004 * float64(rate)))
				samples[int(at*float64(rate))+i] += float32(size * decay * random.NormFloat64())
			}
		}
	}
	return typed{sound: audio.Signal{Rate: rate, Samples: samples}, presses: presses, releases: releases}
}

// evenTyping has no releases if the hold is 0.
func evenTyping(rate, count int, gap, hold float64) typed {
	presses, releases := make([]float64, count), make([]float64, count)
	for i := range presses {
		if presses[i] = 0.3 + gap*float64(i); hold > 0 {
			releases[i] = presses[i] + hold
		}
	}
	return bursts(rate, presses, releases)
}

func TestFewSlowOrSilentlyReleasedKeys(t *testing.T) {
	for _, count := range []int{1, 2, 3, 10} {
		for _, gap := range []float64{0.5, 1, 4} {
			for _, hold := range []float64{0, 0.06, 0.12, 0.25} {
				take := evenTyping(8000, count, gap, hold)
				if wrong, _ := take.mistakes(take.find()); wrong > 0 {
					t.Errorf("%d keys, %g s apart and held for %g s: %.3v", count, gap, hold, take.find())
				}
			}
		}
	}
}

// In this phrase, the third and the sixth key go down before the key before them is up.
var (
	phrasePresses  = []float64{0.30, 0.52, 0.58, 0.85, 1.30, 1.36, 1.65, 1.90}
	phraseReleases = []float64{0.39, 0.63, 0.69, 0.95, 1.41, 1.47, 1.74, 2.00}
)

func (t typed) matches(strokes []Stroke) bool {
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.005 }
	for i, s := range strokes {
		if len(strokes) != len(t.presses) || !near(s.Press, t.presses[i]) || !near(s.Release, t.releases[i]) {
			return false
		}
	}
	return strokes != nil
}

func TestOverlappingKeysAtAnyRateAndLevel(t *testing.T) {
	for rate, gain := range map[int]float32{8000: 1, 16000: 1e-3, 22050: 4, 44100: 1, 96000: 32768} {
		take := bursts(rate, phrasePresses, phraseReleases)
		for i := range take.sound.Samples { // hum as loud as the presses, and an offset
			take.sound.Samples[i] += float32(0.1 + 0.2*math.Sin(2*math.Pi*50*float64(i)/float64(rate)))
		}
		f32.Scale(take.sound.Samples, take.sound.Samples, gain)
		phrase, err := phraseOf(take, len(phrasePresses))
		if found := take.find(); !take.matches(found) || !take.matches(phrase) {
			t.Errorf("at %d Hz: found %.3v; as a phrase %.3v, %v", rate, found, phrase, err)
		}
	}
}

func TestLongRecordingsLoseNothingBetweenBlocksAndPassages(t *testing.T) {
	var presses, releases []float64
	for i := range 700 {
		at := 0.3 + 0.2503*float64(i) + 5*float64(i/100)
		presses, releases = append(presses, at), append(releases, at+0.1)
	}
	take := bursts(8000, presses, releases)
	if found := take.find(); !take.matches(found) {
		t.Errorf("%d strokes", len(found))
	}
}

// resonate filters sound at 16 kHz with two poles.
func resonate(samples []float32, hertz, width float64) []float32 {
	radius := math.Exp(-math.Pi * width / 16000)
	filtered := make([]float32, len(samples))
	var last, earlier float64
	for i, sample := range samples {
		last, earlier = float64(sample)+2*radius*math.Cos(2*math.Pi*hertz/16000)*last-radius*radius*earlier, last
		filtered[i] = float32(last)
	}
	return filtered
}

func TestSoundsWithoutKeys(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	white, tone, buzz := make([]float32, 160_000), make([]float32, 32000), make([]float32, 32000)
	synth.AddWhite(white, 0.1, random)
	for i := range tone {
		tone[i], buzz[i] = float32(math.Sin(float64(i)/3)), float32(i%320)/320
	}
	sounds := map[string][]float32{
		"noise between silences": slices.Concat(make([]float32, 16000), white, make([]float32, 16000)),
		"nothing":                nil, "a moment": white[:100], "silence": make([]float32, 16000), "white noise": white,
		"pink noise": synth.Pink(160_000, 16000, random), "a tone": tone, "the mains' buzz": buzz,
	}
	sounds["a flickering last bit"] = slice.Map(white, func(x float32) float32 {
		return float32(math.Round(1.3*float64(x))) / 32768
	})
	for _, hertz := range []float64{50, 300, 1000, 6000} {
		for _, width := range []float64{10, 100, 1000} {
			band := resonate(white, hertz, width)
			sounds[fmt.Sprint(width, " Hz of noise at ", hertz)] = band
			sounds[fmt.Sprint(width, " Hz of noise with steep sides at ", hertz)] = resonate(band, hertz, width)
		}
	}
	for name, samples := range sounds {
		take := typed{sound: audio.Signal{Rate: 16000, Samples: samples}}
		_, err := phraseOf(take, 11)
		if found := take.find(); found != nil || !errors.Is(err, ErrNoPresses) {
			t.Errorf("%s: %d presses, and as a phrase %v", name, len(found), err)
		}
	}
}
