package source

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/simulate"
)

// The layouts of the two TextGrids follow Praat's manual, "TextGrid file formats".
const (
	longGrid = `File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = 1
tiers? <exists>
size = 2
item []:
    item [1]:
        class = "IntervalTier"
        name = "words"
        xmin = 0
        xmax = 1
        intervals: size = 2
        intervals [1]:
            xmin = 0
            xmax = 0.25
            text = ""
        intervals [2]:
            xmin = 0.25
            xmax = 1
            text = "say ""é""! = 2"
    item [2]:
        class = "TextTier"
        name = "keys"
        xmin = 0
        xmax = 1
        points: size = 1
        points [1]:
            number = 0.5
            mark = "k"
`
	shortGrid = "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n0\n1\n<exists>\n1 ! tier, 2 intervals\n" +
		"\"IntervalTier\"\n\"words\"\n0\n1\n2\n0\n0.25\n\"\"\n0.25\n1\n\"yes\"\n"
)

func inUTF16(text string) string {
	bytes := []byte{0xFE, 0xFF}
	for _, unit := range utf16.Encode([]rune(text)) {
		bytes = append(bytes, byte(unit>>8), byte(unit))
	}
	return string(bytes)
}

var labelFiles = []struct{ name, content, tier, want string }{
	{"a key log", "0.5 b\n0.25 5\n\n0.75 left shift\n", "", "2:250ms-250ms 5|1:500ms-500ms b|4:750ms-750ms left shift"},
	{"only digits", "0.25 5\n0.5 5\n", "", "1:250ms-250ms 5|2:500ms-500ms 5"},
	{"bare times", "0.25\n0.5", "", "1:250ms-250ms |2:500ms-500ms "},
	{"commas between", "0.25,a\n0.5,b\n", "", "1:250ms-250ms a|2:500ms-500ms b"},
	{"Audacity", "0.0\t0.5\ta b\r\n\\\t100.0\t900.0\r\n0.6\t0.6\t\r\n", "", "1:0s-500ms a b|3:600ms-600ms "},
	{"Audacity in German", "\uFEFF0,100000\t0,500000\tö\n", "", "1:100ms-500ms ö"},
	{"whole seconds", "0 1 a\n1 2 b\n", "", "1:0s-1s a|2:1s-2s b"},
	{"quoted", "# keys\n\"0.1\"\t\"0.2\"\t\"a\"", "", "2:100ms-200ms a"},
	{"a cell in error", "#VALUE!\t0.2\ta", "", `1: "#VALUE!" is not a time…`},
	{"mixed forms", "0.1 0.2 a\n0.3 b\n", "", "2: there is no end time, though line 1 has one…"},
	{"backwards", "0.1 0.2 a\n0.5 0.4 b\n", "", "2: the mark ends at 400ms, before its start at 500ms"},
	{"no time", "0.1 a\nsoon b\n", "", `2: "soon" is not a time…`},
	{"negative", "-0.1 a\n", "", `1: "-0.1" is not a time…`},
	{"Latin-1", "0.1 a\n0.2 \xe9\n", "", "2: this is not UTF-8 text…"},
	{"long", longGrid, "words", `20:250ms-1s say "é"! = 2`},
	{"UTF-16", inUTF16(longGrid), "words", `20:250ms-1s say "é"! = 2`},
	{"points", longGrid, "keys", "30:500ms-500ms k"},
	{"short", shortGrid, "", "16:250ms-1s yes"},
	{"chronological", chronologicalGrid, "words", "7:1.75s-2s yes"},
	{"chronological points", chronologicalGrid, "keys", "9:1.8s-1.8s k"},
	{"no such tier", chronologicalGrid + `3 2 "x"`, "keys", `10: …"3" where the number of a tier…`},
	{"binary", "ooBinaryFile\x08TextGrid", "", "…binary form…"},
	{"two tiers", longGrid, "", `25: several tiers have marks; name one of "words", "keys" in dataset.cut.tier`},
	{"another tier", longGrid, "word", `1: there is no tier "word"…`},
	{"cut short", strings.TrimSuffix(shortGrid, "\"yes\"\n"), "", "17: the TextGrid ends where a text should follow…"},
	{"too many", shortGrid + "1\n2\n\"no\"\n", "", "19: the TextGrid goes on after its last tier…"},
}

func TestLabelFiles(t *testing.T) {
	dir := t.TempDir()
	for _, c := range labelFiles {
		marks, err := ReadMarks(put(t, dir, "a", c.content), c.tier)
		got := strings.Join(slice.Map(marks, func(m Mark) string {
			return fmt.Sprintf("%d:%v-%v %s", m.Line, m.Start, m.End, m.Text)
		}), "|")
		if err != nil {
			got = strings.TrimPrefix(err.Error(), filepath.Join(dir, "a:"))
		}
		expect(t, c.name, got, c.want)
	}
}

