package record_test

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/internal/record"
)

const shortProbe = "{probe: {length: 200ms}, sessions: 2, takes: 2, ask: {age: number, hand: [left, right]}}"

// begun is a new study in which p01 has one take.
func begun(t *testing.T) (p page, dir string, probe []float32) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "lab")
	p = serve(t, recording(dir, shortProbe)...)
	probe = p.probe(rate)
	p.save(at(p.admit(fields{"age": "31", "hand": "left"}), 1, 1), heard(probe, ear(1), 0))
	return p, dir, probe
}

func TestAStudyLeadsToFiguresAndToAModel(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "lab")
	p := serve(t, recording(dir, shortProbe)...)
	probe := p.probe(rate)
	for n := range 5 {
		user := p.admit(fields{"hand": []string{"left", "right"}[n%2]})
		p.post("takes", at(user, 1, 1), make([]float32, rate)...)
		for take := range 4 {
			p.save(at(user, take/2+1, take%2+1), heard(probe, ear(n), 10*n+take))
		}
	}
	p.post("withdrawals", fields{"user": "p05"})

	out := filepath.Join(t.TempDir(), "results")
	printed := earmark(t, 0, "run", "skullconduct", "--data", dir, "--set", "audio.length=200ms", "--out", out,
		"--no-cache")
	wantText(t, printed, "4 users, 2 sessions, 16 takes; 4 more rejected while recording", "100.0")
	report := read(t, out, "report.html")
	wantText(t, report, "heard 0.2 s of white noise", "rejected 4 more (silence: 4)", "1 further participant withdrew")
	if strings.Contains(strings.ToLower(printed+report), "simulated") {
		t.Error("recordings are called simulated")
	}
	// This experiment names a public dataset, and renders it.
	wantText(t, earmark(t, 0, "run", "ears", "--data", dir, "--out", out+"2", "--no-cache"), "Data: lab; 4 users")

	model := filepath.Join(t.TempDir(), "lab.model")
	earmark(t, 0, "enroll", "skullconduct", "--data", dir, "--set", "audio.length=200ms", "--far", "10%",
		"--out", model, "--no-cache")
	live := serve(t, "identify", model, "--live")
	for n, want := range []string{"p01", "p02", "p03", "p04", "unknown"} {
		if a := live.post("takes", nil, heard(live.probe(rate), ear(n), 100+n)...); a.Decision.User != want {
			t.Errorf("want %s, got %+v", want, a)
		}
	}
	if a := live.post("takes", nil, make([]float32, rate)...); a.Verdict.Reason != "silence" || a.Decision.User != "" {
		t.Errorf("a muted microphone gives %+v", a)
	}
	if a := live.post("participants", fields{"agreed": true}); a.Status != http.StatusMethodNotAllowed {
		t.Errorf("a model's page admits participants: %+v", a)
	}
}

