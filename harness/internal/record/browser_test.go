//go:build browser

// These tests drive the page in Chromium, by keyboard, through virtual headsets. They need what
// scripts/virtual_headset.sh needs:
//
//	go test -tags browser -run Browser ./harness/internal/record [-listeners 10]
package record_test

import (
	"bufio"
	"context"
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

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"earmark/harness/audio"
)

var listeners = flag.Int("listeners", 3, "how many listeners to record")

// browser is a Chromium whose headsets have given impulse responses.
type browser struct {
	*testing.T
	ctx   context.Context
	sound []string // the environment that leads to the headsets
}

func newBrowser(t *testing.T, responses ...string) browser {
	program, err := exec.LookPath("chromium")
	must(t, err)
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

	// The default options make a new profile, and drop the sandbox only for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Env(sound...), chromedp.Flag("mute-audio", false), chromedp.Flag("use-fake-ui-for-media-stream", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, quit := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return browser{t, ctx, sound}
}

// command prepares a program that uses the headsets, and ends with the test.
func (b browser) command(name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(b.Context(), name, args...)
	command.Env = append(os.Environ(), b.sound...)
	return command
}

func (b browser) pactl(args ...string) string {
	b.Helper()
	printed, err := b.command("pactl", args...).Output()
	must(b, err)
	return strings.TrimSpace(string(printed))
}

func (b browser) do(action chromedp.Action[chromedp.Void]) {
	b.Helper()
	must(b, chromedp.Do(b.ctx, action))
}

// await returns the first text that a script gives.
func (b browser) await(script string) string {
	b.Helper()
	for range 1500 {
		if text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](script)); text != "" {
			return text
		}
		time.Sleep(30 * time.Millisecond)
	}
	shown, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	b.Fatalf("waited in vain for %s, on:\n%s", script, shown)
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
	b.do(chromedp.KeyEvent(kb.Enter))
}

// record presses a button, again if a busy computer loses samples, and returns what the page then says.
func (b browser) record(button, status string) (said string) {
	b.Helper()
	for range 5 {
		b.press(button)
		said = b.await(fmt.Sprintf(`document.querySelector("#%s:is(.good, .bad, .answer)")?.textContent ?? ""`, status))
		if !strings.Contains(said, "was lost") {
			break
		}
		b.Log("again: ", said)
	}
	return said
}

func (b browser) admit() {
	b.Helper()
	b.press("new")
	b.do(chromedp.KeyEvent(kb.Tab + " " + kb.Tab))
	b.press("agree")
}

// wear chooses the n-th headset on the screen of the sound check, and passes that.
func (b browser) wear(n int) {
	b.Helper()
	b.await(fmt.Sprintf(`{
		const options = ["mic", "speaker"].map((name) => [...document.querySelectorAll("#check:not([hidden]) option")]
			.find((option) => option.text === name + %d));
		if (options.every(Boolean)) {
			options.forEach((option) => option.selected = true);
			options[0].parentNode.dispatchEvent(new Event("change"));
		}
		options.every(Boolean) ? "yes" : "";
	}`, n))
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
	t.Parallel()
	files, responses := fittings(t, *listeners+1) // the last is a stranger
	b, home := newBrowser(t, files...), t.TempDir()
	lab, direct := filepath.Join(home, "lab"), filepath.Join(home, "direct")
	p := serve(t, recording(lab, "{probe: {length: 500ms}, takes: 1}")...)
	b.do(chromedp.Navigate(p.address))
	worst := 0.0
	for i := range 2 * *listeners {
		if i%2 == 0 {
			b.admit()
		}
		b.wear(i + 1)
		wantText(t, b.record("start", "take-status"), "is saved")
		b.press("start")
		if i%2 == 0 {
			b.awaitText("Next session")
			b.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
			b.awaitText("Session 2 of 2")
			b.do(chromedp.KeyEvent(kb.Tab))
			b.press("recheck")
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
	b.do(chromedp.Navigate(serve(t, "identify", model, "--live").address))
	for n := range *listeners + 1 {
		want := fmt.Sprintf("This is p%02d", n+1)
		if n == *listeners {
			want = "Not recognised"
		} else if n > 0 && testing.Short() {
			continue
		}
		b.wear(2*n + 1) // the enrolled fitting; at a low FAR, this method refuses many of the others
		wantText(t, b.record("start", "take-status"), want)
		b.do(chromedp.KeyEvent(kb.Tab + kb.Tab))
		b.press("recheck")
	}
}

func TestBrowserSaysWhatALossHasCost(t *testing.T) {
	t.Parallel()
	files, _ := fittings(t, 1)
	b, lab := newBrowser(t, files[0]), filepath.Join(t.TempDir(), "lab")
	// A second way to the same ear, which can be unplugged. The system then goes on with the first.
	b.pactl("load-module", "module-remap-sink", "master=speaker1", "sink_properties=device.description=speaker2")
	plug := b.pactl("load-module", "module-remap-source", "master=mic1", "source_properties=device.description=mic2")
	p, kill := serveApart(t, ":", recording(lab, "{probe: {length: 1s}}")...)
	b.do(chromedp.Navigate(p.address))
	b.admit()
	b.wear(1)
	wantText(t, b.record("start", "take-status"), "Take 1 is saved")

	p.save(at("p01", 1, 2), heard(p.probe(rate), ear(1), 0)) // as a second tab does
	wantText(t, b.record("start", "take-status"), "This take was not saved", "another tab")

	b.press("start")
	b.awaitText("Recording")
	b.do(chromedp.Navigate(p.address))
	b.awaitText("reloaded during a take")
	b.awaitText("2 of 10")

	b.do(chromedp.Focus(chromedp.CSS(`[aria-label="Continue p01"]`)))
	b.do(chromedp.KeyEvent(kb.Enter))
	b.wear(2)
	b.press("start")
	b.awaitText("Recording")
	b.pactl("unload-module", plug)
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

func TestBrowserLogsKeysOnlyDuringATake(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	lab, air, clatter := filepath.Join(home, "lab"), filepath.Join(home, "air.wav"), filepath.Join(home, "clatter.wav")
	writeSound(t, air, append([]float32{1}, make([]float32, 63)...))
	_, sound := typed(fields{}, 0, make([]string, 800)...)
	writeSound(t, clatter, sound)
	b := newBrowser(t, air)
	must(t, b.command("paplay", clatter).Start())
	b.do(chromedp.Navigate(serve(t, recording(lab, "{task: typing, phrase: ab, takes: 1}")...).address))
	b.admit()
	wantText(t, b.record("test", "check-status"), "good")
	b.press("checked")
	b.awaitText("take")
	b.do(chromedp.KeyEvent("private"))
	// After a typing error, the next take begins by itself. After lost samples, it waits for Start.
	const state = `document.activeElement.id === "start" ? document.activeElement.textContent :
		document.activeElement.placeholder?.startsWith("Type now") ? "Type" : ""`
	for text, now := "ba", b.await(state); now != "Continue"; now = b.await(state) {
		if now == "Start" {
			b.press("start")
			continue
		}
		b.do(chromedp.KeyEvent(text))
		b.await(`document.getElementById("typed").value ? "" : "over"`)
		text = "ab"
	}
	wantText(t, read(t, lab, "rejected.csv"), "mistyped")
	if log := read(t, lab, "keys.csv"); !regexp.MustCompile(`^.*\np01,1,1,a,.*\np01,1,1,b,.*\n$`).MatchString(log) {
		t.Errorf("the log is:\n%s", log)
	}
}
