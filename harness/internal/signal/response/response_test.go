package response

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"earmark/harness/audio"
	_ "earmark/harness/internal/base/testenv"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/signal/dsp"
	"earmark/harness/internal/signal/synth"
)

const (
	rate = 16000
	gate = 160
	bins = 513
)

// path has peaks and dips of several dB.
var path = []float32{0.2, 1, -0.4, 0, 0.3, 0, 0, 0, -0.2, 0, 0, 0, 0, 0, 0, 0, 0, 0.1}

func random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func white(n int, seed uint64) []float32 { return synth.White(n, random(seed)) }

func sweep(n int) []float32 {
	samples := make([]float32, n)
	for i := range samples {
		samples[i] = float32(math.Sin(math.Pi / 2 * float64(i) * float64(i) / float64(n)))
	}
	return samples
}

func through(played []float32) []float32 {
	played = slices.Concat(silence(len(path)-1), played)
	return dsp.NewConvolver(new(dsp.Memory), played, len(path)).Apply(path)
}

func silence(n int) []float32 { return make([]float32, n) }

func noisy(take []float32, snr float64, seed uint64) []float32 {
	take = slices.Clone(take)
	synth.AddWhite(take, audio.Level(take)*synth.Gain(-snr), random(seed))
	return take
}

// filters are 14 flat bands of 500 Hz, from 250 Hz up.
func filters() (bands []kernel.Filter) {
	for i := range 14 {
		bands = append(bands, kernel.Filter{First: 16 + 32*i, Weights: slices.Repeat([]float32{1}, 32)})
	}
	return bands
}

// errorsOf returns the gains less those that the definition of the Fourier transform gives for the
// path. The level is set by the known gains' mean, as it is arbitrary.
func errorsOf(gains, variances []float32) []float64 {
	var differences, weights []float64
	for i, band := range filters() {
		sum := 0.0
		for k := range band.Weights {
			var value complex128
			for n, tap := range path {
				value += cmplx.Rect(float64(tap), -math.Pi*float64((band.First+k)*n)/(bins-1))
			}
			sum += square(cmplx.Abs(value))
		}
		differences = append(differences, float64(gains[i])-10*math.Log10(sum))
		weights = append(weights, 1/(float64(variances[i])+1e-3))
	}
	level := stat.Mean(differences, weights)
	for i := range differences {
		differences[i] -= level
	}
	return differences
}

