//go:build browser

// These tests drive the page in a browser, by keyboard, through virtual headsets. They need what
// scripts/virtual_headset.sh needs. They run one at a time, since a browser that starts makes another lose samples.
//
//	go test -tags browser -v -timeout 30m -run Browser ./harness/internal/record [-short] [-firefox]
package record_test

import (
	"bufio"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"earmark/harness/audio"
)

var inFirefox = flag.Bool("firefox", false, "drive firefox-esr in place of chromium")

const (
	patience = 90 * time.Second // with a page on a busy computer
	attempts = 20               // at a take there
)

// unlessShort chooses the size of a test.
func unlessShort(long, short int) int {
	if testing.Short() {
		return short
	}
	return long
}

// browser has headsets with given impulse responses.
type browser struct {
	*testing.T
	driver
	sound []string // the environment that leads to the headsets
}

func newBrowser(t *testing.T, responses ...string) browser {
	headsets := exec.Command("../../../scripts/virtual_headset.sh",
		append(responses, "--", "sh", "-c", `echo "$XDG_RUNTIME_DIR"; cat`)...)
	headsets.Env, headsets.Stderr = append(os.Environ(), "QUANTUM=4096"), os.Stderr
	input, err := headsets.StdinPipe()
	must(t, err)
	printed, err := headsets.StdoutPipe()
	must(t, err)
	must(t, headsets.Start())
	t.Cleanup(func() { _, _ = input.Close(), headsets.Wait() })
	dir, err := bufio.NewReader(printed).ReadString('\n')
	must(t, err)
	dir = strings.TrimSpace(dir)
	sound := []string{"XDG_RUNTIME_DIR=" + dir, "PULSE_SERVER=unix:" + dir + "/pulse/native"}
	if *inFirefox {
		return browser{t, newFirefox(t, sound), sound}
	}
	return browser{t, newChromium(t, sound), sound}
}

// command prepares a program that uses the headsets, and ends with the test.
func (b browser) command(name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(b.Context(), name, args...)
	command.Env = append(os.Environ(), b.sound...)
	return command
}

func (b browser) run(name string, args ...string) string {
	b.Helper()
	printed, err := b.command(name, args...).Output()
	must(b, err)
	return strings.TrimSpace(string(printed))
}

// loop plays a sound at the first headset, again and again until it is stopped.
func (b browser) loop(sound []float32) (stop func()) {
	player := b.command("pacat", "--device=speaker1", "--format=float32le", "--channels=1", "--rate=48000")
	input, err := player.StdinPipe()
	must(b, err)
	must(b, player.Start())
	go func() {
		for binary.Write(input, binary.LittleEndian, sound) == nil {
			continue
		}
	}()
	stop = func() { _, _ = player.Process.Kill(), player.Wait() }
	b.Cleanup(stop)
	return stop
}

func (b browser) open(p page) {
	b.Helper()
	must(b, b.navigate(p.address))
}

func (b browser) keys(text string) {
	b.Helper()
	for _, r := range text {
		must(b, b.key(r, true, time.Now()))
		must(b, b.key(r, false, time.Now()))
	}
}

// await returns the first text that an expression gives.
func (b browser) await(expression string) string {
	b.Helper()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(50 * time.Millisecond) {
		if text, _ := b.evaluate(expression); text != "" {
			return text
		}
	}
	shown, err := b.evaluate("document.body.innerText")
	b.Fatalf("waited in vain for %s (%v), on:\n%s", expression, err, shown)
	return ""
}

func (b browser) awaitText(text string) {
	b.Helper()
	b.await(fmt.Sprintf(`document.body.innerText.includes(%q) ? "yes" : ""`, text))
}

// press waits until the page has put the focus on a button, and presses Enter.
func (b browser) press(id string) {
	b.Helper()
	b.await(fmt.Sprintf(`document.activeElement.id === %q ? "yes" : ""`, id))
	b.keys(kb.Enter)
}

