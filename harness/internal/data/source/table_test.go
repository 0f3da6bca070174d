package source

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// savedForms gives a clean CSV file of three rows as people and spreadsheets save it.
func savedForms(clean string) map[string]string {
	header, body, _ := strings.Cut(clean, "\n")
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	cells := func(change func(line int, cells []string) []string) (text string) {
		for i, line := range strings.Fields(clean) {
			text += strings.Join(change(i, strings.Split(line, ",")), ",") + "\n"
		}
		return text
	}
	notes, numbers := []string{"Notes", `"a, b"`, "", "ok"}, []string{"", "0", "1", "2"}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap(",", "\t"))
	return map[string]string{
		"clean":           clean,
		"byte-order mark": "\uFEFF" + clean,
		"UTF-16":          utf16,
		"CRLF":            swap("\n", "\r\n"),
		"CR":              swap("\n", "\r"),
		"semicolons":      swap(",", ";"),
		"decimal commas":  swap(",", ";", ".wav", ".wav", ".", ","),
		"sep line":        "sep=;\n" + swap(",", ";"),
		"tabs":            swap(",", "\t"),
		"upper case":      strings.ToUpper(header) + "\n" + body,
		"spaces":          swap(",", " , ", "\n", " \n "),
		"spaced quotes":   `"` + strings.TrimSuffix(swap(",", `" , "`, "\n", "\" \n\""), `"`),
		"empty rows":      swap("\n", "\n\n,,,\n  \n"),
		"last separator":  swap("\n", ",\n"),
		"title":           "Study \"A, spring 2024\nUser,Kim\n\n" + clean,
		"code fence":      "```csv\n" + clean + "```",
		"header again":    clean + header,
		"backslashes":     swap("/", `\`),
		"decomposed":      swap("\u00e9", "e\u0301"),
		"other order":     cells(func(_ int, c []string) []string { slices.Reverse(c); return c }),
		"extra column":    cells(func(i int, c []string) []string { return append(c, notes[i]) }),
		"row numbers":     cells(func(i int, c []string) []string { return slices.Insert(c, 0, numbers[i]) }),
	}
}

func TestTablesAsSaved(t *testing.T) {
	dir := t.TempDir()
	const clean = "subject,sessionIndex,rep,hold,gap\nJos\u00e9,1,1,0.5,-1.25\n007,2,1,1e-1,2\n007,1,1,0.25,3\n"
	for name, text := range savedForms(clean) {
		put(t, dir, "t.csv", text)
		expect(t, name, outline(load(t, dir, "path: t.csv")), "007/1/1[3 0.25] 007/2/1[2 0.1] Jos\u00e9/1/1[-1.25 0.5]")
	}
}

func TestManifestsAsSaved(t *testing.T) {
	dir := folderOf(t, "a/Jose\u0301.WAV", "b/long.wav")
	const clean = "path,user,session,start,end,device\na/Jos\u00e9.wav,Jos\u00e9,1,,,x\n" +
		"b/long.wav,b,1,1:02.5,63,x\nb/long.wav,b,1,500ms,1.25,x\n"
	for name, text := range savedForms(clean) {
		put(t, dir, "m.csv", text)
		for _, key := range []string{"manifest", "path"} {
			expect(t, name, outline(load(t, dir, key+": m.csv, select: {Device: x}")),
				"Jos\u00e9/1/1 b/1/1@500ms-1.25s b/1/2@1m2.5s-1m3s")
		}
	}
}

func TestDoubtfulSheets(t *testing.T) {
	dir := folderOf(t, "a.wav")
	for _, c := range []struct{ text, keys, want string }{
		{"", "", "error: …t.csv is empty…"},
		{"user,x\n", "", "error: …t.csv:1: there are no rows…"},
		{strings.Repeat(",", 5<<20), "", "error: …t.csv:1: the line is longer than the limit…"},
		{"user" + strings.Repeat(",x", 20_000) + strings.Repeat("\na", 6000), "",
			"error: …more than the limit of…cells"},
		{"PK\x03\x04", "", "error: …workbook…"},
		{"user,x\nJos\xe9,1\n", "", `error: …t.csv:2: this is not UTF-8 text; save it as "CSV UTF-8"`},
		{"\uFEFFuser,x\nJos\xe9,1\n", "", `error: …t.csv:2: this is not UTF-8 text…`},
		{"user,x,note\na,1,\"oops\nb,2,\n", "", "error: …t.csv:2: a quotation mark…"},
		{"user,x,note\na,1,\"oops\nb,2,\nc,3,oops\"\n", "", "error: …t.csv:2: a quoted cell runs on into the rows…"},
		{"user,x,note\na,1,\"oops\nb,2,oops\"\n", "", "error: …t.csv:2: a quoted cell runs on into the rows…"},
		{"user,x,note\na,1,\"two\nlines, too\"\nb,2,\n", "", "a/1/1[1] b/1/1[2]"},
		{"user\tx\tnote\na\t1\t\"two\nlines\"\nb\t2\n", "", "a/1/1[1] b/1/1[2]"},
		{"user\tx\tnote\na\t1\t\"oops\nb\t2\t\nc\t3\toops\"\n", "", "a/1/1[1] b/1/1[2] c/1/1[3]"},
		{"user\tx\tnote\n\"a\"\t1\t\"oops\nb\t2\t5\" disc\n", "", "a/1/1[1] b/1/1[2]"},
		{"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "", "error: …t.csv: …`git lfs pull`…"},
		{"user,x\na,0,5\n", "", "error: …t.csv:2: 3 cells stand under 2…"},
		{"user,x\na,\"1,234\"\n", "", "error: …t.csv:2: …decimals or thousands…"},
		{"user,x\na,\"1,234\"\nb,\"0,5\"\n", "", "a/1/1[1.234] b/1/1[0.5]"},
		{"user;x\na;1.234\nb;0,5\n", "", "error: …t.csv:3: …on line 2 has a point…"},
		{"Title\n\nuser,x\na,1\n\nb,NaN\n", "", `error: …t.csv:6: the column "x" holds "NaN"…`},
		{"user,x,y\na,1,2\nb,3\n", "", `error: …t.csv:3: the column "y" holds ""…`},
		{"user,x\n,ms\na,1\n", "", `error: …t.csv:2: the user is empty…`},
		{"user,x\na,1\nTotal,1\n", "", "error: …t.csv:3: …summary…"},
		{"who,x\na,1\n", "", "error: …among who, x…dataset.columns.user"},
		{"who,x\na,1\n", "columns: {user: Who}", "a/1/1[1]"},
		{"user,x\na,1\n", "columns: {session: day}", `error: …no column "day"…`},
		{"subject,speaker,x\na,b,1\n", "", `error: …both "subject" and "speaker"…`},
		{"user,x,x\na,1,2\n", "", `error: …two columns are named "x"…`},
		{"user,take,x\na,1,1\na,1,2\n", "", "error: t.csv:2 and t.csv:3 are both…"},
		{"user,age,x\na,30,1\n", "", "a/1/1[1]; warning: …not features: age…"},
		{"user,shoe,x,y\na,42,0.5,0.5\n", "", "a/1/1[42 0.5 0.5]"},
		{"user,shoe,x\na,42,0.5\n", "columns: {labels: shoe}, select: {shoe: 42}", "a/1/1[0.5]"},
		{"user,H.a,H.b,x\na,1,2,3\n", "columns: {values: h.*}", "a/1/1[1 2]"},
		{"user,day,x\na,31 Jan 2024,1\na,45300,2\n", "columns: {values: x}, sessions: {dates: day}",
			"a/1/2[2] a/2/1[1]"},
		{"wav,duration,spk_id\na.wav,0.25,a\n", "", "a/1/1…"},
		{"client_id\tpath\tup_votes\na\ta.wav\t2\n", "", "a/1/1…"},
		{"client_id,speaker,path\nx,a,a.wav\n", "", "a/1/1…"},
		{"wav,gender,label\na.wav,f,a\n", "", "error: …no column \"user\"…"},
		{"clean,noisy,user,x\na.wav,b.wav,a,x\n", "", "error: …none lists sound files…"},
		{"user,path\na,gone.wav\n", "", "error: …t.csv:2: there is no file …gone.wav…"},
		{"Fichier,user,Séance,De,À\na.wav,a,2,0,1\n", "",
			"a/1/1; warning: …Séance, De, À…columns: {session: NAME, start: NAME, end: NAME}…"},
		{"Fichier,user,Séance,De,À\na.wav,a,2,0,1\n", "columns: {session: Séance, start: De, end: À}", "a/2/1@0s-1s"},
		{"path,user,session,from,to\na.wav,a,2,0,1\n", "", "a/2/1; warning: …from, to…{start: NAME, end: NAME}…"},
		{"path,user,device\na.wav,a,x\n", "columns: {labels: device}", "a/1/1"},
		{"user,path,start\na,a.wav,1\n", "", `error: …no column "end"…`},
		{"user,path,start,end\na,a.wav,2,1\n", "", "error: …t.csv:2: …not after its start…"},
		{"user,path,start,end\na,a.wav,2,\n", "", `error: …t.csv:2: the column "end" holds ""…`},
		{"user,path\na,a.wav\nb,gone.wav\n", "exclude: gone.wav", "a/1/1 less 1"},
	} {
		put(t, dir, "t.csv", c.text)
		expect(t, c.want, outline(load(t, dir, "path: t.csv, "+c.keys)), c.want)
	}
}

func TestTimesOfManifests(t *testing.T) {
	dir := t.TempDir()
	putRamp(t, dir, "a.wav") // 1 s at 1 kHz
	const quarter = "a/1/1@500ms-750ms"
	for _, c := range []struct{ names, cells, columns, want string }{
		{"duration", "0.25", "", "a/1/1"},
		{"start,duration", "0.5,0.25", "", quarter},
		{"Begin (s),Duration (ms)", "0.5,250", "", quarter},
		{"offset,duration", "0.5,0.25", "", quarter},
		{"onset,offset", "0.5,0.75", "", quarter},
		{"offset,duration", "0.5,0.25", "labels: offset", "a/1/1"},
		{"start,end,duration", "0.5,0.75,0.3", "", quarter},
		{"start_ms,end_ms", "500,750", "", quarter},
		{"startSample,endSample", "500,750", "", quarter},
		{"start,end", "500,750", "time_unit: samples", quarter},
		{"start,end", "500,0.75s", "time_unit: ms", quarter},
		{"von,Dauer", "0.5,0.25", "start: von, duration: Dauer", quarter},
		{"start,end", "0.5,0.75", "time_unit: samples", "error: …not a count of samples…"},
		{"start,end,duration", "500,750,0.25", "", "error: …250ms by its duration…time_unit…"},
		{"start,duration", "0.1,0.25", "end: duration", "error: …a duration, not an end…"},
		{"start,end", "0,9600000", "", "error: …time_unit…"},
	} {
		put(t, dir, "m.csv", "path,user,session,"+c.names+"\na.wav,a,1,"+c.cells)
		expect(t, c.names, outline(load(t, dir, "manifest: m.csv, columns: {"+c.columns+"}")), c.want)
	}
	put(t, dir, "m.csv", "ID,duration,wav,start,stop,spk_id\na-1,1.0,a.wav,500,750,a\n")
	expect(t, "SpeechBrain", outline(load(t, dir, "path: m.csv")), quarter+"…")

	put(t, dir, "m.csv", "path,user,start,stop\na.wav,a,500,750\n")
	d, err := load(t, dir, "path: m.csv")
	must(t, err)
	_, err = d.Takes[0].Audio.Load()
	expect(t, "samples as seconds", outline(nil, err), "error: …it lasts 1.000 s…time_unit…")
}

func TestLabelsAreNoFeatures(t *testing.T) {
	dir := t.TempDir()
	features := func(name, columns string, cell func(row int) int) string {
		text := "user,f1,f2," + name + "\n"
		for row := range 24 {
			text += fmt.Sprintf("u%d,0.%d,0.%d,%d\n", row/6, row*7%10, row*3%10, cell(row))
		}
		put(t, dir, "t.csv", text)
		d, err := load(t, dir, "path: t.csv, columns: {"+columns+"}")
		if err != nil {
			return outline(nil, err)
		}
		return strings.Join(d.Columns, " ")
	}
	varied := func(row int) int { return row * 7 % 5 }
	for name := range strings.FieldsSeq("recorded_at createdAt user_id SubjectID target y class_label spk " +
		"unix_time start_time session_number row_index is_genuine deviceId") {
		expect(t, name, features(name, "", varied), "f1 f2")
	}
	for name := range strings.FieldsSeq("hold_time time_1 speaker_embedding_0 modulation_index UD.a.t hold_at pitch") {
		expect(t, name, features(name, "", varied), "f1 f2 "+name)
	}
	expect(t, "asked for", features("target", "values: [f1, target]", varied), "f1 target")
	for name, cell := range map[string]func(int) int{
		"kohorte": func(row int) int { return row / 6 },
		"zeile":   func(row int) int { return row },
		"zeit":    func(row int) int { return 1_700_000_000 + varied(row) },
	} {
		expect(t, name, features(name, "", cell), "error: …give the user away: "+name+"…")
		expect(t, name, features(name, "labels: "+name, cell), "f1 f2")
	}
}

func TestJoin(t *testing.T) {
	dir := folderOf(t, "a/1/1.wav", "a/1/2.wav")
	for text, want := range map[string]string{
		"user,session,take,x\na,1,2,20\na,1,1,10\n": "a/1/1[10] a/1/2[20]",
		"user,session,take,x\na,1,2,20\na,1,1,10\na,2,1,30\n": "a/1/1[10] a/1/2[20]; " +
			"warning: …1 row without a recording, left out: t.csv:4",
		"user,session,take,x\na,1,1,10\n":  "error: …no row for a/1/2.wav…",
		"user,session,x\na,1,10\na,1,20\n": "error: …only if both name their takes…",
	} {
		put(t, dir, "t.csv", text)
		expect(t, text, outline(load(t, dir, "path: ., table: t.csv")), want)
	}
}

func TestCuts(t *testing.T) {
	dir := t.TempDir()
	path := putRamp(t, dir, "long.wav")
	put(t, dir, "m.csv", "path,user,start,end\nlong.wav,a,0.1,0.103\nlong.wav,a,0.998,1.004\nlong.wav,b,0.5,2\n")
	d, err := load(t, dir, "manifest: m.csv")
	must(t, err)
	for i, want := range [][]float32{{100.0 / 32768, 101.0 / 32768, 102.0 / 32768}, {998.0 / 32768, 999.0 / 32768}} {
		if got, err := d.Takes[i].Audio.Load(); err != nil || !slices.Equal(got.Channels[0], want) {
			t.Error(got, err)
		}
	}
	_, err = d.Takes[2].Audio.Load()
	expect(t, "past the end", outline(nil, err), "error: …long.wav: it lasts 1.000 s…")

	first, _ := d.Takes[0].Audio.Digest()
	second, _ := d.Takes[1].Audio.Digest()
	content, _ := os.ReadFile(path)
	content[len(content)-1]++
	put(t, dir, "long.wav", string(content))
	must(t, os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
	_, err = d.Takes[0].Audio.Load()
	expect(t, "changed", outline(nil, err), "error: …long.wav: the file changed…")
	if changed, _ := d.Takes[0].Audio.Digest(); first == second || first == changed {
		t.Error("a digest missed a difference")
	}
	must(t, os.Remove(path))
	_, err = d.Takes[0].Audio.Load()
	expect(t, "vanished", outline(nil, err), "error: …long.wav: …")
}

func FuzzSheet(f *testing.F) {
	for _, text := range savedForms("user,session,day,x\na,1,31/01/2024,0.5\nb,1,2024-01-02,1\nb,2,45000,2\n") {
		f.Add(text)
	}
	f.Add("path,user,start,end\nt.csv,a,1:02.5,2m\n")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		put(t, dir, "t.csv", text)
		for _, keys := range []string{"", "sessions: {dates: day}"} {
			if d, err := load(t, dir, "path: t.csv, "+keys); err == nil {
				for _, take := range d.Takes {
					if take.User == "" || take.Session == "" || take.Take == "" || len(take.Values) != len(d.Columns) ||
						take.End < take.Start {
						t.Fatal(take)
					}
				}
			}
		}
	})
}