func estimate(t rapid.TB, probe, take []float32) *Response {
	t.Helper()
	r, err := New(probe, gate).Estimate(take)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func wantPath(t rapid.TB, r *Response, tolerance float64) {
	t.Helper()
	for i, difference := range errorsOf(r.Bands(filters())) {
		if !(math.Abs(difference) <= tolerance) {
			t.Errorf("band %d is off by %.3f dB", i, difference)
		}
	}
}

func TestWaysOfPlaying(t *testing.T) {
	probe, short, long := white(rate, 1), white(rate/10, 2), white(12*rate, 3)
	clicked := through(probe)
	f32.AddScaled(clicked[5000:5080], 30, white(80, 4))
	dropout := through(probe)
	clear(dropout[6000:10000])
	for name, c := range map[string]struct{ probe, take []float32 }{
		"at once":            {probe, through(probe)},
		"late":               {probe, through(slices.Concat(silence(5*rate), probe, silence(rate)))},
		"before the take":    {probe, through(probe)[7001:]},
		"stopped early":      {probe, through(slices.Concat(probe[:rate/2], silence(rate/2)))},
		"twice, with a gap":  {probe, through(slices.Concat(probe, silence(3333), probe))},
		"in a loop":          {short, through(slices.Repeat(short, 20))[777:]},
		"a file of repeats":  {slices.Repeat(short, 10), through(slices.Repeat(short, 10))[2500:]},
		"short, in silence":  {short, through(slices.Concat(silence(rate), short, silence(rate)))},
		"part of a long one": {long, through(long)[9*rate : 10*rate]},
		"a sweep":            {sweep(rate), through(slices.Concat(silence(999), sweep(rate), silence(999)))},
		"a long sweep":       {sweep(10 * rate), through(sweep(10 * rate))},
		"with a click":       {probe, clicked},
		"with a dropout":     {probe, dropout},
	} {
		t.Run(name, func(t *testing.T) {
			wantPath(t, estimate(t, c.probe, c.take), 0.1)
			wantPath(t, estimate(t, c.probe, noisy(c.take, 50, 5)), 0.1)
		})
	}
}

func TestDelayDriftAndLevelDoNotShow(t *testing.T) {
	probe := white(rate, 1)
	heard := slices.Concat(silence(rate), through(probe), silence(rate))
	play := func(from, count int) []float32 { return dsp.Repeat(heard, from, count) }
	want, _ := estimate(t, probe, dsp.Stretch(play, rate, 1, rate)).Impulse()
	rapid.Check(t, func(t *rapid.T) {
		start, drift := rapid.Float64Range(rate/2, rate*3/2).Draw(t, "start"), rapid.IntRange(-900, 900).Draw(t, "ppm")
		take := dsp.Stretch(play, start, 1+float64(drift)/1e6, rate)
		f32.Scale(take, take, float32(synth.Gain(rapid.Float64Range(-80, 20).Draw(t, "gain"))))
		r := estimate(t, probe, take)
		wantPath(t, r, 0.1)
		if math.Abs(r.Drift*1e6-float64(drift)) > 15 {
			t.Errorf("a drift of %.1f ppm was found", r.Drift*1e6)
		}
		// The stretch loses the top of the band, which holds some of the difference.
		if got, _ := r.Impulse(); f32.DotProduct(got, want) < 0.97 {
			t.Errorf("the impulse responses correlate by only %.3f", f32.DotProduct(got, want))
		}
	})
}

func TestDriftOverALongTakeInNoise(t *testing.T) {
	probe := white(20*rate, 1)
	heard := through(probe)
	play := func(from, count int) []float32 { return dsp.Repeat(heard, from, count) }
	take := dsp.Stretch(play, 0, 1-300e-6, len(probe))
	r := estimate(t, probe, noisy(take, -10, 2))
	if math.Abs(r.Drift+300e-6) > 1e-6 {
		t.Errorf("a drift of %.1f ppm was found, want -300", r.Drift*1e6)
	}
	wantPath(t, r, 0.7)
}

func TestEveryRepeatCounts(t *testing.T) {
	probe := white(rate/10, 1)
	_, once := estimate(t, probe, noisy(through(probe), 10, 2)).Bands(filters())
	_, often := estimate(t, probe, noisy(through(slices.Repeat(probe, 40)), 10, 2)).Bands(filters())
	if ratio := f32.Sum(once) / f32.Sum(often); ratio < 30 || ratio > 55 {
		t.Errorf("40 repeats divide the variance by %.0f", ratio)
	}
}

// In units of their stated deviations, errors have a mean of 0 and a deviation of 1.
func TestUncertaintyIsHonest(t *testing.T) {
	for name, probe := range map[string][]float32{"noise": white(rate, 1), "sweep": sweep(rate)} {
		estimator, clean := New(probe, gate), through(probe)
		for _, snr := range []float64{20, -8} {
			var scores []float64
			for seed := range uint64(30) {
				r, err := estimator.Estimate(noisy(clean, snr, 100+seed))
				if err != nil {
					t.Fatalf("%s at %v dB: %v", name, snr, err)
				}
				gains, variances := r.Bands(filters())
				for i, difference := range errorsOf(gains, variances) {
					scores = append(scores, difference/math.Sqrt(float64(variances[i])))
				}
			}
			if mean, deviation := stat.MeanStdDev(scores, nil); math.Abs(mean) > 0.15 || math.Abs(deviation-1) > 0.2 {
				t.Errorf("%s at %v dB: mean %.2f, deviation %.2f", name, snr, mean, deviation)
			}
		}
	}
}

func TestEmptyBandsAreUnknown(t *testing.T) {
	probe := audio.Resample(audio.Signal{Rate: rate / 2, Samples: white(rate/2, 1)}, rate).Samples
	gains, variances := estimate(t, probe, noisy(through(probe), 30, 2)).Bands(filters())
	differences := errorsOf(gains, variances)
	for i, variance := range variances {
		if i < 6 && (variance > 0.01 || math.Abs(differences[i]) > 0.1) || i > 7 && variance < 25 {
			t.Errorf("band %d is off by %.2f dB, with a variance of %g", i, differences[i], variance)
		}
	}
}

func TestANarrowPathIsFound(t *testing.T) {
	probe := white(rate, 1)
	take := audio.Resample(audio.Resample(audio.Signal{Rate: rate, Samples: through(probe)}, rate/6), rate).Samples
	gains, variances := estimate(t, probe, noisy(take, 40, 2)).Bands(filters())
	if gains[0] < 0 || variances[0] > 0.01 || gains[7] > -40 {
		t.Errorf("gains %v with variances %v", gains, variances)
	}
}

func TestAnAbsentProbeIsNotFound(t *testing.T) {
	hum, knock := make([]float32, rate), silence(rate)
	for i := range hum {
		hum[i] = float32(math.Sin(float64(i)/8) + math.Sin(float64(i)/2))
	}
	knock[rate/2] = 1
	takes := map[string][]float32{
		"other noise": through(white(rate, 9)), "pink noise": synth.Pink(3*rate, rate, random(9)),
		"another sweep": through(sweep(rate / 2)), "hum": hum, "a knock": knock, "silence": silence(rate),
		"an offset": slices.Repeat([]float32{0.5}, rate), "a few samples": white(rate, 1)[:20], "nothing": nil,
	}
	for kind, probe := range map[string][]float32{"noise": white(rate, 1), "sweep": sweep(rate)} {
		estimator := New(probe, gate)
		for name, take := range takes {
			if _, err := estimator.Estimate(take); !errors.Is(err, ErrNotFound) {
				t.Errorf("a probe of %s in %s: %v", kind, name, err)
			}
		}
	}
}

func TestOddSoundsGiveFiniteValuesOrNone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sound := func(name string) []float32 {
			n := rapid.OneOf(rapid.IntRange(1, 300), rapid.IntRange(1, 6000)).Draw(t, name+" length")
			click, tone := silence(n), silence(n)
			click[n/2] = 1
			for i := range tone {
				tone[i] = float32(math.Cos(float64(i) / 3))
			}
			kinds := [][]float32{white(n, 1), sweep(n), click, tone, slices.Repeat([]float32{1}, n)}
			return kinds[rapid.IntRange(0, len(kinds)-1).Draw(t, name)]
		}
		probe := sound("probe")
		take := through(slices.Concat(silence(rapid.IntRange(0, 3000).Draw(t, "delay")), probe, sound("rest")))
		f32.Scale(take, take, float32(synth.Gain(rapid.Float64Range(-140, 100).Draw(t, "gain"))))
		estimator := New(probe, rapid.SampledFrom([]int{LeastGate, 100, gate}).Draw(t, "gate"))
		r, err := estimator.Estimate(take[rapid.IntRange(0, len(take)-1).Draw(t, "start"):])
		if err != nil {
			return
		}
		gains, gainVariances := r.Bands([]kernel.Filter{{Weights: []float32{1, 1}}, {First: 30, Weights: []float32{1}}})
		taps, tapVariances := r.Impulse()
		variances := slices.Concat(gainVariances, tapVariances)
		sum := float64(f32.Sum(slices.Concat(gains, taps, variances)))
		if math.IsNaN(sum) || math.IsInf(sum, 0) || f32.Min(variances) < 0 {
			t.Fatalf("gains %v with variances %v; the first tap is %v", gains, gainVariances, taps[0])
		}
	})
}

