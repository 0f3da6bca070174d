package press

import (
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/signal/synth"
)

func (t typed) find() []Stroke { return must(Find(t.sound.Rate, len(t.sound.Samples), t.read)) }

// f1 counts a press as found if it lies within 80 ms of a logged one that no other has taken.
func f1(takes ...typed) float64 {
	hits, both := 0, 0
	for _, take := range takes {
		strokes, left := take.find(), slices.Clone(take.presses)
		both += len(strokes) + len(left)
		for _, stroke := range strokes {
			i := slices.IndexFunc(left, func(at float64) bool { return math.Abs(at-stroke.Press) <= 0.08 })
			if i >= 0 {
				hits, left = hits+1, slices.Delete(left, i, i+1)
			}
		}
	}
	return 2 * float64(hits) / float64(both)
}

func TestRealKeyboards(t *testing.T) {
	for _, keyboard := range keyboards {
		if got := f1(recordings(t, keyboard)...); got < 0.97 {
			t.Errorf("%s: an F1 of %.3f", keyboard, got)
		}
	}
}

// bursts makes a keyboard that is like none of those on which the weights were fitted: dying noise.
// A time of 0 makes no sound.
func bursts(rate int, presses, releases []float64) typed {
	random := rand.New(rand.NewPCG(1, 2))
	samples := make([]float32, int((slices.Max(releases)+0.5)*float64(rate)))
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
		phrase, err := Phrase(take.sound, len(phrasePresses))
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
		t.Errorf("%d strokes, with an F1 of %.3f", len(found), f1(take))
	}
}

func TestAReleaseThatIsNotHeardShiftsNothing(t *testing.T) {
	releases := slices.Clone(phraseReleases)
	releases[3] = 0
	strokes := must(Phrase(bursts(16000, phrasePresses, releases).sound, len(releases)))
	for i, stroke := range strokes {
		if stroke.Heard != (i != 3) || math.Abs(stroke.Release-phraseReleases[i]) > 0.015 {
			t.Errorf("key %d: %+v", i+1, stroke)
		}
	}
}

func TestAnotherNumberOfPressesIsNoticed(t *testing.T) {
	for key := range len(phrasePresses) - 2 { // the last keys have little after them to shift
		without := func(times []float64) []float64 { return slices.Delete(slices.Clone(times), key, key+1) }
		_, err := Phrase(bursts(16000, without(phrasePresses), without(phraseReleases)).sound, 8)
		if err == nil || !strings.HasSuffix(err.Error(), " presses heard, not 8") {
			t.Errorf("without key %d: %v", key+1, err)
		}
	}
	var presses, releases []float64
	for i := range 8 {
		presses, releases = append(presses, 0.3+0.25*float64(i)), append(releases, 0.4+0.25*float64(i))
	}
	_, err := Phrase(bursts(16000, presses, releases).sound, 7)
	if err == nil || err.Error() != "8 presses heard, not 7" {
		t.Errorf("with a key too many: %v", err)
	}
}

func TestSoundsWithoutKeys(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	white, tone, buzz := make([]float32, 160_000), make([]float32, 32000), make([]float32, 32000)
	synth.AddWhite(white, 0.1, random)
	for i := range tone {
		tone[i], buzz[i] = float32(math.Sin(float64(i)/3)), float32(i%320)/320
	}
	for name, samples := range map[string][]float32{
		"nothing": nil, "a moment": white[:100], "silence": make([]float32, 16000), "white noise": white,
		"pink noise": synth.Pink(160_000, 16000, random), "a tone": tone, "the mains' buzz": buzz,
	} {
		take := typed{sound: audio.Signal{Rate: 16000, Samples: samples}}
		_, err := Phrase(take.sound, 11)
		if found := take.find(); found != nil || !errors.Is(err, ErrNoPresses) {
			t.Errorf("%s: %d presses, and as a phrase %v", name, len(found), err)
		}
	}
}

func TestLogOrder(t *testing.T) {
	for columns, want := range map[string][]int{
		"DD.Shift.r.a DD.t.Shift.r H.a H.Shift.r H.t UD.Shift.r.a UD.t.Shift.r": {4, 1, 6, 3, 0, 5, 2},
		"H.a":                   {0},
		"H.a H.b DD.a.b":        nil,
		"H.a DD.a.a UD.a.a age": nil,
		"age":                   nil,
	} {
		if got := LogOrder(strings.Fields(columns)); !slices.Equal(got, want) {
			t.Errorf("%s: %v, want %v", columns, got, want)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	all := typed{sound: audio.Signal{Rate: 44100}}
	for _, keyboard := range keyboards {
		for _, recording := range recordings(b, keyboard) {
			all.sound.Samples = append(all.sound.Samples, recording.sound.Samples...)
		}
	}
	for b.Loop() {
		all.find()
	}
	b.ReportMetric(all.sound.Duration().Seconds()*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}

func TestWrongCountsOnARealKeyboard(t *testing.T) {
	sounds, rows := clipsOf(recordings(t, "Main")), slice.Sample(rhythms(t, "3"), 50)
	keys := slice.Map(phraseKeys, func(name string) []clips { return sounds[name] })
	d, random := newDesk(keys, alteration{speed: assembledRate, noise: 34}), rand.New(rand.NewPCG(5, 6))
	refused := map[int]int{} // by the count that is asked for
	for _, row := range rows {
		sound := d.play(row, random).sound
		for _, count := range []int{10, 11, 12, 22} {
			if _, err := Phrase(sound, count); err != nil {
				refused[count]++
			}
		}
	}
	if refused[11] > 1 || refused[10] < 20 || refused[12] < 15 || refused[22] < len(rows) {
		t.Errorf("of %d takes of 11 presses, these are refused: %v", len(rows), refused)
	}
}

func TestSpeechIsNoPhrase(t *testing.T) {
	for words := range slices.Chunk(slice.Sample(must(filepath.Glob(dataPath(t, "fsdd", "*.wav"))), 30), 6) {
		speech := audio.Signal{Rate: 8000}
		for _, word := range words {
			speech.Samples = append(speech.Samples, must(audio.Read(word, nil)).Channels[0]...)
		}
		if _, err := Phrase(speech, 11); err == nil {
			t.Errorf("%s and the words after it pass as 11 presses", words[0])
		}
	}
}
