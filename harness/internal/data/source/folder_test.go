package source

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFolders(t *testing.T) {
	for _, c := range []struct{ name, files, keys, want string }{
		{"natural order", "s10/1/1.wav s2/1/10.wav s2/1/9.wav 007/1/1.wav 7/1/1.wav", "",
			"007/1/1 7/1/1 s2/1/9 s2/1/10 s10/1/1"},
		{"any sound file", "a/1/1.WAV a/1/2.flac a/1/3.raw", "", "a/1/1 a/1/2 a/1/3"},
		{"litter", "a/1/1.wav a/1/._1.wav a/.DS_Store a/1/Thumbs.db __MACOSX/a/1.wav a/1/notes.txt", "", "a/1/1"},
		{"accents", "Jose\u0301/1/1.wav Jos\u00e9/2/1.wav", "", "Jos\u00e9/1/1 Jos\u00e9/2/1"},
		{"lookalikes", "Bob/1/1.wav bob./1/2.wav", "", `error: …"Bob" and "bob." may be one…`},
		{"stray sound", "a/1/1.wav a/2.wav x.mp3", "", "a/1/1; warning: …2 sound files, left out: a/2.wav, x.mp3…"},
		{"nothing matches", "a_1.wav", "", "error: no file…a_1.wav. `earmark init…"},
		{"no sound", "t.csv", "", "error: …holds no sound files…"},
		{"foreign", "a/1/1.wav a/1/2.m4a", "", "a/1/1 a/1/2"},
		{"phones", "a/1.3gp a/2.OPUS a/3.webm a/3.aiff", `pattern: "{user}/{take}.m4a"`, "a/1/1 a/1/2 a/1/3 less 1; …"},
		{"no session or take", "a/x10.wav a/x9.wav", `pattern: "{user}/*.wav"`, "a/1/1 a/1/2"},
		{"repeated placeholder", "a_b/a_b_1.wav c/d_1.wav", `pattern: "{user}/{user}_{take}.wav"`,
			"a_b/1/1; warning: …c/d_1.wav…"},
		{"any depth", "a_1.wav x/y/b_1.wav", `pattern: "**/{user}_{take}.wav"`, "a/1/1 b/1/1"},
		{"backslashes", "a/1.wav", `pattern: '{user}\{take}.WAV'`, "a/1/1"},
		{"other extension", "a/1.DAT a/1.txt", `pattern: "{user}/{take}.dat"`, "a/1/1"},
		{"no extension", "a/1 a/1.txt", `pattern: "{user}/{take}", raw: {rate: 8000}`, "a/1/1"},
		{"two readings", "mary_ann_1.wav", `pattern: "{user}_{take}.wav"`,
			`mary/1/ann_1; warning: …two ways…not as user "mary_ann"…`},
		{"expression", "leo34.wav x/al5.WAV notes1.txt README", `pattern: '(?P<user>[a-z]+)(?<take>\d+)\.wav'`,
			"al/1/5 leo/1/34"},
		{"open expression", "leo34.wav notes1.txt", `pattern: '(?P<user>[a-z]+)(?<take>\d+).*'`, "leo/1/34"},
		{"greedy expression", "al_1.wav", `pattern: '(?P<user>.+)_(?<take>.+)'`, "al/1/1"},
		{"further label", "a/near/1.wav a/far/1.wav", `pattern: "{user}/{mic}/{take}.wav"`, "a/1/1-far a/1/1-near"},
		{"select", "a/near/1.wav a/far/1.wav", `pattern: "{user}/{mic}/{take}.wav", select: {mic: far}`,
			"a/1/1 less 1"},
		{"select a slip", "a/near/1.wav", `pattern: "{user}/{mic}/{take}.wav", select: {mic: naer}`, `error: …"near"?`},
		{"select no label", "a/1/1.wav", `select: {sesion: 1}`, `error: …"session"?`},
		{"one name twice", "a/x/1.wav a/y/1.wav", `pattern: "{user}/*/{take}.wav"`,
			"error: a/x/1.wav and a/y/1.wav are both…"},
		{"exclude", "a/1/1.wav a/1/2.WAV a/old/1.wav b/1/1.wav probe.wav",
			`exclude: [a/1/2.wav, old, "b/*", probe.wav]`, "a/1/1 less 4"},
		{"exclude in vain", "a/1/1.wav", `exclude: x.wav`, `a/1/1; warning: …"x.wav" matches no file`},
		{"exclude all", "a/1/1.wav", `exclude: "*"`, `error: …leaves no take`},
		{"exclude all tables", "a.csv", `pattern: "{user}.csv", exclude: "*"`, `error: …leaves no take`},
		{"blocks of two", "a/1.wav a/2.wav a/10.wav", `pattern: "{user}/{take}.wav", sessions: {takes: 2}`,
			"a/1/1 a/1/2 a/2/10"},
		{"two blocks", "a/1.wav a/2.wav a/3.wav a/4.wav",
			`pattern: "{user}/{take}.wav", sessions: {blocks: 2}, select: {session: 2}`, "a/2/3 a/2/4 less 2"},
		{"blocks of sessions", "a/1/1.wav a/2/1.wav", `sessions: {blocks: 2}`, "error: …has the sessions 1, 2"},
		{"in order", "a/s9/1.wav a/s10/2.wav b/x/1.wav", `sessions: {in_order: true}`, "a/1/1 a/2/2 b/1/1"},
		{"dates by name", "a/10.02.2026/1.wav a/01.03.2026/2.wav", `sessions: {in_order: true}`,
			`a/1/2 a/2/1; warning: …"01.03.2026" before "10.02.2026"…`},
		{"dates within names", "a/on_28.02.2026/1.wav a/on_13.03.2026/2.wav", `sessions: {in_order: true}`,
			`a/1/2 a/2/1; warning: …earlier date…`},
		{"dates in order", "a/2026-02-10/1.wav a/2026-03-01/2.wav", `sessions: {in_order: true}`, "a/1/1 a/2/2"},
		{"dates", "a/2024-02-01/1.wav a/31.12.2023/2.wav b/20240305/1.wav", `sessions: {dates: session}`,
			"a/1/2 a/2/1 b/1/1"},
		{"times of one day", "a/2024-02-01_0900/1.wav a/2024-02-01_1000/1.wav", `sessions: {dates: session}`,
			"a/1/1-2024-02-01_0900 a/1/1-2024-02-01_1000"},
		{"month first", "a/02-01-2024/1.wav a/01-13-2024/2.wav", `sessions: {dates: session}`, "a/1/2 a/2/1"},
		{"either first", "a/02-01-2024/1.wav a/01-02-2024/2.wav", `sessions: {dates: session}`,
			"error: …two ways…date_order…"},
		{"day first", "a/02-01-2024/1.wav a/01-02-2024/2.wav", `sessions: {dates: session, date_order: day-first}`,
			"a/1/1 a/2/2"},
		{"no date", "a/monday/1.wav", `sessions: {dates: session}`,
			`error: a/monday/1.wav: the session "monday" is not a date…`},
	} {
		expect(t, c.name, outline(load(t, folderOf(t, strings.Fields(c.files)...), "path: ., "+c.keys)), c.want)
	}
}

