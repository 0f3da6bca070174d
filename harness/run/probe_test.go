package run_test

import "testing"

// A quick trial in NumPy, which was given the delay, had an EER of 0.044 here.
func TestTheBestSystemForEarsWorksBelowTheNoise(t *testing.T) {
	found := shipped(t, "ears-noise", "ari-hpir", "system=best", "test_audio.noise.type=white",
		"test_audio.noise.snr=-10", "dataset.render.delay=100ms", "dataset.render.drift=100")
	if got := value(t, found.Points[0], "eer"); got > 0.04 {
		t.Errorf("the EER at -10 dB is %.4f", got)
	}
}