func FuzzMarks(f *testing.F) {
	for _, c := range labelFiles {
		f.Add([]byte(c.content), c.tier)
	}
	f.Fuzz(func(t *testing.T, content []byte, tier string) {
		marks, err := parseMarks(string(content), tier, time.Second)
		var last time.Duration
		for _, mark := range marks {
			if err != nil || mark.Line < 1 || mark.Start < last || mark.End < mark.Start {
				t.Fatalf("%+v, %v", marks, err)
			}
			last = mark.Start
		}
	})
}

func TestCutting(t *testing.T) {
	dir := t.TempDir()
	putRamp(t, dir, "d/ann/1/a.wav")
	put(t, dir, "d/ann/1/a.keys", "0.01 x\n0.5 y\n0.95 x\n")
	put(t, dir, "d/ann/1/a.txt", "0.1\t0.4\tx\n0.5\t1.004\ty\n")
	put(t, dir, "d/ann/1/a.late", "0.1 x\n1.5 y\n")
	put(t, dir, "d/ann/1/a.none", "")
	put(t, dir, "half.csv", "path,user,start,end\nd/ann/1/a.wav,ann,0.4,1\n")
	for keys, want := range map[string]string{
		"path: d, cut: {at: windows, length: 500ms}":             "ann/1/a-1@0s-500ms ann/1/a-2@500ms-1s",
		"path: d, cut: {at: windows, length: 600ms, hop: 300ms}": "ann/1/a-1@0s-600ms ann/1/a-2@300ms-900ms",
		"path: d, cut: {at: windows, length: 500ms}, sessions: {blocks: 2}": "" +
			"ann/1/a-1@0s-500ms ann/2/a-2@500ms-1s",
		"path: d, cut: {at: marks, marks: '{path}.txt'}": "ann/1/a-1@100ms-400ms ann/1/a-2@500ms-1s",
		"path: d, cut: {at: marks, marks: '{user}/1/{take}.keys'}": "" +
			"ann/1/a-1@0s-190ms ann/1/a-2@480ms-680ms ann/1/a-3@930ms-1s",
		"path: d, cut: {at: marks, marks: '{path}.keys'}, select: {mark: y}": "ann/1/a-2@480ms-680ms less 2",
		"manifest: half.csv, cut: {at: windows, length: 500ms}":              "ann/1/1-1@400ms-900ms",
		"manifest: half.csv, cut: {at: marks, marks: '{path}.txt'}":          "ann/1/1-1@500ms-1s",

		"path: d, cut: {at: marks, marks: '{path}.late'}": "error: …a.late:2: the mark at 1.5s lies past the end…",
		"path: d, cut: {at: marks, marks: '{path}.lab'}":  "error: ann/1/a.wav has no label file …a.lab; …",
		"path: d, cut: {at: marks, marks: '{path}.none'}": "error: …no recording gives a cut…(no marks)",
		"path: d, cut: {at: windows, length: 2s}":         "error: …(shorter than a window)",
		"path: d, cut: {at: presses}":                     "error: …a.wav: key presses cannot be heard at a rate…",
		"path: d, cut: {at: windows}":                     "error: …windows need a length…",
		"path: d, cut: {at: presses, hop: 1s}":            "error: …applies only to windows",
	} {
		expect(t, keys, outline(load(t, dir, keys)), want)
	}

	data, err := load(t, dir, "path: d, cut: {at: marks, marks: '{path}.txt'}")
	must(t, err)
	sound, err := data.Takes[0].Audio.Load()
	must(t, err)
	got := fmt.Sprint(data.Takes[0].Labels, len(sound.Channels[0]), sound.Channels[0][0]*32768)
	expect(t, "a cut", got, "map[mark:x recording:ann/1/a.wav] 300 100")
}

func TestARecordingWithoutPressesStaysAsAFailure(t *testing.T) {
	dir := t.TempDir()
	typists, err := simulate.New("keystroke", 2, 1)
	must(t, err)
	typing := typists.Takes[len(typists.Takes)/2].Sound() // the second typist's first
	must(t, audio.WriteWAV(put(t, dir, "d/ann/1/typing.wav", ""), typing, ""))
	must(t, audio.WriteWAV(put(t, dir, "d/ann/1/room.wav", ""), samplesOf(typing, 0, typing.Rate/3), ""))
	data, err := load(t, dir, "path: d, cut: {at: presses}")
	must(t, err)
	room, first := data.Takes[0], data.Takes[1]
	got := fmt.Sprintf("%d %s %s %v", len(data.Takes)-1, room.Place(), room.Failure, first.End-first.Start)
	expect(t, "the word password", got, "8 ann/1/room.wav no presses 200ms")
}