func TestConvertedFileReplacesItsOriginal(t *testing.T) {
	dir := folderOf(t, "a/1/1.mp3")
	putRamp(t, dir, "a/1/1.wav")
	expect(t, "", outline(load(t, dir, "path: .")), "a/1/1 less 1; warning: …another format is used: a/1/1.mp3")
}

func TestMissingFFmpegIsFoundWhenListing(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	dir := folderOf(t, "a/1/1.wav")
	put(t, dir, "a/1/2.m4a", "\x00\x00\x00\x18ftypM4A ")
	expect(t, "", outline(load(t, dir, "path: .")), "error: …2.m4a: this is MPEG-4…apt install ffmpeg…")
}

func TestLinks(t *testing.T) {
	home := folderOf(t, "data/a/1/1.wav", "elsewhere/1/1.wav")
	for link, target := range map[string]string{
		"data/b": "../elsewhere", "data/a/loop": "..", "data/a/up": "../..", "data/c": "gone", "link": "data",
	} {
		if err := os.Symlink(target, filepath.Join(home, link)); err != nil {
			t.Skip(err)
		}
	}
	expect(t, "", outline(load(t, home, "path: link")), "a/1/1 b/1/1; warning: these links lead nowhere: c")
}

func TestWrongSettings(t *testing.T) {
	for keys, want := range map[string]string{
		"":                                         "say where the data is",
		"simulate: skull, path: x":                 "one source",
		"path: x, users: 3":                        "applies only to simulate",
		"name: fssd":                               `"fsdd"?`,
		"name: fsdd":                               "`earmark fetch fsdd`, or say where it lies with --data",
		"path: nowhere":                            "there is no data at",
		`path: x, pattern: "{take}.wav"`:           "where the user's name stands",
		`path: x, pattern: "{user}{take}.wav"`:     "use a regular expression",
		`path: x, pattern: "{user/{take}.wav"`:     "is not a placeholder",
		`path: x, pattern: "(?P<user>a"`:           "missing closing )",
		"path: x, sessions: {takes: 1, blocks: 2}": "give one of",
	} {
		expect(t, keys, outline(load(t, t.TempDir(), keys)), "error: …"+want+"…")
	}
}

