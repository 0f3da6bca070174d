package response

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/audio"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/signal/dsp"
	"earmark/harness/internal/signal/synth"
)

var (
	rooms     = flag.Int("rooms", 10, "how many measurements TestRooms makes up")
	firstRoom = flag.Int("first-room", 0, "the seed of the first")
)

// measurement is a made-up recording of a probe through a loudspeaker in a room.
type measurement struct {
	name        string
	kind        string
	rate, gate  int
	probe, take []float32
	impulse     []float32
	sounding    span // where the probe first sounds in the take
	snr         float64
}

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

func madeUpProbe(r *rand.Rand, kind string, rate int) []float32 {
	n := int(pick(r, 0.5, 1, 2, 4) * float64(rate))
	low, high := pick(r, 3.0, 20, 50)/float64(rate), pick(r, 0.5, 20000/float64(rate))
	probe, phase, register := make([]float32, n), 0.0, 1
	for i := range probe {
		switch share := float64(i) / float64(n); kind {
		case "log":
			phase += low * math.Pow(high/low, share)
		case "linear":
			phase += low + (high-low)*share
		case "mls":
			register = register>>1 ^ register&1*0xB400
			phase = 0.25 + float64(register&1)/2
		}
		probe[i] = float32(math.Sin(2 * math.Pi * phase))
	}
	switch kind {
	case "mls":
		return probe[:min(n, 1<<16-1)]
	case "white":
		probe = synth.White(n, r)
	case "pink":
		probe = synth.Pink(n, rate, r)
	}
	audio.SetLevel(probe, 0.5)
	if r.IntN(2) == 0 {
		return faded(probe, probe)
	}
	return probe
}

// madeUpRoom has a direct sound, a reflection that may be stronger, and a tail whose treble dies first.
func madeUpRoom(r *rand.Rand, rate int, decay, tail float64) []float32 {
	impulse := synth.White(int((decay+0.05)*float64(rate)), r)
	var dull float32
	for i, value := range impulse {
		share := float64(i) / float64(rate) / decay
		dull += (value - dull) * float32(1/(1+4*share))
		impulse[i] = dull * float32(synth.Gain(-60*share))
	}
	clear(impulse[:rate/200])
	audio.SetLevel(impulse, synth.Gain(tail)/math.Sqrt(float64(len(impulse))))
	impulse[rate/300]++
	impulse[rate/300+rate/1000*(1+r.IntN(25))] += pick[float32](r, 0, 0.3, -0.6, 1.6)
	// The loudspeaker lacks bass and treble, and may be wired either way.
	sign, bass := pick[float32](r, 1, -1), float32(1-2*math.Pi*pick(r, 40.0, 150)/float64(rate))
	speaker := []float32{sign, -2 * sign, sign, -2 * bass, bass * bass, 1, 0, 0, -pick[float32](r, 0, 0.5), 0}
	f32.BiquadCascade(impulse, impulse, speaker, make([]float32, 8))
	return impulse
}