// tabTo presses Tab until the focus is on what a selector matches, and then Enter.
func (b browser) tabTo(selector string) {
	b.Helper()
	for range 100 {
		if b.await(fmt.Sprintf(`String(document.activeElement.matches(%q))`, selector)) == "true" {
			b.keys(kb.Enter)
			return
		}
		b.keys(kb.Tab)
	}
	b.Fatalf("the keyboard does not reach %s", selector)
}

// said waits for what a line of status says of a take.
func (b browser) said(status string) string {
	b.Helper()
	return b.await(fmt.Sprintf(`document.querySelector("#%s:is(.good, .bad, .answer)")?.textContent ?? ""`, status))
}

// record presses a button, and returns what the page then says. Like a participant, it tries again when asked
// to: a busy computer spoils takes in several ways.
func (b browser) record(button, status string) (said string) {
	b.Helper()
	for range attempts {
		b.press(button)
		said = b.said(status)
		if b.await(fmt.Sprintf(`document.getElementById(%q).className`, status)) != "status bad" {
			break
		}
		b.Log("again: ", said)
	}
	return said
}

func (b browser) admit() {
	b.Helper()
	b.press("new")
	b.keys(kb.Tab + " " + kb.Tab)
	b.press("agree")
}

// wear chooses the n-th headset on the screen of the sound check, and passes that.
func (b browser) wear(n int) {
	b.Helper()
	devices := `["mic", "speaker"]`
	if *inFirefox { // where only the system chooses the output
		devices = `["mic"]`
		b.run("pactl", "set-default-sink", fmt.Sprint("speaker", n))
	}
	b.await(fmt.Sprintf(`(() => {
		const options = %s.map((name) => [...document.querySelectorAll("#check:not([hidden]) option")]
			.find((option) => option.text === name + %d));
		if (options.every(Boolean)) {
			options.forEach((option) => option.selected = true);
			options[0].parentNode.dispatchEvent(new Event("change"));
		}
		return options.every(Boolean) ? "yes" : "";
	})()`, devices, n))
	b.passCheck()
}

func (b browser) passCheck() {
	b.Helper()
	if said := b.record("test", "check-status"); said != "The sound is good." {
		b.Fatal(said)
	}
	b.press("checked")
}

// fittings writes two impulse responses for each of n listeners: those of real ears, if they are at hand.
func fittings(t *testing.T, n int) (files []string, responses [][]float32) {
	folders, _ := filepath.Glob(filepath.Join(os.Getenv("EARMARK_DATA"), "ari-hpir", "nh*"))
	dir := t.TempDir()
	for i := range 2 * n {
		taps := ear(i / 2)
		taps[5] += 0.01 * float32(i%2)
		if folders != nil {
			real, _ := filepath.Glob(filepath.Join(folders[i/2], "*.wav"))
			recording, err := audio.Read(real[i%2], nil)
			must(t, err)
			taps = recording.Channels[0]
		}
		files, responses = append(files, filepath.Join(dir, fmt.Sprint(i, ".wav"))), append(responses, taps)
		writeSound(t, files[i], taps)
	}
	return files, responses
}

func writeSound(t *testing.T, path string, samples []float32) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, audio.WriteFloatWAV(path, audio.Recording{Rate: rate, Channels: [][]float32{samples}}, ""))
}

// apart is the root mean square of the difference between two takes' responses, in dB.
func apart(t *testing.T, probe string, takes ...string) float64 {
	var bands [][]string
	for _, take := range takes {
		lines := strings.Fields(earmark(t, 0, "features", take, "--preset", "response", "--probe", probe))
		bands = append(bands, strings.Split(lines[1], ","))
	}
	var sum float64
	for i := range bands[0] {
		first, _ := strconv.ParseFloat(bands[0][i], 64)
		second, err := strconv.ParseFloat(bands[1][i], 64)
		must(t, err)
		sum += (first - second) * (first - second)
	}
	return math.Sqrt(sum / float64(len(bands[0])))
}