func TestATakeIsStoredWithoutLossAndForItsOwnerAlone(t *testing.T) {
	t.Parallel()
	p, dir, _ := begun(t)
	probe := p.probe(44100)
	left, right := heard(probe, ear(1), 1), heard(probe, ear(2), 2)
	p.save(at("p01", 1, 2).with("rate", 44100).with("channels", 2).with("microphone", "=1+1\n"),
		slices.Concat(left, right))
	stored, err := audio.Read(filepath.Join(dir, "p01/1/2.wav"), nil)
	must(t, err)
	if stored.Rate != 44100 || !slices.Equal(stored.Channels[0], left) || !slices.Equal(stored.Channels[1], right) {
		t.Error("the stored samples are not those that were sent")
	}
	wantText(t, read(t, dir, "manifest.csv"), "user,session,take,path,age,hand,time,microphone,output,volume,rate,",
		"p01,1,2,p01/1/2.wav,31,left,20", ",'=1+1")
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestTwoTabsOrServersCannotRecordOneTakeTwice(t *testing.T) {
	t.Parallel()
	p, dir, probe := begun(t)
	statuses := make([]int, 4)
	var group sync.WaitGroup
	for i, tab := range []page{p, p, serve(t, recording(dir, shortProbe)...), p} {
		group.Go(func() {
			a, _ := tab.try("POST", "takes", upload(at("p01", 1, 2), heard(probe, ear(1), i)))
			statuses[i] = a.Status
		})
	}
	group.Wait()
	if got := slices.Sorted(slices.Values(statuses)); !slices.Equal(got, []int{200, 409, 409, 409}) {
		t.Fatalf("got %v", statuses)
	}
	stored, err := audio.Read(filepath.Join(dir, "p01/1/2.wav"), nil)
	must(t, err)
	if !slices.Equal(stored.Channels[0], heard(probe, ear(1), slices.Index(statuses, 200))) {
		t.Error("the take that was confirmed is not the one on the disk")
	}
}

func TestNoTakeIsOverwritten(t *testing.T) {
	t.Parallel()
	p, dir, probe := begun(t)
	first := read(t, dir, "p01/1/1.wav")
	// Its row is missing, as after a kill between the file and the row.
	must(t, os.WriteFile(filepath.Join(dir, "manifest.csv"), []byte("user,session,take,path\n"), 0o600))
	p.save(at("p01", 1, 1), heard(probe, ear(1), 1))
	if read(t, dir, "rejected/p01/1/1-1.wav") != first || read(t, dir, "p01/1/1.wav") == first {
		t.Error("the first take was not set aside")
	}
	wantText(t, read(t, dir, "rejected.csv"), "rejected/p01/1/1-1.wav,not in the manifest")
}

func TestWhatWasAddedToTheManifestStays(t *testing.T) {
	t.Parallel()
	p, dir, probe := begun(t)
	edited := "\ufeffUser;Session;Take;Path;Note\r\np01;1.0;1;p01/1/1.wav;wore glasses\r\n"
	must(t, os.WriteFile(filepath.Join(dir, "manifest.csv"), []byte(edited), 0o600))
	p.save(at("p01", 1, 2), heard(probe, ear(1), 1))
	wantText(t, read(t, dir, "manifest.csv"), "p01,1.0,1,p01/1/1.wav,wore glasses,", "p01,1,2,p01/1/2.wav,,31,left")
}

func TestAKillCostsAtMostTheTakeInProgress(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "lab")
	args, confirmed := recording(dir, "{probe: {length: 100ms}, takes: 100}"), 0
	for round := range 4 {
		p, kill := serveApart(t, ":", args...)
		if round == 0 {
			p.admit(nil)
		}
		done, probe := p.state().Overview.Participants[0].Done, p.probe(rate)
		if done != confirmed && done != confirmed+1 {
			t.Fatalf("%d takes were confirmed, and %d are there", confirmed, done)
		}
		for name := range contents(t, dir) {
			if strings.HasPrefix(name, ".") {
				t.Errorf("%s was left", name)
			}
		}
		for take := 1; take <= done; take++ {
			stored, err := audio.Read(filepath.Join(dir, fmt.Sprintf("p01/1/%d.wav", take)), nil)
			must(t, err)
			if !slices.Equal(stored.Channels[0], heard(probe, ear(1), take)) {
				t.Errorf("take %d is damaged", take)
			}
		}
		confirmed = done + 1
		p.save(at("p01", 1, confirmed), heard(probe, ear(1), confirmed))
		answered := make(chan answer, 1)
		go func() {
			a, _ := p.try("POST", "takes", upload(at("p01", 1, confirmed+1), heard(probe, ear(1), confirmed+1)))
			answered <- a
		}()
		for len(answered) == 0 { // until a file is being written
			if partial, _ := filepath.Glob(filepath.Join(dir, ".earmark-partial-*")); partial != nil {
				break
			}
		}
		kill()
		if a := <-answered; a.Status == http.StatusOK {
			confirmed++
		}
	}
}

func TestAFullDiskCostsOnlyTheTakeAndSaysSo(t *testing.T) {
	t.Parallel()
	_, dir, probe := begun(t)
	before := contents(t, dir)
	p, _ := serveApart(t, "ulimit -f 50", recording(dir, shortProbe)...) // no file grows beyond 50 blocks
	a := p.post("takes", at("p01", 1, 2), heard(probe, ear(1), 1)...)
	if a.Status != http.StatusInternalServerError || !strings.Contains(a.Error, "file too large") {
		t.Errorf("got %+v", a)
	}
	if !maps.Equal(before, contents(t, dir)) {
		t.Error("the folder has changed")
	}
	serve(t, recording(dir, shortProbe)...).save(at("p01", 1, 2), heard(probe, ear(1), 1))
}

