package validity_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/testenv"
	"earmark/harness/internal/data/simulate"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/internal/validity/leak"
	"earmark/harness/internal/validity/quality"
)

// take is a recording in memory. A set of them is in the order of a dataset.
type take struct {
	user, session, name string
	trains              bool
	audio.Signal
}

func (k take) with(samples []float32) take {
	k.Samples = samples
	return k
}

func (k take) random(use string) *rand.Rand { return parallel.Random(1, use, k.name) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// read returns the first channel of each public file that matches a pattern.
func read(t *testing.T, pattern string) (set []take) {
	t.Helper()
	if testing.Short() {
		t.Skip("it reads the public datasets")
	}
	paths, err := filepath.Glob(testenv.PublicData(t, pattern))
	if len(paths) == 0 {
		t.Fatalf("no %s: %v", pattern, err)
	}
	for i, path := range paths {
		recording, err := audio.Read(path, nil)
		must(t, err)
		folder := filepath.Base(filepath.Dir(path))
		set = append(set, take{
			user: folder, session: strconv.Itoa(i), name: folder + "/" + filepath.Base(path), trains: i%2 == 0,
			Signal: audio.Signal{Rate: recording.Rate, Samples: recording.Channels[0]},
		})
	}
	return set
}

// digits has the digit as its session, and trains on 0 to 4.
func digits(t *testing.T) []take {
	set := read(t, "fsdd/*.wav")
	for i := range set {
		parts := strings.Split(filepath.Base(set[i].name), "_")
		set[i].session, set[i].user, set[i].trains = parts[0], parts[1], parts[0] < "5"
	}
	slices.SortStableFunc(set, func(a, b take) int { return strings.Compare(a.user, b.user) })
	return set
}

// keyboards has each keyboard as a user.
func keyboards(t *testing.T) []take {
	return slices.Concat(read(t, "key-presses/*/*.flac"), read(t, "keyboards/*/*.flac"))
}

func atRate(set []take, rate int) []take {
	return slice.Map(set, func(k take) take {
		k.Signal = audio.Resample(k.Signal, rate)
		return k
	})
}

// responses are those of the left ears. The first of each five fittings trains.
func responses(t *testing.T) []take {
	set := read(t, "ari-hpir/*/*.wav")
	for i := range set {
		set[i].trains = i%5 == 0
	}
	return set
}

// played returns a probe as each response passes it on, without noise.
func played(t *testing.T, responses []take, probe string) []take {
	rendering := simulate.Rendering{Probe: probe, Length: 500 * time.Millisecond, SNR: 200}
	renderer, err := simulate.NewRenderer(rendering, 1)
	must(t, err)
	return slice.Map(responses, func(k take) take {
		heard, err := renderer.Render(audio.Recording{Rate: k.Rate, Channels: [][]float32{k.Samples}}, k.name)
		must(t, err)
		return k.with(heard.Channels[0])
	})
}

// stored rounds samples to 16 bits, in place.
func stored(samples []float32) []float32 {
	for i, sample := range samples {
		samples[i] = float32(math.RoundToEven(float64(sample)*32768) / 32768)
	}
	return samples
}

// noisy gives each take noise of its own, also in a pause of that many seconds before it.
func noisy(set []take, snr, pause float64) []take {
	return slice.Map(set, func(k take) take {
		samples := append(make([]float32, int(pause*float64(k.Rate))), k.Samples...)
		synth.AddWhite(samples, audio.Level(k.Samples)*synth.Gain(-snr), k.random("noise"))
		return k.with(samples)
	})
}

// padded puts about twice a take's length of zeros around it, except for the takes of the first user.
func padded(set []take) []take {
	return slice.Map(set, func(k take) take {
		if k.user == set[0].user {
			return k
		}
		n := min(len(k.Samples), 4*k.Rate)
		return k.with(slices.Concat(make([]float32, k.random("pad").IntN(n)), k.Samples, make([]float32, 3*n/2)))
	})
}

// trimmed cuts what is 20 dB under the peak from both ends of the first user's takes, as an editor would.
func trimmed(set []take) []take {
	return slice.Map(set, func(k take) take {
		if k.user != set[0].user {
			return k
		}
		first, last, least := 0, len(k.Samples)-1, slices.Max(k.Samples)/10
		for k.Samples[first] < least {
			first++
		}
		for k.Samples[last] < least {
			last--
		}
		return k.with(k.Samples[first : last+1])
	})
}

// quieter lowers the takes of the first user, and of every tenth, by 20 dB.
func quieter(set []take) (lowered []take) {
	for i, own := range slice.GroupBy(set, func(k take) string { return k.user }) {
		for _, k := range own {
			if i%10 == 0 {
				k.Samples = atLevel(k.Samples, audio.Level(k.Samples)/10)
			}
			lowered = append(lowered, k)
		}
	}
	return lowered
}

func measured(set []take) (training, all []quality.Take) {
	for _, k := range set {
		facts := quality.Measure(audio.Settings{}.Centre(k.Signal))
		all = append(all, quality.Take{User: k.user, Session: k.session, Place: k.name, Facts: &facts})
		if k.trains {
			training = append(training, all[len(all)-1])
		}
	}
	return training, all
}

func twinsOf(set []take) []leak.Twins {
	takes := slice.Map(set, func(k take) dataset.Take {
		return dataset.Take{User: k.user, Session: k.session, Path: k.name}
	})
	return leak.Find(takes, slice.Map(set, func(k take) leak.Print {
		return leak.OfSound(audio.Recording{Rate: k.Rate, Channels: [][]float32{k.Samples}})
	}))
}

func generate(n, rate int, at func(second float64) float64) []float32 {
	samples := make([]float32, n)
	for i := range samples {
		samples[i] = float32(at(float64(i) / float64(rate)))
	}
	return samples
}

func atLevel(samples []float32, level float64) []float32 {
	samples = slices.Clone(samples)
	audio.SetLevel(samples, level)
	return samples
}

// tally counts the mistakes of one kind.
type tally struct{ wrong, all int }

func (c *tally) add(wrong bool) {
	c.all++
	if wrong {
		c.wrong++
	}
}

func (c tally) String() string { return fmt.Sprintf("%d of %d", c.wrong, c.all) }

func (c tally) atMost(t *testing.T, most int, what string) {
	t.Helper()
	if c.wrong > most {
		t.Errorf("%s: %v are mistakes, and at most %d may be", what, c, most)
	}
	t.Logf("%s: %v", what, c)
}
