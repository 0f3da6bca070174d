package press

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/signal/synth"
)

var keyboards = []string{"G213", "Main"}

// typed is a sound whose presses are known. Its releases are nil where they were not logged.
type typed struct {
	name              string
	sound             audio.Signal
	presses, releases []float64
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func dataPath(t testing.TB, parts ...string) string {
	if os.Getenv("EARMARK_DATA") == "" {
		t.Skip("EARMARK_DATA is not set")
	}
	return filepath.Join(os.Getenv("EARMARK_DATA"), filepath.Join(parts...))
}

func lines(path string) []string {
	return strings.Split(strings.TrimSpace(string(must(os.ReadFile(path)))), "\n")
}

// recordings returns those of one real keyboard, each of ten presses of one key.
func recordings(t testing.TB, keyboard string) (all []typed) {
	for _, log := range must(filepath.Glob(dataPath(t, "key-presses", keyboard, "*.keys"))) {
		stem := strings.TrimSuffix(log, ".keys")
		recording := typed{name: filepath.Base(stem), sound: must(audio.Read(stem+".flac", nil)).Mono()}
		for _, line := range lines(log) {
			recording.presses = append(recording.presses, must(strconv.ParseFloat(strings.Fields(line)[0], 64)))
		}
		all = append(all, recording)
	}
	return all
}

// rhythms returns the CMU typists' rows of timings in those sessions.
func rhythms(t testing.TB, sessions ...string) (rows [][]float64) {
	for _, line := range lines(dataPath(t, "cmu-keystroke", "DSL-StrongPasswordData.csv")) {
		cells := strings.Split(strings.TrimSpace(line), ",")
		if slices.Contains(sessions, cells[1]) {
			var row []float64
			for _, cell := range cells[3:] {
				row = append(row, must(strconv.ParseFloat(cell, 64)))
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// What follows assembles typing from recorded sounds, much as scripts/typing_sounds.py does.
const (
	assembledRate       = 16000
	clipLead, clipAfter = 960, 1940 // samples around a sound's loudest moment
)

var phraseKeys = strings.Fields("dot t i e 5 r o a n l space")

// clips are the sounds of one press and its release.
type clips [roles][]float32

// clipsOf returns each key's strokes.
func clipsOf(recordings []typed) map[string][]clips {
	all := map[string][]clips{}
	for _, recording := range recordings {
		samples := highPass(audio.Resample(recording.sound, assembledRate).Samples)
		slopes := make([]float32, len(samples)-1)
		f32.Sub(slopes, samples[1:], samples)
		loudest := func(from, to int) (at int) {
			var most float32
			for i := from; i < to; i++ {
				if power := f32.SumOfSquares(slopes[i-16 : i+16]); power > most {
					most, at = power, i
				}
			}
			return at
		}
		for _, seconds := range recording.presses {
			if logged := int(seconds * assembledRate); logged+9000 < len(samples) {
				press := loudest(logged-800, logged+1280)
				release := loudest(press+1920, press+5600)
				all[recording.name] = append(all[recording.name],
					clips{samples[press-clipLead : press+clipAfter], samples[release-clipLead : release+clipAfter]})
			}
		}
	}
	return all
}

// highPass removes the room's rumble, under about 200 Hz.
func highPass(samples []float32) []float32 {
	samples = slices.Clone(samples)
	for range 3 {
		var low float32
		for i, sample := range samples {
			low += 0.05 * (sample - low)
			samples[i] -= low
		}
	}
	return samples
}

// desk is a keyboard in a room: a real one, or one that is altered to stand for others.
type desk struct {
	keys  [][]clips // for each place in the phrase
	lead  int
	noise float64 // its standard deviation
}

// alteration holds a desk's differences from the recorded sounds.
type alteration struct {
	whole   bool    // clips of 180 ms, not 90 ms
	speed   int     // the rate at which a clip is stored, though played at assembledRate
	release float64 // gain in dB
	dull    float32 // the feedback of a low-pass filter
	swapped bool    // presses sound as releases do, and releases as presses
	noise   float64 // dB under the median press
}

func newDesk(keys [][]clips, a alteration) desk {
	const fade = 216
	from, to := 480, 1920
	if a.whole {
		from, to = 0, clipLead+clipAfter
	}
	d := desk{lead: (clipLead - from) * a.speed / assembledRate}
	var levels []float64
	for _, strokes := range keys {
		strokes = slices.Clone(strokes)
		for i := range strokes {
			stroke := &strokes[i]
			if a.swapped {
				slices.Reverse(stroke[:])
			}
			for r, clip := range stroke {
				clip = slices.Clone(clip[from:to])
				for j := range fade {
					gain := float32(0.5 - 0.5*math.Cos(math.Pi*float64(j)/fade))
					clip[j] *= gain
					clip[len(clip)-1-j] *= gain
				}
				clip = audio.Resample(audio.Signal{Rate: assembledRate, Samples: clip}, a.speed).Samples
				f32.Scale(clip, clip, float32(synth.Gain(a.release*float64(r))))
				for j := 1; j < len(clip); j++ {
					clip[j] += a.dull * clip[j-1]
				}
				stroke[r] = clip
			}
			levels = append(levels, float64(f32.StdDev(stroke[asPress][d.lead-24:d.lead+24])))
		}
		d.keys = append(d.keys, strokes)
	}
	d.noise = slice.Median(levels) * synth.Gain(-a.noise)
	return d
}

// play sets the desk's sounds at the times of a row of timings: hold, gap and flight in turn.
func (d desk) play(row []float64, random *rand.Rand) typed {
	var take typed
	for i, at := 0, 0.2+0.2*random.Float64(); i < len(row); i += 3 {
		take.presses, take.releases = append(take.presses, at), append(take.releases, at+row[i])
		at += row[min(i+1, len(row)-1)]
	}
	samples := make([]float32, int((slices.Max(take.releases)+0.3)*assembledRate))
	synth.AddWhite(samples, d.noise, random)
	for i := range take.presses {
		strokes := d.keys[i%len(d.keys)]
		stroke := strokes[random.IntN(len(strokes))]
		for r, seconds := range []float64{take.presses[i], take.releases[i]} {
			f32.AddScaled(samples[int(seconds*assembledRate)-d.lead:], 1, stroke[r])
		}
	}
	take.sound = audio.Signal{Rate: assembledRate, Samples: samples}
	return take
}

func (t typed) read(from, to int) ([]float32, error) { return t.sound.Samples[from:to], nil }

func (t typed) impacts() []impact {
	return must(earFor(t.sound.Rate).impacts(len(t.sound.Samples), t.read))
}