func TestWithdrawalLeavesOnlyTheCode(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "lab")
	args := recording(dir, "{task: typing, phrase: 'a ,', ask: {age: number}}")
	p := serve(t, args...)
	for _, age := range []string{"31", "4711", "4712"} {
		user := p.admit(fields{"age": age})
		mistyped, sound := typed(at(user, 1, 1), 0, "s", "e", "c", "r", "e", "t")
		p.post("takes", mistyped, sound...)
		p.save(typed(at(user, 1, 1), 1, "a", " ", ","))
	}
	p.post("withdrawals", fields{"user": "p03"})
	// p02's withdrawal was noted, and then the process was killed.
	noted := strings.Replace(read(t, dir, "participants.csv"), ",,4711", ",2026-01-01,", 1)
	must(t, os.WriteFile(filepath.Join(dir, "participants.csv"), []byte(noted), 0o600))
	p = serve(t, args...)

	files := contents(t, dir)
	for name, content := range files {
		if name != "participants.csv" && !strings.HasSuffix(name, ".wav") {
			name += content
		}
		if strings.Contains(name, "p02") || strings.Contains(name, "p03") {
			t.Errorf("left: %s", name)
		}
	}
	want := "user,session,take,key,down_ms,up_ms\n" +
		"p01,1,1,a,300.00,370.00\np01,1,1,space,450.00,520.00\np01,1,1,\",\",600.00,670.00\n"
	if files["keys.csv"] != want || strings.Contains(files["participants.csv"], "471") || files["p01/1/1.wav"] == "" {
		t.Errorf("got\n%s\n%s", files["keys.csv"], files["participants.csv"])
	}
	late, sound := typed(at("p03", 1, 2), 1, "a", " ", ",")
	if a := p.post("takes", late, sound...); a.Status != http.StatusNotFound || p.admit(nil) != "p04" {
		t.Errorf("the code p03 is still in use: %+v", a)
	}
}

func TestPromptsAndConditionsBecomeLabels(t *testing.T) {
	t.Parallel()
	dir, consent := filepath.Join(t.TempDir(), "lab"), filepath.Join(t.TempDir(), "consent.txt")
	must(t, os.WriteFile(consent, []byte("\ufeffI agree.\r\n"), 0o600))
	p := serve(t, recording(dir, "{task: prompt, prompts: [tap, chew], length: 1s, sessions: 1, takes: 1, "+
		"conditions: {posture: [sitting, walking]}, consent: '"+consent+"'}")...)
	for range 2 {
		user := p.admit(nil)
		for take := range 4 {
			p.save(typed(at(user, 1, take+1), take, "a"))
		}
	}
	wantText(t, read(t, dir, "manifest.csv"), "path,posture,prompt,", "p01/1/1.wav,sitting,tap",
		"p01/1/2.wav,sitting,chew", "p01/1/3.wav,walking,tap", "p02/1/1.wav,walking,tap", "p02/1/4.wav,sitting,chew")
	files := contents(t, dir)
	if files["p02/consent.txt"] != "I agree.\n" || files["keys.csv"] != "" || p.state().Setup.Consent != "I agree.\n" {
		t.Errorf("got the consent %q and the keys %q", files["p02/consent.txt"], files["keys.csv"])
	}
}

func TestAFolderKeepsItsProcedure(t *testing.T) {
	t.Parallel()
	_, dir, _ := begun(t)
	before := contents(t, dir)
	wantText(t, earmark(t, 1, "record", "skullconduct", "--out", dir), "was begun with record.probe", "200ms")
	wantText(t, earmark(t, 1, "record", "keystroke", "--out", filepath.Dir(dir)), "overwrites nothing")
	serve(t, append(recording(dir, shortProbe), "--set", "record.sessions=3")...)
	if !maps.Equal(before, contents(t, dir)) {
		t.Error("the folder has changed")
	}
	must(t, os.WriteFile(filepath.Join(dir, "recording.yaml"), []byte("format: 2\n"), 0o600))
	wantText(t, earmark(t, 1, recording(dir, shortProbe)...), "has format 2")
	wantText(t, earmark(t, 1, "run", "skullconduct", "--data", dir, "--no-cache"), "has format 2")
}

func TestLiveNeedsAModelOfSoundOrKeys(t *testing.T) {
	t.Parallel()
	table, model := filepath.Join(t.TempDir(), "table.csv"), filepath.Join(t.TempDir(), "table.model")
	rows := "user,session,x\na,1,1\na,2,2\nb,1,8\nb,2,9\nc,1,20\nc,2,21\n"
	must(t, os.WriteFile(table, []byte(rows), 0o600))
	earmark(t, 0, "enroll", "skullconduct", "--data", table, "--set", "system.features=null", "--set", "audio=null",
		"--set", "sweep=null", "--set", "published=null", "--out", model, "--no-cache")
	wantText(t, earmark(t, 1, "identify", model, "--live"), "this model reads tables")
	wantText(t, earmark(t, 2, "identify", model, table, "--lan"), "need --live")
}