func TestImpulseHoldsThePathAndNoLateEcho(t *testing.T) {
	probe := white(rate, 1)
	take := through(probe)
	f32.AddScaled(take[3*gate:], 0.3, probe)
	taps, _ := estimate(t, probe, take).Impulse()
	if peak := f32.MaxIdx(taps); len(taps) != gate || peak != gate/5 {
		t.Fatalf("%d taps, with the peak at %d", len(taps), peak)
	}
	// The path has 1 of its energy of 1.34 in its second tap, and nearly all its envelope's weight lies there.
	if match := f32.DotProduct(taps[gate/5-1:], path) / float32(math.Sqrt(1.34)); match < 0.95 {
		t.Errorf("the taps correlate with the path by only %.3f", match)
	}
}

func TestToeplitzAgainstADenseInverse(t *testing.T) {
	const n = 23
	signal, row, b := white(200, 1), make([]float64, n), make([]float64, n)
	dense := mat.NewDense(n, n, nil)
	for i := range n {
		row[i], b[i] = float64(f32.DotProduct(signal, signal[i:])), float64(signal[i])
	}
	dense.Apply(func(i, j int, _ float64) float64 { return row[max(i-j, j-i)] }, dense)
	var want mat.VecDense
	if err := dense.Inverse(dense); err != nil {
		t.Fatal(err)
	}
	want.MulVec(dense, mat.NewVecDense(n, b))
	x, diagonals := solveToeplitz(row, b)
	for lag := range n {
		sum := mat.Trace(dense.Slice(0, n-lag, lag, n))
		if math.Abs(x[lag]-want.AtVec(lag)) > 1e-12 || math.Abs(diagonals[lag]-sum) > 1e-12 {
			t.Errorf("at %d: %g and %g, want %g and %g", lag, x[lag], diagonals[lag], want.AtVec(lag), sum)
		}
	}
}

func BenchmarkOneSecondAt48kHz(b *testing.B) {
	probe := white(48000, 1)
	estimator, take := New(probe, 480), noisy(through(probe), 0, 2)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := estimator.Estimate(take); err != nil {
			b.Fatal(err)
		}
	}
}
