//go:build browser

package record_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/signal/synth"
)

// awaitTyping presses Start where the page waits for that. It reports whether a take is due.
func (b browser) awaitTyping() bool {
	b.Helper()
	const state = `document.activeElement.id === "start" ? document.activeElement.textContent :
		document.activeElement.placeholder?.startsWith("Type now") ? "Type" : ""`
	now := b.await(state)
	for ; now == "Start"; now = b.await(state) {
		b.press("start")
	}
	return now == "Type"
}

func (b browser) awaitEndOfTyping() {
	b.Helper()
	b.await(`document.getElementById("typed").value ? "" : "over"`)
}

func TestBrowserLogsKeysOnlyDuringATake(t *testing.T) {
	b, lab := newBrowser(t, soundFile(t, impulse())), filepath.Join(t.TempDir(), "lab")
	_, clatter := typed(fields{}, 0, make([]string, 100)...)
	b.loop(clatter[3*rate/10:][:15*rate])
	b.open(serve(t, recording(lab, "{task: typing, phrase: ab, takes: 1}")...))
	b.admit()
	b.passCheck()
	b.awaitText("take")
	b.keys("private")
	for attempt := 0; attempt < attempts && b.awaitTyping(); attempt++ {
		b.keys(map[bool]string{true: "ba", false: "ab"}[attempt == 0])
		b.awaitEndOfTyping()
	}
	wantText(t, read(t, lab, "rejected.csv"), "mistyped")
	if log := read(t, lab, "keys.csv"); !regexp.MustCompile(`^.*\np01,1,1,a,.*\np01,1,1,b,.*\n$`).MatchString(log) {
		t.Errorf("the log is:\n%s", log)
	}
}

const (
	phrase = "password"
	round  = 2500 * time.Millisecond // in which a typist types it once
	rounds = 80                      // after which the sound repeats, which run refuses as a leak
)

// typist is the sound of a phrase that is typed again and again, and the times of its keys.
type typist struct {
	sound []float32
	moves [rounds][]time.Duration // each key's press and then its release, from the start of the sound
	began time.Time
}

func newTypist(n int) *typist {
	who := &typist{sound: make([]float32, audio.Samples(rounds*round, rate))}
	chance := random(100 + n)
	for r := range rounds {
		habit, at := random(n), time.Duration(r)*round+100*time.Millisecond
		for move := range 2 * len(phrase) {
			at += time.Duration(50+habit.IntN(50)+chance.IntN(12)) * time.Millisecond
			who.moves[r] = append(who.moves[r], at)
			loudness := []float64{0.2, 0.08}[move%2]
			for i := range rate / 100 {
				decay := loudness * math.Exp(-float64(i)/float64(40+15*n))
				who.sound[audio.Samples(at, rate)+i] = float32(decay * (2*chance.Float64() - 1))
			}
		}
	}
	synth.AddWhite(who.sound, 1e-4, chance)
	return who
}

// sitDown starts a typist's sound, and notes when it reaches the microphone.
func (b browser) sitDown(who *typist) (stop func()) {
	listener := b.command("parec", "--device=mic1", "--format=float32le", "--channels=1", "--latency-msec=10")
	heard, err := listener.StdoutPipe()
	must(b, err)
	must(b, listener.Start())
	defer func() { _, _ = listener.Process.Kill(), listener.Wait() }()
	block := make([]byte, 256)
	awaitBlock := func(silent bool) {
		for first := true; first || (len(bytes.Trim(block, "\x00")) == 0) != silent; first = false {
			_, err := io.ReadFull(heard, block)
			must(b, err)
		}
	}
	awaitBlock(true)
	stop = b.loop(who.sound)
	awaitBlock(false)
	who.began = time.Now()
	return stop
}