func TestMistakesInAProcedureAreNamed(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "lab")
	for section, want := range map[string]string{
		"{task: typing}":                           "say how long a take lasts",
		"{phrase: password}":                       "applies only to task: typing",
		"{length: 3s}":                             "a probe has probe.length",
		"{task: prompt, length: 1s}":               "list what to do",
		"{ask: {name: text}}":                      "write number, or list the choices",
		"{ask: {speaker: [a, b]}}":                 "the manifest uses this name",
		"{ask: {../a: number}}":                    "only small letters",
		"{conditions: {room: [a, A]}}":             "each once",
		"{conditions: {a: [b]}, ask: {a: number}}": "is also a question",
		"{takes: 1000, conditions: {a: [b, c, d], e: [f, g, h, i]}}": "more than the limit",
		"null": "has no section record",
	} {
		wantText(t, earmark(t, 2, recording(dir, section)...), want)
	}
	wantText(t, earmark(t, 1, recording(dir, "{consent: absent.txt}")...), "record.consent", "absent.txt")
	if _, err := os.Stat(dir); err == nil {
		t.Error("a folder was made")
	}
}

// The fixture must never be recorded again: it stands for the folders that people have.
func TestAStudyOfFormat1Opens(t *testing.T) {
	t.Parallel()
	dir, out := filepath.Join(t.TempDir(), "lab"), filepath.Join(t.TempDir(), "results")
	must(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	printed := earmark(t, 0, "run", "ears-beyond", "--data", dir, "--set", "system=paper",
		"--set", "protocol.user_folds=null", "--out", out, "--no-cache")
	wantText(t, printed, "2 users, 2 sessions, 4 takes; 1 more rejected", "100.0")
	p := serve(t, recording(dir, "{probe: {length: 100ms}, sessions: 3, takes: 1, ask: {hand: [left, right]}}")...)
	p.save(at("p01", 3, 1), heard(p.probe(rate), ear(1), 0))
	if all := p.state().Overview.Participants; len(all) != 2 || all[0].Done != 3 || all[0].Rejected != 1 ||
		p.admit(nil) != "p04" {
		t.Errorf("got %+v", all)
	}
}

func TestTypingLeadsToFiguresAndToAModel(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	dir, model := filepath.Join(home, "lab"), filepath.Join(home, "lab.model")
	p := serve(t, "record", "keystroke", "--out", dir, "--set", "record.takes=3", "--set", "record.sessions=2")
	// Each typist holds the keys for a time of their own.
	typing := func(place fields, n, seed int) (fields, []float32) {
		take, sound := typed(place, seed, strings.Split("password", "")...)
		source := random(seed)
		for _, key := range take["keys"].([]fields) {
			key["up"] = float64(key["down"].(int)+40+25*n) + source.NormFloat64()
		}
		return take, sound
	}
	for n := range 4 {
		user := p.admit(nil)
		for take := range 6 {
			p.save(typing(at(user, take/3+1, take%3+1), n, 10*n+take))
		}
	}
	// One take is deleted by hand, and recorded again.
	rows := strings.SplitAfter(read(t, dir, "manifest.csv"), "\n")
	must(t, os.WriteFile(filepath.Join(dir, "manifest.csv"), []byte(strings.Join(rows[:24], "")), 0o600))
	must(t, os.Remove(filepath.Join(dir, "p04/2/3.wav")))
	if p.save(typing(at("p04", 2, 3), 3, 99)); strings.Count(read(t, dir, "keys.csv"), "p04,2,3,") != 8 {
		t.Error("the keys of the deleted take are still there")
	}
	common := []string{"keystroke-fusion", "--data", dir, "--set", "system=timing", "--no-cache"}
	printed := earmark(t, 0, slices.Concat([]string{"run", "--out", filepath.Join(home, "results")}, common)...)
	if wantText(t, printed, "4 users, 2 sessions, 24 takes", "100.0"); strings.Contains(printed, "manifest.csv") {
		t.Error("a warning about the manifest: ", printed)
	}
	wantText(t, earmark(t, 0, "inspect", dir), "8 in a take")
	earmark(t, 0, slices.Concat([]string{"enroll", "--out", model, "--users", "p01,p02"}, common)...)
	take, sound := typing(fields{}, 1, 14)
	if a := serve(t, "identify", model, "--live").post("takes", take, sound...); a.Decision.User != "p02" {
		t.Errorf("got %+v", a)
	}
}

func TestAnExperimentThatAsksForMoreThanItRecordsIsWarnedOf(t *testing.T) {
	for command, want := range map[string]string{
		"skullconduct": "",
		"keystroke":    "",
		"skullconduct --set record.probe.length=2s": "the probe lasts 2s, but the experiment asks for more",
		"keystroke --set record.sessions=3":         "protocol.train_sessions: training on 3 of the data's 3",
	} {
		name, set, _ := strings.Cut(command, " --set ")
		e, err := experiment.Load(name, experiment.Overrides{Set: strings.Fields(set)})
		must(t, err)
		got := record.Rehearse(e)
		if want == "" && got != nil || want != "" && (len(got) != 1 || !strings.Contains(got[0], want)) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
