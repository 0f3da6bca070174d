//go:build browser

package record_test

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/internal/signal/synth"
)

// impulse is the response of a path that changes nothing.
func impulse() []float32 { return append(append(make([]float32, 256), 1), make([]float32, 767)...) }

func soundFile(t *testing.T, samples []float32) string {
	path := filepath.Join(t.TempDir(), "sound.wav")
	writeSound(t, path, samples)
	return path
}

// hiss makes a noise at the first headset until it is stopped.
func (b browser) hiss(level float64) (stop func()) {
	noise := make([]float32, 20*rate)
	synth.AddWhite(noise, level, random(1))
	return b.loop(noise)
}

// replug moves the browser's input or output from one device's port to another, without the page's knowing.
func (b browser) replug(direction, from, to string) {
	b.Helper()
	ports := regexp.MustCompile(`(?mi)^(chromium|firefox).*:` + direction + `_\w+$`)
	for _, port := range ports.FindAllString(b.run("pw-link", "--"+direction), -1) {
		if direction == "input" {
			b.run("pw-link", "--disconnect", from, port)
			b.run("pw-link", to, port)
		} else {
			b.run("pw-link", "--disconnect", port, from)
			b.run("pw-link", port, to)
		}
	}
}

// stall halts the browser's process that records, as a busy computer does.
func (b browser) stall() {
	b.Helper()
	process := regexp.MustCompile(`process.id = "(\d+)"`).FindStringSubmatch(b.run("pactl", "list", "source-outputs"))
	b.run("sh", "-c", `sleep 0.8; kill -STOP $0; sleep 0.4; kill -CONT $0`, process[1])
}

// timeVerdicts has the page note how long after each take's end it said what it thought of it.
func (b browser) timeVerdicts() (slowest func() float64) {
	b.await(`(() => {
		const take = document.getElementById("take"), status = document.getElementById("take-status");
		let ended = 0;
		window.slowest = 0;
		new MutationObserver(() => ended = take.classList.contains("recording") ? ended : performance.now())
			.observe(take, { attributeFilter: ["class"] });
		new MutationObserver(() => {
			if (status.matches(".good, .bad")) window.slowest = Math.max(window.slowest, performance.now() - ended);
		}).observe(status, { attributeFilter: ["class"] });
		return "yes";
	})()`)
	return func() float64 {
		milliseconds, err := strconv.ParseFloat(b.await(`String(window.slowest)`), 64)
		must(b, err)
		return milliseconds
	}
}

func TestBrowserNamesEachFault(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a minute")
	}
	bluetooth := audio.Resample(audio.Resample(audio.Signal{Rate: rate, Samples: impulse()}, 16000), rate)
	b := newBrowser(t, soundFile(t, impulse()), soundFile(t, bluetooth.Samples))
	lab := filepath.Join(t.TempDir(), "lab")
	b.hiss(1e-5)
	b.open(serve(t, recording(lab, "{probe: {length: 2s}, takes: 100}")...))
	b.admit()
	b.passCheck()
	slowest := b.timeVerdicts()

	var hush func()
	pactl := func(args string) func() { return func() { b.run("pactl", strings.Fields(args)...) } }
	output := func(from, to string) { b.replug("output", from+":playback_MONO", to+":playback_MONO") }
	headset := func(from, to string) {
		output("speaker"+from, "speaker"+to)
		b.replug("input", "mic"+from+":capture_MONO", "mic"+to+":capture_MONO")
	}
	nothing := func() {}
	for _, fault := range []struct {
		name, want           string
		before, during, mend func()
	}{
		{"mute", "gave no sound", pactl("set-source-mute mic1 1"), nothing, pactl("set-source-mute mic1 0")},
		{"another output", "did not hear",
			func() { output("speaker1", "speaker2") }, nothing, func() { output("speaker2", "speaker1") }},
		{"noise", "against the noise", func() { hush = b.hiss(2e-3) }, nothing, func() { hush() }},
		{"gain", "too loud", pactl("set-source-volume mic1 1000%"), nothing, pactl("set-source-volume mic1 100%")},
		{"Bluetooth", "high sounds are missing", func() { headset("1", "2") }, nothing, func() { headset("2", "1") }},
		{"a stall", "was lost", nothing, b.stall, nothing},
	} {
		fault.before()
		b.press("start")
		b.awaitText("Recording")
		fault.during()
		if said := b.said("take-status"); !strings.Contains(said, fault.want) {
			t.Errorf("%s: %s", fault.name, said)
		}
		fault.mend()
		wantText(t, b.record("start", "take-status"), "is saved")
	}
	t.Logf("the slowest verdict came %.0f ms after its take", slowest())

	// A browser that will not turn its filters off.
	b.await(`(() => {
		const devices = navigator.mediaDevices, get = devices.getUserMedia.bind(devices);
		devices.getUserMedia = ({ audio }) => get({ audio: { ...audio, noiseSuppression: true } });
		return "yes";
	})()`)
	b.tabTo("#recheck")
	b.press("test")
	wantText(t, b.said("check-status"), "filters the microphone")
}

func TestBrowserAcceptsGoodTakes(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes four minutes")
	}
	files, _ := fittings(t, 1)
	b, lab := newBrowser(t, files[0]), filepath.Join(t.TempDir(), "lab")
	b.hiss(1e-4) // 30 dB below the probe
	b.open(serve(t, recording(lab, "{probe: {length: 500ms}, takes: 100}")...))
	b.admit()
	b.passCheck()
	slowest, rejected := b.timeVerdicts(), 0
	for range 100 {
		b.press("start")
		if said := b.said("take-status"); !strings.Contains(said, "is saved") {
			t.Log(said)
			rejected++
		}
	}
	if t.Logf("%d of 100 were rejected; the slowest verdict took %.0f ms", rejected, slowest()); rejected > 1 {
		t.Fail()
	}
}