// typeAlong moves the keys with the next round of the sound. It returns how many ms late each event's time was.
func (b browser) typeAlong(who *typist) (late []float64) {
	b.await(`(window.times = [], "yes")`)
	next := int(time.Since(who.began)/round) + 1
	origin := who.began.Add(time.Duration(next/rounds) * rounds * round)
	moves := who.moves[next%rounds]
	for i, move := range moves {
		time.Sleep(time.Until(origin.Add(move)))
		must(b, b.key(rune(phrase[i/2]), i%2 == 0, origin.Add(move)))
	}
	must(b, json.Unmarshal([]byte(b.await(`JSON.stringify(window.times)`)), &late))
	for i := range late {
		late[i] -= float64(origin.Add(moves[i]).UnixMicro()) / 1000
	}
	return late
}

// clicks returns the ms at which a take's presses and releases begin.
func clicks(t *testing.T, path string) (times []float64) {
	recording, err := audio.Read(path, nil)
	must(t, err)
	for i, sample := range recording.Channels[0] {
		at := 1000 * float64(i) / float64(recording.Rate)
		if math.Abs(float64(sample)) > 0.01 && (times == nil || at > times[len(times)-1]+30) {
			times = append(times, at)
		}
	}
	return times
}

func TestBrowserKeepsKeysAndSoundOnOneClock(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes five minutes")
	}
	b, lab := newBrowser(t, soundFile(t, impulse()[256:])), filepath.Join(t.TempDir(), "lab")
	p := serve(t, "record", "keystroke", "--out", lab, "--set", "record.takes=3", "--set", "record.ask=null")
	b.open(p)
	b.await(`(onkeydown = onkeyup = (event) => {
		if (event.key.length === 1) window.times?.push(performance.timeOrigin + event.timeStamp);
	}, "yes")`)
	slowest, late := b.timeVerdicts(), map[string][]float64{}
	for n := range 4 {
		who := newTypist(n)
		stop := b.sitDown(who)
		b.admit()
		b.passCheck()
		for session := range 4 {
			for b.awaitTyping() {
				due := p.state().Overview.Participants[n]
				late[fmt.Sprintf("%s/%d/%d.wav", due.Code, due.Next.Session, due.Next.Take)] = b.typeAlong(who)
				b.awaitEndOfTyping()
			}
			b.press("start")
			if session < 3 {
				b.awaitText("Next session")
				b.tabTo("#next-session")
			}
		}
		b.press("finish")
		stop()
	}

	_, keys, err := source.ReadRecordedTable(lab, source.RecordedKeys)
	must(t, err)
	var errors []float64
	for take := range slices.Chunk(keys, len(phrase)) {
		name := fmt.Sprintf("%s/%s/%s.wav", take[0]["user"], take[0]["session"], take[0]["take"])
		heard := clicks(t, filepath.Join(lab, name))
		if len(heard) != 2*len(phrase) {
			t.Fatalf("%s has %d clicks", name, len(heard))
		}
		for i := range heard {
			logged, err := strconv.ParseFloat(take[i/2][[]string{"down_ms", "up_ms"}[i%2]], 64)
			must(t, err)
			heard[i] -= logged - late[name][i]
		}
		offset := slice.Median(slices.Clone(heard))
		errors = append(errors, max(slices.Max(heard)-offset, offset-slices.Min(heard)))
	}
	t.Logf("the keys of %d takes lie within %.2f ms of their sound; the slowest verdict took %.0f ms",
		len(errors), slices.Max(errors), slowest())
	if slices.Max(errors) > 2 {
		t.Errorf("the takes' greatest errors are %.2f", errors)
	}
	t.Log(earmark(t, 0, "inspect", lab))
	for _, name := range []string{"keystroke", "keystroke-fusion", "keystroke-by-ear"} {
		printed := earmark(t, 0, "run", name, "--data", lab, "--out", lab+"-"+name, "--no-cache")
		wantText(t, printed, "4 users, 4 sessions, 48 takes")
		t.Log(strings.TrimSpace(printed))
	}
}
