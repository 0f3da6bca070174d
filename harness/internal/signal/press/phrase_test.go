package press

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/testenv"
	"earmark/harness/internal/signal/synth"
)

// What follows assembles typing from recorded sounds, as scripts/typing_sounds.py does.
const assembledRate, clipLead, clipLength = 16000, 480, 1440

// desk is a real keyboard in its room.
type desk struct {
	keys  [][][roles][]float32 // for each place in the phrase, the sounds of some strokes
	noise float64              // its standard deviation
}

func newDesk(t testing.TB, folder string) (d desk) {
	all := recordings(t, folder, 0)
	var rooms []float32
	for name := range strings.FieldsSeq("dot t i e 5 r o a n l space") {
		take := all[slices.IndexFunc(all, func(take typed) bool { return take.name == name })]
		samples := audio.Resample(take.sound, assembledRate).Samples
		highPass(samples)
		var strokes [][roles][]float32
		for _, seconds := range take.presses {
			if logged := int(seconds * assembledRate); logged+assembledRate/2 < len(samples) {
				press := loudest(samples, logged-800, logged+1280)
				release := loudest(samples, press+1920, press+5600)
				strokes = append(strokes, [roles][]float32{clip(samples, press), clip(samples, release)})
			}
		}
		levels := slice.Map(slices.Collect(slices.Chunk(samples, 800)), f32.StdDev)
		slices.Sort(levels)
		d.keys, rooms = append(d.keys, strokes), append(rooms, levels[len(levels)/5])
	}
	d.noise = float64(slice.Median(rooms))
	return d
}

// highPass is a Butterworth filter of order 4, at 200 Hz.
func highPass(samples []float32) {
	sin, cos := math.Sincos(2 * math.Pi * 200 / assembledRate)
	for _, q := range []float64{0.5412, 1.3066} {
		var x1, x2, y1, y2 float64
		for i, sample := range samples {
			x, alpha := float64(sample), sin/(2*q)
			y := ((1+cos)/2*(x-2*x1+x2) + 2*cos*y1 - (1-alpha)*y2) / (1 + alpha)
			samples[i], x1, x2, y1, y2 = float32(y), x, x1, y, y1
		}
	}
}

func loudest(samples []float32, from, to int) (at int) {
	var most float32
	for i := from; i < to; i++ {
		if power := f32.EuclideanDistance(samples[i-16:i+16], samples[i-17:i+15]); power > most {
			most, at = power, i
		}
	}
	return at
}

func clip(samples []float32, at int) []float32 {
	const fade = 216
	sound := slices.Clone(samples[at-clipLead:][:clipLength])
	for i := range fade {
		gain := float32(0.5 - 0.5*math.Cos(math.Pi*float64(i)/fade))
		sound[i] *= gain
		sound[clipLength-1-i] *= gain
	}
	return sound
}

// play sets the desk's sounds at the times of a row of the CMU table, with a key fewer or more if change is -1 or 1.
// The presses that it returns are the phrase's; a missing one is NaN.
func (d desk) play(row string, change int, random *rand.Rand) (take typed) {
	cells := slice.Map(strings.Split(strings.TrimSpace(row), ",")[3:], func(cell string) float64 {
		return must(strconv.ParseFloat(cell, 64))
	})
	for i, at := 0, 0.3; i < len(cells); i += 3 {
		take.presses, take.releases = append(take.presses, at), append(take.releases, at+cells[i])
		at += cells[min(i+1, len(cells)-1)]
	}
	samples := make([]float32, int((slices.Max(take.releases)+0.5)*assembledRate))
	synth.AddWhite(samples, d.noise, random)
	strike := func(place int, press, hold float64) {
		sounds := d.keys[place][random.IntN(len(d.keys[place]))]
		f32.AddScaled(samples[int(press*assembledRate)-clipLead:], 1, sounds[asPress])
		f32.AddScaled(samples[int((press+hold)*assembledRate)-clipLead:], 1, sounds[asRelease])
	}
	switch change {
	case -1:
		take.presses[random.IntN(len(d.keys))] = math.NaN()
	case 1:
		after := random.IntN(len(d.keys) - 1)
		strike(random.IntN(len(d.keys)), (take.presses[after]+take.presses[after+1])/2, cells[3*after])
	}
	for place, press := range take.presses {
		if !math.IsNaN(press) {
			strike(place, press, cells[3*place])
		}
	}
	take.sound = audio.Signal{Rate: assembledRate, Samples: samples}
	return take
}

