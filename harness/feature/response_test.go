package feature_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/data/simulate"
	"earmark/harness/internal/signal/dsp"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/setting"
)

// knownFilter is butter(1, 200, "high"), cheby1(4, 3, 12000) and iirnotch(5000, 3) of scipy.signal 1.18, at 48 kHz.
var knownFilter = []float32{
	0.987078435, -0.987078435, 0, -0.974156871, 0,
	0.037599086, 0.075198172, 0.037599086, -1.000510785, 0.488260097,
	1, 2, 1, -0.093481173, 0.835691587,
	0.901292426, -1.430086713, 0.901292426, -1.430086713, 0.802584852,
}

// knownGains are the means of its sosfreqz, squared, under 40 mel triangles from 0 to 20 kHz, in dB.
var knownGains = []float32{
	-13.095, -8.429, -6.093, -4.862, -4.175, -3.765, -3.508, -3.334, -3.206, -3.107,
	-3.023, -2.944, -2.867, -2.786, -2.699, -2.603, -2.497, -2.383, -2.269, -2.169,
	-2.129, -2.256, -2.863, -4.942, -11.344, -8.728, -3.550, -1.979, -1.786, -2.187,
	-2.768, -3.142, -2.738, -1.087, -2.452, -10.695, -20.350, -29.065, -37.884, -47.721,
}

func builtInProbe(kind string) audio.Signal {
	rendering := must(setting.Read[simulate.Rendering]("probe: "+kind, setting.Source{}))
	return must(simulate.NewRenderer(*rendering, 1)).Probe(48000)
}

func prepareResponse(settings string, probe audio.Signal) (feature.Analyser, error) {
	preset := must(setting.Read[feature.Response](settings, setting.Source{}))
	return preset.Prepare(feature.Conditions{Rate: 48000, Probe: probe})
}

func TestResponseMatchesSciPy(t *testing.T) {
	for _, kind := range []string{"white", "chirp"} {
		probe := builtInProbe(kind)
		heard := slices.Concat(make([]float32, 9000), probe.Samples, make([]float32, 9000))
		f32.BiquadCascade(heard, heard, knownFilter, make([]float32, 16))
		for _, drift := range []float64{0, 100e-6} {
			play := func(from, n int) []float32 { return dsp.Repeat(heard, from, n) }
			take := dsp.Stretch(play, 0.3, 1+drift, len(heard))
			got := must(must(prepareResponse("{}", probe))(take))
			f32.Sub(got.Data, got.Data, knownGains)
			f32.AddScalar(got.Data, got.Data, -got.Data[20]) // the level is arbitrary
			for band, difference := range got.Data {
				// The chirp starts at 100 Hz, in the middle of the first band.
				if math.Abs(float64(difference)) > 0.1 && (kind != "chirp" || band > 1) {
					t.Errorf("%s, drift %v: band %d is off by %.3f dB", kind, drift, band+1, difference)
				}
			}
		}
	}
}

func TestResponseFindsItsOwnProbeInLoudNoiseAndNoOther(t *testing.T) {
	kinds := []string{"white", "chirp", "jingle"}
	for _, expected := range kinds {
		analyse := must(prepareResponse("{}", builtInProbe(expected)))
		for _, played := range kinds {
			for _, snr := range []float64{60, -10} {
				take := builtInProbe(played).Samples
				synth.AddWhite(take, audio.Level(take)*synth.Gain(-snr), rand.New(rand.NewPCG(1, 2)))
				_, err := analyse(take)
				if errors.Is(err, feature.ProbeNotFound) == (played == expected) {
					t.Errorf("looking for %s in %s at %v dB: %v", expected, played, snr, err)
				}
			}
		}
	}
}

func TestResponseRefusesWhatCannotWork(t *testing.T) {
	if _, err := prepareResponse("{}", audio.Signal{}); err == nil || !strings.Contains(err.Error(), "dataset.probe") {
		t.Errorf("without a probe: %v", err)
	}
	for settings, want := range map[string]string{
		"{filters: 900}": "too narrow", "{low: 21000}": "is not below", "{high: 30000}": "is above",
	} {
		_, err := prepareResponse(settings, builtInProbe("white"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", settings, err)
		}
	}
}