func TestBrowserRecordsListenersAndNamesThem(t *testing.T) {
	listeners := unlessShort(10, 3)
	files, responses := fittings(t, listeners+1) // the last is a stranger
	b, home := newBrowser(t, files...), t.TempDir()
	lab, direct := filepath.Join(home, "lab"), filepath.Join(home, "direct")
	p := serve(t, recording(lab, "{probe: {length: 500ms}, takes: 1}")...)
	b.open(p)
	worst := 0.0
	for i := range 2 * listeners {
		if i%2 == 0 {
			b.admit()
		}
		b.wear(i + 1)
		wantText(t, b.record("start", "take-status"), "is saved")
		b.press("start")
		if i%2 == 0 {
			b.awaitText("Next session")
			b.tabTo("#next-session")
			b.awaitText("Session 2 of 2")
			b.tabTo("#recheck")
		} else {
			b.press("finish")
		}
		name := fmt.Sprintf("p%02d/%d/1.wav", i/2+1, i%2+1)
		writeSound(t, filepath.Join(direct, name), heard(p.probe(rate), responses[i], i))
		probe := filepath.Join(lab, "probe.wav")
		worst = max(worst, apart(t, probe, filepath.Join(lab, name), filepath.Join(direct, name)))
	}
	if t.Logf("the responses lie within %.3f dB rms of direct convolution", worst); worst > 0.2 {
		t.Fail()
	}

	var accuracies []string
	for _, data := range []string{lab, direct} {
		earmark(t, 0, "run", "skullconduct", "--data", data, "--out", data+"-results", "--no-cache")
		table := read(t, data+"-results", "metrics.csv")
		accuracies = append(accuracies, regexp.MustCompile(`(?m)^500ms,(?:.*,)?accuracy,[^,]*`).FindString(table))
	}
	if t.Log(accuracies); len(slices.Compact(accuracies)) != 1 || accuracies[0] == "" {
		t.Error("the accuracies differ")
	}

	model := filepath.Join(home, "lab.model")
	earmark(t, 0, "enroll", "skullconduct", "--data", lab, "--set", "audio.length=500ms", "--far", "10%",
		"--out", model, "--no-cache")
	b.open(serve(t, "identify", model, "--live"))
	for n := range listeners + 1 {
		want := fmt.Sprintf("This is p%02d", n+1)
		if n == listeners {
			want = "Not recognised"
		} else if n > 0 && testing.Short() {
			continue
		}
		b.wear(2*n + 1) // the enrolled fitting; at a low FAR, this method refuses many of the others
		wantText(t, b.record("start", "take-status"), want)
		b.tabTo("#recheck")
	}
}

func TestBrowserSaysWhatALossHasCost(t *testing.T) {
	files, _ := fittings(t, 1)
	b, lab := newBrowser(t, files[0]), filepath.Join(t.TempDir(), "lab")
	// A second way to the same ear, which can be unplugged. The system then goes on with the first.
	b.run("pactl", "load-module", "module-remap-sink", "master=speaker1",
		"sink_properties=device.description=speaker2")
	plug := b.run("pactl", "load-module", "module-remap-source", "master=mic1",
		"source_properties=device.description=mic2")
	p, kill := serveApart(t, ":", recording(lab, "{probe: {length: 3s}}")...)
	b.open(p)
	b.admit()
	b.wear(1)
	wantText(t, b.record("start", "take-status"), "Take 1 is saved")

	p.save(at("p01", 1, 2), heard(p.probe(rate), ear(1), 0)) // as a second tab does
	b.press("start")
	wantText(t, b.said("take-status"), "This take was not saved", "another tab")

	b.press("start")
	b.awaitText("Recording")
	b.tabTo("#halt")
	b.awaitText("Stopped.")

	b.press("start")
	b.awaitText("Recording")
	b.open(p)
	b.awaitText("reloaded during a take")
	b.awaitText("2 of 10")

	b.tabTo(`[aria-label="Continue p01"]`)
	b.wear(2)
	b.press("start")
	b.awaitText("Recording")
	b.run("pactl", "unload-module", plug)
	b.awaitText("unplugged or changed. The take in progress was not saved.")

	b.wear(1)
	b.press("start")
	b.awaitText("Recording")
	kill()
	b.awaitText("This take may be lost. earmark does not answer.")
	if takes, _ := filepath.Glob(filepath.Join(lab, "p01", "1", "*")); len(takes) != 2 {
		t.Errorf("the folder has %q", takes)
	}
}