// isPlaced reports whether no press lies nearer to another key's time than to its own, give or take a touch.
func (t typed) isPlaced(strokes []Stroke) bool {
	for i, stroke := range strokes {
		if math.Abs(stroke.Press-t.presses[i]) > 0.04 { // which a missing one never is
			return false
		}
	}
	return true
}

func TestAMissingOrFurtherKeyIsRefusedOrShiftsNothing(t *testing.T) {
	const keys, tried = 11, 400
	rows := lines(testenv.PublicData(t, "cmu-keystroke", "DSL-StrongPasswordData.csv"))[1:]
	for _, folder := range []string{"key-presses/G213", "key-presses/Main", "keyboards/k3p"} {
		d, random := newDesk(t, folder), rand.New(rand.NewPCG(5, 6))
		var training []Notes
		for range tried / 2 {
			if _, notes, err := Phrase(d.play(rows[random.IntN(len(rows))], 0, random).sound, keys); err == nil {
				training = append(training, notes)
			}
		}
		learnt, refused, placed := Learn(training, keys), map[int]float64{}, map[int]float64{}
		for i := range 3 * tried {
			change := i%3 - 1
			take := d.play(rows[random.IntN(len(rows))], change, random)
			strokes, notes, err := Phrase(take.sound, keys)
			if err == nil {
				strokes, err = Revise(learnt, notes, keys)
			}
			if err != nil {
				refused[change] += 100.0 / tried
			} else if take.isPlaced(strokes) {
				placed[change] += 100.0 / tried
			}
		}
		fewer, more := refused[-1]+placed[-1], refused[1]+placed[1]
		t.Logf("| `%s` | %.1f | %.1f | %.1f | %.1f |", filepath.Base(folder), refused[0], placed[0], fewer, more)
		if refused[0] > 2 || fewer < 90 || more < 90 {
			t.Errorf("%s: by the change in keys, %v %% are refused and %v %% right", folder, refused, placed)
		}
	}
}

func phraseOf(take typed, count int) ([]Stroke, error) {
	_, notes, err := Phrase(take.sound, count)
	if err != nil {
		return nil, err
	}
	return Revise(nil, notes, count)
}

func TestAReleaseThatIsNotHeardShiftsNothing(t *testing.T) {
	releases := slices.Clone(phraseReleases)
	releases[3] = 0
	for i, stroke := range must(phraseOf(bursts(16000, phrasePresses, releases), len(releases))) {
		if stroke.Heard != (i != 3) || math.Abs(stroke.Release-phraseReleases[i]) > 0.015 {
			t.Errorf("key %d: %+v", i+1, stroke)
		}
	}
}

func TestAnotherNumberOfPressesIsNoticedWithoutOtherTakes(t *testing.T) {
	take := evenTyping(16000, 8, 0.25, 0.1)
	for _, count := range []int{2, 7, 9, 20} {
		if _, err := phraseOf(take, count); err == nil || err.Error() != "8 presses heard, not "+strconv.Itoa(count) {
			t.Errorf("as %d keys: %v", count, err)
		}
	}
}

func TestWhatWasLearntMustFitThePhrase(t *testing.T) {
	_, notes, _ := Phrase(evenTyping(16000, 8, 0.25, 0.1).sound, 8)
	learnt := Learn(slices.Repeat([]Notes{notes}, 10), 8)
	if strokes, err := Revise(learnt, notes, 8); len(strokes) != 8 {
		t.Error(err)
	}
	for _, damaged := range []Learnt{learnt[1:], slices.Repeat(Learnt{float32(math.NaN())}, len(learnt))} {
		if _, err := Revise(damaged, notes, 8); err == nil {
			t.Errorf("%.3v passes", damaged[:3])
		}
	}
}

func TestSpeechIsNoPhrase(t *testing.T) {
	for words := range slices.Chunk(slice.Sample(must(filepath.Glob(testenv.PublicData(t, "fsdd", "*.wav"))), 30), 6) {
		speech := typed{sound: audio.Signal{Rate: 8000}}
		for _, word := range words {
			speech.sound.Samples = append(speech.sound.Samples, must(audio.Read(word, nil)).Channels[0]...)
		}
		if _, err := phraseOf(speech, 11); err == nil {
			t.Errorf("%s and the words after it pass as 11 presses", words[0])
		}
	}
}