func madeUpMeasurement(seed int) measurement {
	r := random(uint64(seed))
	m := measurement{rate: pick(r, 44100, 48000, 48000, 96000), snr: pick(r, 70.0, 40, 20, 0, -10)}
	m.kind, m.gate = pick(r, "log", "log", "linear", "mls", "white", "pink"), m.rate/100
	fileRate := pick(r, m.rate, m.rate, 44100)
	sound := audio.Resample(audio.Signal{Rate: fileRate, Samples: madeUpProbe(r, m.kind, fileRate)}, m.rate).Samples
	padding := pick(r, 0, 0, m.rate/2)
	m.probe = slices.Concat(silence(padding), sound, silence(padding))

	lead, plays, pause := r.IntN(3*m.rate), pick(r, 1, 1, 2, 3), pick(r, 0, m.rate*2/3)
	played := slices.Repeat(slices.Concat(m.probe, silence(pause)), plays)
	played = slices.Concat(silence(lead), played, silence(m.rate))
	distortion := pick[float32](r, 0, 0.03)
	for i, x := range played {
		played[i] += distortion * (x*x - x*x*x)
	}
	decay, tail, drift := pick(r, 0.05, 0.3, 0.8, 2), pick(r, -30.0, -5, 0, 8), pick(r, 0, 0, 20e-6, -80e-6)
	m.impulse = madeUpRoom(r, m.rate, decay, tail)
	played = slices.Concat(silence(len(m.impulse)-1), played)
	heard := dsp.NewConvolver(new(dsp.Memory), played, len(m.impulse)).Apply(m.impulse)
	m.take = dsp.Stretch(func(from, n int) []float32 { return dsp.Repeat(heard, from, n) }, 0, 1+drift, len(heard))
	m.sounding = span{lead + padding, lead + padding + len(sound)}
	synth.AddWhite(m.take, audio.Level(m.take[m.sounding.from:m.sounding.to])*synth.Gain(-m.snr), r)
	m.name = fmt.Sprintf("%d: %s of %d samples at %d Hz, %d times %d apart, decay %v s at %v dB, drift %v, snr %v",
		seed, m.kind, len(sound), m.rate, plays, pause, decay, tail, drift, m.snr)
	return m
}

// distance is the root mean square in dB between the bands and those of the true response within the gate.
func (m measurement) distance(r *Response) float64 {
	peak, _ := peakOf(m.impulse)
	gated := m.impulse[peak-m.gate/5:][:m.gate]
	var filters []kernel.Filter
	var differences []float64
	for hertz := 200.0; hertz < 14000; hertz *= 1.3 {
		first, width := int(hertz*float64(r.frame()))/m.rate, int(0.3*hertz*float64(r.frame()))/m.rate
		var sum float64
		for k := first; k < first+width; k++ {
			var value complex128
			for n, tap := range gated {
				value += cmplx.Rect(float64(tap), -2*math.Pi*float64(k*n)/float64(r.frame()))
			}
			sum += square(cmplx.Abs(value))
		}
		filters = append(filters, kernel.Filter{First: first, Weights: slices.Repeat([]float32{1}, width)})
		differences = append(differences, 10*math.Log10(sum/float64(width)))
	}
	gains, _ := r.Bands(filters)
	for i, gain := range gains {
		differences[i] -= float64(gain)
	}
	return stat.PopStdDev(differences, nil)
}

// With -v, this counts both kinds of mistake: good takes refused, and slips missed.
func TestRooms(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	var quiet, near, refused int
	slips, caught := map[string]int{}, map[string]int{}
	for seed := *firstRoom; seed < *firstRoom+*rooms; seed++ {
		m := madeUpMeasurement(seed)
		estimator := New(m.probe, m.gate)
		r, err := estimator.Estimate(m.take)
		if err != nil {
			refused++
			t.Errorf("%s: %v", m.name, err)
			continue
		}
		if m.snr >= 20 {
			quiet++
			if distance := m.distance(r); distance <= 1 {
				near++
			} else {
				t.Errorf("%s: off by %.2f dB", m.name, distance)
			}
		}

		// The take ends after one playing, so that no sound one is left.
		random := random(uint64(seed))
		at := m.sounding.from + int((0.1+0.8*random.Float64())*float64(m.sounding.length()))
		count := pick(random, 256, 480, 1024, 4096)
		rest := pick(random, m.take[at+count:m.sounding.to], slices.Concat(silence(count), m.take[at:m.sounding.to]))
		slips[m.kind]++
		if _, err := estimator.Estimate(slices.Concat(m.take[:at], rest)); errors.Is(err, ErrLostSamples) {
			caught[m.kind]++
		}
	}
	// In a sweep, a slip is often like a room.
	noises := func(counts map[string]int) int { return counts["white"] + counts["pink"] + counts["mls"] }
	if 4*noises(caught) < 3*noises(slips) {
		t.Errorf("only %d of %d slips in noise were caught", noises(caught), noises(slips))
	}
	t.Logf("%d refused; %d of %d within 1 dB; slips caught %v of %v", refused, near, quiet, caught, slips)
}
