package simulate_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/internal/data/simulate"
	"earmark/harness/internal/signal/response"
	"earmark/harness/setting"
)

func newRenderer(t testing.TB, settings string) *simulate.Renderer {
	t.Helper()
	rendering, err := setting.Read[simulate.Rendering](settings, setting.Source{Name: "test"})
	if err != nil {
		t.Fatal(err)
	}
	renderer, err := simulate.NewRenderer(*rendering, 1)
	if err != nil {
		t.Fatal(err)
	}
	return renderer
}

func render(t testing.TB, r *simulate.Renderer, identity string, channels ...[]float32) [][]float32 {
	t.Helper()
	take, err := r.Render(audio.Recording{Rate: 8000, Channels: channels}, identity)
	if err != nil {
		t.Fatal(err)
	}
	return take.Channels
}

// apart is how far the difference of two signals lies below the first, in dB.
func apart(a, b []float32) float64 {
	difference := slices.Clone(a)
	for i := range difference {
		difference[i] -= b[i]
	}
	return 20 * math.Log10(audio.Level(a)/audio.Level(difference))
}

func TestRenderingIsConvolutionPlusNoise(t *testing.T) {
	taps := make([]float32, 300)
	taps[0], taps[1], taps[299] = 1, -0.5, 0.25
	for _, probe := range []string{"white", "chirp", "jingle"} {
		for _, snr := range []float64{10, 80} {
			renderer := newRenderer(t, fmt.Sprintf("{probe: %s, snr: %v}", probe, snr))
			played := renderer.Probe(8000).Samples
			if peak := max(slices.Max(played), -slices.Min(played)); len(played) != 8000 || peak > 1 {
				t.Errorf("%s: %d samples that peak at %v", probe, len(played), peak)
			}
			var want []float32
			for i := 299; i < len(played); i++ {
				want = append(want, played[i]-0.5*played[i-1]+0.25*played[i-299])
			}
			got := render(t, renderer, "a", taps)[0][299:]
			var along, energy float64
			for i, x := range want {
				along, energy = along+float64(x*got[i]), energy+float64(x*x)
			}
			audio.SetLevel(want, along/energy*audio.Level(want))
			if measured := apart(want, got); math.Abs(measured-snr) > 0.5 {
				t.Errorf("%s: the SNR is %.1f dB, want %v", probe, measured, snr)
			}
		}
	}
}

func TestAResponsesDelayAndLevelAreLost(t *testing.T) {
	renderer := newRenderer(t, "{}")
	plain := render(t, renderer, "a", []float32{0.1, 1, -0.5}, []float32{1, 0.3})
	moved := render(t, renderer, "a", append(make([]float32, 1000), 0.003, 0.03, -0.015), []float32{0, 0, 7, 2.1})
	for c := range plain {
		if difference := apart(plain[c], moved[c]); difference < 100 {
			t.Errorf("channel %d differs at %.0f dB down", c+1, difference)
		}
	}
}

func TestDelayMovesTakesWithinTheProbe(t *testing.T) {
	renderer := newRenderer(t, "{length: 50ms, delay: 20ms, snr: 100}")
	played, shifts := renderer.Probe(8000).Samples, map[int]bool{}
	for _, identity := range []string{"a", "b", "c", "d"} {
		take := render(t, renderer, identity, []float32{1})[0]
		for shift := range 161 {
			if apart(take, played[shift:]) > 15 {
				shifts[shift] = true
			}
		}
	}
	if len(shifts) != 4 {
		t.Errorf("four takes start at %v", shifts)
	}
}

func TestAProbeFileIsLoopedAndDigested(t *testing.T) {
	path := filepath.Join(t.TempDir(), "probe.wav")
	playing := func(samples ...float32) *simulate.Renderer {
		if err := audio.WriteWAV(path, audio.Recording{Rate: 8000, Channels: [][]float32{samples}}, ""); err != nil {
			t.Fatal(err)
		}
		return newRenderer(t, fmt.Sprintf("{probe_file: '%s', length: 1ms}", path))
	}
	renderer := playing(0.5, 0, -0.25)
	if got := renderer.Probe(8000).Samples; !slices.Equal(got, []float32{0.5, 0, -0.25, 0.5, 0, -0.25, 0.5, 0}) {
		t.Errorf("the probe is %v", got)
	}
	if renderer.Digest() != playing(0.5, 0, -0.25).Digest() || renderer.Digest() == playing(0.5, 0, 0.25).Digest() {
		t.Error("the digest does not follow the file's sound")
	}
	if newRenderer(t, "{}").Digest() == newRenderer(t, "{snr: 39}").Digest() {
		t.Error("the digest does not follow the settings")
	}
}

func TestTheProbeMustAgreeWithItsFile(t *testing.T) {
	for settings, want := range map[string]string{
		"{probe: file}": "probe_file", "{probe: chirp, probe_file: a.wav}": "not both",
	} {
		if _, err := setting.Read[simulate.Rendering](
			settings,
			setting.Source{Name: "test"},
		); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one with %q", settings, err, want)
		}
	}
}

func TestOddResponses(t *testing.T) {
	renderer := newRenderer(t, "{}")
	if level := audio.Level(render(t, renderer, "a", make([]float32, 9))[0]); level != 0 {
		t.Errorf("a silent response gives a level of %v", level)
	}
	for _, n := range []int{0, 21 * 8000} {
		_, err := renderer.Render(audio.Recording{Rate: 8000, Channels: [][]float32{make([]float32, n)}}, "a")
		if err == nil || !strings.Contains(err.Error(), "impulse response") {
			t.Errorf("%d samples give the error %v", n, err)
		}
	}
}

func BenchmarkRender(b *testing.B) {
	renderer, taps := newRenderer(b, "length: 6s"), make([]float32, 3504) // as many samples as 1 s at 48 kHz
	taps[80] = 1
	for b.Loop() {
		render(b, renderer, "a", taps)
	}
}

func TestDriftDiffersBetweenTakesAndStaysInBounds(t *testing.T) {
	renderer := newRenderer(t, "{length: 5s, snr: 60, drift: 500}")
	estimator := response.New(renderer.Probe(8000).Samples, 32)
	var drifts []float64
	for take := range 12 {
		found, err := estimator.Estimate(render(t, renderer, fmt.Sprint(take), []float32{1, 0.5})[0])
		if err != nil {
			t.Fatal(err)
		}
		drifts = append(drifts, found.Drift*1e6)
	}
	if least, most := slices.Min(drifts), slices.Max(drifts); least < -505 || least > -200 || most < 200 || most > 505 {
		t.Errorf("drifts of %.0f ppm", drifts)
	}
}