func TestAt(t *testing.T) {
	dir := t.TempDir()
	got := Settings{Simulate: "skull", Users: 3, Pattern: "p"}.At(dir)
	if got.Simulate != "" || got.Users != 0 || got.Pattern != "p" || string(got.Path) != dir {
		t.Error(got)
	}
	got = Settings{Manifest: "old/m.csv"}.At(dir)
	if string(got.Manifest) != filepath.Join(dir, "m.csv") || got.Path != "" {
		t.Error(got)
	}
}

func TestCatalogueLayouts(t *testing.T) {
	t.Chdir(folderOf(t, "datasets/fsdd/7_theo_3.wav", "clone/recordings/7_theo_3.wav", "ears/nh2/nh2_fit4.wav"))
	put(t, "cmu", "DSL-StrongPasswordData.csv", "subject,sessionIndex,rep,H.a,DD.a.b,UD.a.b,extra\ns002,1,5,1,2,3,4\n")
	for keys, want := range map[string]string{
		"name: fsdd": "theo/7/3", "name: fsdd, path: clone": "theo/7/3", "name: ari-hpir, path: ears": "nh2/4/1",
		"name: cmu-keystroke, path: cmu":                            "s002/1/5[2 1 3]",
		"name: cmu-keystroke, path: cmu/DSL-StrongPasswordData.csv": "s002/1/5[2 1 3]",
	} {
		expect(t, keys, outline(load(t, "", keys)), want)
	}
}

func TestTangledPatternIsRefused(t *testing.T) {
	dir := folderOf(t, strings.Repeat("a", 100)+".wav")
	expect(t, "", outline(load(t, dir, `path: ., pattern: "{user}`+strings.Repeat("a*", 40)+`b.wav"`)),
		"error: …too many ways…")
}

func FuzzPattern(f *testing.F) {
	f.Add(DefaultPattern, "a/1/1.wav")
	f.Add("**/{user}_*_{user}.dat", "x/a_b_a.DAT")
	f.Add(`(?P<user>\w+)(\d)?`, "leo3.wav")
	f.Fuzz(func(t *testing.T, text, file string) {
		parseExclusions([]string{text}).covers(file)
		if p, err := parsePattern(text); err == nil {
			if values, _ := p.read(file, true); values != nil && len(values[0]) != len(p.names) {
				t.Fatal(values, p.names)
			}
		}
	})
}

func BenchmarkLoadFolder(b *testing.B) {
	var names []string
	for i := range 100_000 {
		names = append(names, fmt.Sprintf("user%d/%d/%d.wav", i/100, i/25%4, i%25))
	}
	dir := folderOf(b, names...)
	for b.Loop() {
		_, err := load(b, dir, "path: .")
		must(b, err)
	}
}
