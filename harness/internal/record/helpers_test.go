package record_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"earmark/harness/cli"
	"earmark/harness/internal/signal/synth"
)

const rate = 48000

// TestMain lets a test start this program as earmark, so that it can be killed.
func TestMain(m *testing.M) {
	if os.Getenv("BE_EARMARK") != "" {
		cli.Main()
	}
	os.Exit(m.Run())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// earmark runs a command that must end with that status, and returns all that it printed.
func earmark(t *testing.T, status int, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	if got := cli.Run(t.Context(), args, &out, &out); got != status {
		t.Fatalf("earmark %q ended with %d, want %d:\n%s", args, got, status, &out)
	}
	return out.String()
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func read(t *testing.T, parts ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(parts...))
	must(t, err)
	return string(content)
}

// contents returns each file of a folder by its path.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = read(t, dir, name)
		}
		return err
	}))
	return files
}

// page makes the requests that the page makes.
type page struct {
	*testing.T
	address string
}

func pageAt(t *testing.T, printed io.Reader) page {
	t.Helper()
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatal("no address was printed: ", err)
	}
	go func() { _, _ = io.Copy(io.Discard, printed) }()
	return page{t, strings.TrimSpace(address)}
}

// serve runs a command that serves a page, until the test ends.
func serve(t *testing.T, args ...string) page {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		var stderr strings.Builder
		status <- cli.Run(ctx, args, stdout, &stderr)
		stdout.CloseWithError(fmt.Errorf("%s", &stderr))
	}()
	t.Cleanup(func() {
		stop()
		if got := <-status; got != 0 {
			t.Errorf("Ctrl-C ends earmark with status %d", got)
		}
	})
	return pageAt(t, printed)
}

// serveApart is serve in a process of its own, which a shell command prepares.
func serveApart(t *testing.T, prepare string, args ...string) (_ page, kill func()) {
	t.Helper()
	command := exec.Command("sh", append([]string{"-c", prepare + `; exec "$0" "$@"`, os.Args[0]}, args...)...)
	command.Env = append(os.Environ(), "BE_EARMARK=1")
	printed, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	kill = func() { _, _ = command.Process.Kill(), command.Wait() }
	t.Cleanup(kill)
	return pageAt(t, printed), kill
}

// recording gives the arguments that record a procedure in a folder.
func recording(dir, section string) []string {
	return []string{"record", "skullconduct", "--out", dir, "--set", "record=" + section}
}

type answer struct {
	Status      int
	Error, User string
	Setup       struct{ Consent string }
	Verdict     struct{ Reason, Advice string }
	Decision    struct{ User string }
	Overview    struct {
		Participants []struct {
			Code           string
			Done, Rejected int
			Next           *struct{ Session, Take int }
		}
	}
}

type fields map[string]any

func (p page) try(method, path string, body []byte) (a answer, err error) {
	request, err := http.NewRequest(method, p.address+path, bytes.NewReader(body))
	if err != nil {
		return a, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return a, err
	}
	defer func() { _ = response.Body.Close() }()
	a.Status = response.StatusCode
	if response.Header.Get("Content-Type") == "application/json" {
		err = json.NewDecoder(response.Body).Decode(&a)
	}
	return a, err
}

func upload(given fields, samples []float32) []byte {
	all := fields{"rate": rate, "channels": 1, "microphone": "Test", "volume": 0}
	maps.Copy(all, given)
	line, _ := json.Marshal(all)
	body, _ := binary.Append(append(line, '\n'), binary.LittleEndian, samples)
	return body
}

func (p page) post(path string, given fields, samples ...float32) answer {
	p.Helper()
	a, err := p.try("POST", path, upload(given, samples))
	must(p, err)
	return a
}

func (p page) state() answer {
	p.Helper()
	a, err := p.try("GET", "state", nil)
	must(p, err)
	return a
}

func (p page) admit(answers fields) string {
	p.Helper()
	a := p.post("participants", fields{"agreed": true, "answers": answers})
	if a.User == "" {
		p.Fatalf("nobody was admitted: %+v", a)
	}
	return a.User
}

func at(user string, session, take int) fields {
	return fields{"user": user, "session": session, "take": take}
}

func (f fields) with(name string, value any) fields {
	f[name] = value
	return f
}

// save sends a take that must be good.
func (p page) save(place fields, samples []float32) {
	p.Helper()
	if a := p.post("takes", place, samples...); a.Status != http.StatusOK || a.Verdict.Reason != "" {
		p.Fatalf("%v was not saved: %+v", place, a)
	}
}

func (p page) probe(rate int) []float32 {
	p.Helper()
	response, err := http.Get(fmt.Sprint(p.address, "probe?rate=", rate))
	must(p, err)
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	must(p, err)
	samples := make([]float32, len(data)/4)
	_, err = binary.Decode(data, binary.LittleEndian, samples)
	must(p, err)
	return samples
}

func random(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 25)) }

// ear is a short impulse response that is the n-th listener's own.
func ear(n int) []float32 {
	taps := synth.White(24, random(n))
	for i := range taps {
		taps[i] /= float32(4 + i)
	}
	return taps
}

// heard convolves the probe directly, between 0.3 s of quiet and 0.2 s. Its noise lies about 50 dB down.
func heard(probe, taps []float32, seed int) []float32 {
	const before, after = 3 * rate / 10, rate / 5
	sound := make([]float32, before+len(probe)+after)
	for delay, tap := range taps {
		for i, sample := range probe {
			sound[before+delay+i] += tap * sample
		}
	}
	synth.AddWhite(sound, 1e-4, random(seed))
	return sound
}

// typed returns the sound and the log of keys that are pressed 150 ms apart, and held for 70 ms.
func typed(place fields, seed int, names ...string) (fields, []float32) {
	sound, source := make([]float32, rate*(70+15*len(names))/100), random(seed)
	var keys []fields
	for i, name := range names {
		down := 300 + 150*i
		keys = append(keys, fields{"key": name, "down": down, "up": down + 70})
		synth.AddWhite(sound[down*rate/1000:][:rate/200], 0.1, source)
		synth.AddWhite(sound[(down+70)*rate/1000:][:rate/200], 0.03, source)
	}
	synth.AddWhite(sound, 3e-4, source)
	return place.with("keys", keys).with("text", strings.Join(names, "")), sound
}
