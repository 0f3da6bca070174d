package keylog

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"earmark/harness/dataset"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/internal/signal/press"
)

func usualRoles(header []string) map[string]int {
	roles := map[string]int{}
	for i, name := range header {
		if name == "PARTICIPANT_ID" {
			name = "user"
		}
		if slices.Contains(dataset.Identifying, name) {
			roles[name] = i
		}
	}
	return roles
}

func write(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log.csv")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t testing.TB, text string) ([]dataset.Take, error) {
	t.Helper()
	return Read(write(t, text), "log.csv", Options{Roles: usualRoles, Fold: strings.ToLower})
}

// spell writes keys as NAME DOWN-UP, in ms from the first press.
func spell(keys []dataset.Key) string {
	var words []string
	for _, key := range keys {
		ms := func(seconds float64) float64 { return math.Round((seconds-keys[0].Down)*1e9) / 1e6 }
		words = append(words, fmt.Sprintf("%s %v-%v", key.Name, ms(key.Down), ms(key.Up)))
	}
	return strings.Join(words, " | ")
}

type stroke struct {
	key      string
	down, up int64 // ms
}

var typed = []stroke{
	{"Shift", 0, 310}, {"H", 190, 280}, {"i", 420, 530}, {",", 505, 590}, {" ", 700, 785}, {`"`, 910, 1003},
	{"NA", 1100, 1177}, {"p", 1290, 1385}, {"p", 1460, 1551}, {"#", 1702, 1790}, {"\n", 1900, 1984}, {"0", 2100, 2180},
}

const typedKeys = `shift 0-310 | h 190-280 | i 420-530 | , 505-590 | space 700-785 | " 910-1003 | na 1100-1177 | ` +
	"p 1290-1385 | p 1460-1551 | # 1702-1790 | enter 1900-1984 | 0 2100-2180"

func rows(header string, row func(stroke) string) string {
	for _, s := range typed {
		header += row(s) + "\n"
	}
	return header
}

func events(header string, row func(key string, isUp int, ms int64) string) string {
	for ms := range int64(3000) {
		for _, s := range typed {
			if isUp := slices.Index([]int64{s.down, s.up}, ms); isUp >= 0 {
				header += row(s.key, isUp, ms) + "\n"
			}
		}
	}
	return header
}

func quoted(key string) string { return `"` + strings.ReplaceAll(key, `"`, `""`) + `"` }

func named(key string) string {
	return cmp.Or(map[string]string{"Shift": "LShiftKey", " ": "Space", "\n": "Return"}[key], key)
}

func TestEveryFormGivesTheSameKeys(t *testing.T) {
	const unixMs = 1_700_100_000_000
	f := fmt.Sprintf
	plain := rows("key,down,up\n", func(s stroke) string { return f("%s,%d,%d", quoted(s.key), s.down, s.up) })
	lines := strings.SplitAfter(strings.Replace(plain, "\"\n\"", "enter", 1), "\n")
	slices.Reverse(lines[1:])
	for form, text := range map[string]string{
		"plain":             plain,
		"Windows":           "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"old Mac":           strings.ReplaceAll(plain, "\n", "\r"),
		"title and remarks": "Typing study\n\n# day 1\n" + plain + "\n,,\n# end\n",
		"newest first":      strings.Join(lines, ""),
		"no quotes": rows("down_ms,key,up_ms\n", func(s stroke) string {
			return f("%d,%s,%d", s.down, s.key, s.up)
		}),
		"no header": rows("", func(s stroke) string { return f("%s,%d,%d", named(s.key), s.down, s.up) }),
		"German": rows("Taste;gedrückt;losgelassen\n", func(s stroke) string {
			return f("%s;%d,%03d;%d,%03d", quoted(s.key), s.down/1000, s.down%1000, s.up/1000, s.up%1000)
		}),
		"Unix seconds, and holds in ms": rows("key, timestamp, dwell time\n", func(s stroke) string {
			return f("%s, %d.%03d, %d", named(s.key), (unixMs+s.down)/1000, s.down%1000, s.up-s.down)
		}),
		"Aalto": rows("PARTICIPANT_ID\tTEST_SECTION_ID\tSENTENCE\tPRESS_TIME\tRELEASE_TIME\tLETTER\tKEYCODE\n",
			func(s stroke) string {
				return f("7\t31\t\"Hi, he said\t%d\t%d\t%s\t%d", unixMs+s.down, unixMs+s.up, s.key, s.key[0])
			}),
		"tens of microseconds": rows("Key,Press Time (10us),Release Time (10us)\n", func(s stroke) string {
			return f("%s,%d,%d", quoted(s.key), (unixMs+s.down)*100, (unixMs+s.up)*100)
		}),
		"no header, and the release first": rows("", func(s stroke) string {
			return f("%s,%d,%d", named(s.key), s.up, s.down)
		}),
		"true for a release": events("t,key,state\n", func(key string, isUp int, ms int64) string {
			return f("%d,%s,%v", ms, named(key), isUp == 1)
		}),
		"pynput": events("", func(key string, isUp int, ms int64) string {
			special := map[string]string{"Shift": "Key.shift_r", " ": "Key.space", "\n": "Key.enter"}
			return f("%c,%s,%d", "PR"[isUp], cmp.Or(special[key], "'"+key+"'"), (unixMs+ms)*1e6+1)
		}),
		"Buffalo": events("", func(key string, isUp int, ms int64) string {
			return f("%s Key%s %d", named(key), []string{"Down", "Up"}[isUp], 63578429792961+ms)
		}),
		"Clarkson, with 1 for a press": events("", func(key string, isUp int, ms int64) string {
			return f("%d\t%d\t%s", 635700000000000000+ms*1e4, 1-isUp, named(key))
		}),
		"Clarkson, with 0 for a press": events("", func(key string, isUp int, ms int64) string {
			return f("%d\t%d\t%s", 635700000000000000+ms*1e4, isUp, named(key))
		}),
		"each release after its press": rows("event,key,time\n", func(s stroke) string {
			return f("down,%s,%d\nup,%[1]s,%[3]d", quoted(s.key), s.down, s.up)
		}),
		"browser": events("type,key,timeStamp\n", func(key string, isUp int, ms int64) string {
			rest := f(",%s,%d.5", quoted(key), 5000+ms)
			return []string{"keydown" + rest + "\nkeypress" + rest, "keyup" + strings.ToLower(rest)}[isUp]
		}),
		"ISO": events("timestamp,key,pressed\n", func(key string, isUp int, ms int64) string {
			at := time.UnixMilli(unixMs + ms).UTC().Format("2006-01-02 15:04:05.999Z07:00")
			return f("%s,%s,%v", at, named(key), isUp == 0)
		}),
	} {
		takes, err := read(t, text)
		if err != nil || len(takes) != 1 {
			t.Errorf("%s: %d takes, %v", form, len(takes), err)
		} else if got := spell(takes[0].Keys); got != typedKeys || takes[0].Labels != nil {
			t.Errorf("%s: labels %v, and\n%s, want\n%s", form, takes[0].Labels, got, typedKeys)
		}
	}
}

func TestWorkbook(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "log.xlsx")
	err := book.SetSheetRow("Sheet1", "A1", &[]any{"key", "down", "up"})
	for i, s := range typed {
		row := []any{strings.Replace(s.key, "\n", "Enter", 1), s.down, s.up}
		err = cmp.Or(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &row))
	}
	if err := cmp.Or(err, book.SaveAs(path)); err != nil {
		t.Fatal(err)
	}
	takes, err := Read(path, "", Options{Roles: usualRoles, Fold: strings.ToLower})
	if err != nil || spell(takes[0].Keys) != typedKeys {
		t.Errorf("%v, %v", takes, err)
	}
}

func TestIrregularTyping(t *testing.T) {
	const ofEvents, ofRows = "event key time_ms;", "key down_ms up_ms;"
	for _, c := range []struct{ text, want string }{
		{ofEvents + "up enter 5;down a 100;up a 180", "a 0-80"},
		{ofEvents + "down a 0;down a 500;down a 530;up a 560;down b 700;up b 790", "a 0-560 | b 700-790"},
		{ofEvents + "down e 0;down n 150;up n 230;down e 400;up e 470", "e 0-NaN | n 150-230 | e 400-470"},
		{ofEvents + "down shift 0;down ! 100;up shift 150;up 1 190", "shift 0-150 | ! 100-190"},
		{ofRows + "a 0 560;a 500 560;a 530 560;b 700 NA;c 900 0;d NA 950", "a 0-560 | b 700-NaN | c 900-NaN"},
		{"0.5  ;1.25  ", "space 0-NaN | space 750-NaN"},
		{"0.5 a;1.25 a;2.0 a", "a 0-NaN | a 750-NaN | a 1500-NaN"},
		{"user key down up;ann a 0 80;Ann b 100 190", "a 0-80 | b 100-190"},
		{"key down up;a 1700100000000000001 1700100000076000004", "a 0-76.000003"},
	} {
		text, want := c.text, c.want
		takes, err := read(t, strings.ReplaceAll(text, ";", "\n"))
		if err != nil || spell(takes[0].Keys) != want {
			t.Errorf("%s: %v, %v; want %s", text, takes, err, want)
		}
	}
}

func TestErrorsNameTheLineAndNoKey(t *testing.T) {
	again := rows("", func(s stroke) string { return fmt.Sprintf("%s,%d,%d", named(s.key), s.down+40, s.up+40) })
	for text, want := range map[string]string{
		"key,down,up\na,0,80\nb,secret,190\n":                            ":3: the time of the press is neither",
		"key,down,up\na,0,80\nb,200,190\n":                               ":3: the key is released before",
		"key,down,up\na,0,80\nsecret,b,100,190\n":                        ":3: the row does not have 3 cells",
		"key,down,up\na,0,80\nsecret\n":                                  ":3: the row does not have 3 cells",
		"key,down,up\na,0,80\nb,\"1,100\",\"1,190\"\n":                   ":3: the time of the press has a comma",
		"key,down,up\na,0,3500\nb,7000,11000\n":                          ":2: the unit of the times is not certain",
		"key,down,up\na,1.7E+18,1.7E+18\n":                               ":2: the unit of the times is not certain",
		"user,key,down,up\nann,a,0,80\n,b,100,190\n":                     ":3: the user is empty",
		"user,key,down,up\nann,a,0,80\nTotal,,0,80\n":                    ":3: the user is empty",
		"key,down_ms,up_ms\n" + strings.Repeat("a,1.7E+12,1.7E+12\n", 9): ":2: most keys would be pressed at almost",
		"key,down,up\n": ":1: there are no rows",
		"event,key,t\nP,a,0\nR,a,80\nP,a,200\nR,a,280\nsecret,b,300\n": ":6: the event is neither",
		"key,down,up\n" + rows("", func(s stroke) string {
			return fmt.Sprintf("%s,%d,%d", named(s.key), s.down, s.up)
		}) + again: ":14: the clock starts again",
	} {
		_, err := read(t, text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func TestLabelsHoldNoText(t *testing.T) {
	takes, err := read(t, rows("user,hand,pressure,goal,key,down,up\n", func(s stroke) string {
		return fmt.Sprintf(`ann,left,%d,"Hi, ""p",%s,%d,%d`, s.down%7, quoted(s.key), s.down, s.up)
	}))
	if err != nil || takes[0].User != "ann" || !maps.Equal(takes[0].Labels, map[string]string{"hand": "left"}) {
		t.Errorf("%+v, %v", takes, err)
	}
}

func TestOtherTablesAreNoLogs(t *testing.T) {
	for header, row := range map[string]string{
		"user,key,tempo,timestamp":         "a,%[2]d,9%[2]d.5,17000%[1]d0000",
		"user,take,start,end,level":        "a,%[1]d,%[1]d00,%[1]d50,0.%[2]d",
		"user,take,start,end,count":        "a,%[1]d,%[1]d00,%[1]d50,30%[2]d",
		"path,user,mark,start,end":         "a.wav,a,%[2]d,%[1]d00,%[1]d50",
		"user,press_time,release_time":     "a,0.%[2]d,0.%[2]d5",
		"user,session,H.a,DD.a.b,UD.a.b":   "a,%[1]d,0.1%[2]d,0.2%[2]d,0.1",
		"user,type,time,duration,strength": "a,%[2]d,%[1]d00,%[2]d0,4",
	} {
		text := header + "\n"
		for i := 1; i < 30; i++ {
			text += fmt.Sprintf(row+"\n", i, i*i*7%10)
		}
		if Recognise(write(t, text)) != nil {
			t.Errorf("%s is taken for a key log", header)
		}
	}
}

const writing = "the quick brown fox jumps over the lazy dog"

func TestPressesAsPythonLogsThem(t *testing.T) {
	text := ""
	for i, key := range writing {
		name := strings.Replace("'"+string(key)+"'", "' '", "Key.space", 1)
		text += fmt.Sprintf("2024-01-31 12:00:%02d,%03d: %s\n", i*130/1000, i*130%1000, name)
	}
	takes, err := read(t, text)
	if err != nil || len(takes[0].Keys) != len(writing) || spell(takes[0].Keys[2:4]) != "e 0-NaN | space 130-NaN" {
		t.Errorf("%v, %v", takes, err)
	}
}

func TestKeysAreNeverTakenForUsers(t *testing.T) {
	text := events("", func(key string, isUp int, ms int64) string {
		return fmt.Sprintf("%d,%s,%s,%d", key[0], named(key), []string{"keydown", "keyup"}[isUp], ms)
	})
	if header := Recognise(write(t, text)); header == nil || header.Leading != nil {
		t.Errorf("%+v", header)
	}
}

func TestRowsAreKeys(t *testing.T) {
	for _, c := range []struct {
		header, row string // of a letter, a digit and an event
		want        bool
	}{
		{"user,key,hold_time,flight_time", "a,%[1]c,9%[2]d,1%[2]d0", true},
		{"user,keycode,latency", "a,6%[2]d,1%[2]d0", true},
		{"user,key1,key2,DU.key1.key1", "a,%[1]c,%[1]c,0.%[2]d", true},
		{"user,taste,dauer", "a,%[1]c,9%[2]d", true},
		{"user,event,gap", "a,%[3]s,9%[2]d", true},
		{"user,H.a,DD.a.b,UD.a.b", "a,0.1%[2]d,0.2%[2]d,0.1", false},
		{"user,key_hold_time,backspace_count", "a,9%[2]d.5,%[2]d", false},
		{"user,key_hold_time,flight_time", "a,9%[2]d,1%[2]d0", false},
		{"user,digit,duration,pitch", "a,%[2]d,0.%[2]d,1%[2]d0", false},
		{"user,key,tempo", "a,%[2]d,9%[2]d", false},
	} {
		var table []sheet.Row
		for i, key := range writing {
			row := fmt.Sprintf(c.row, key, i*i*7%10, []string{"keydown", "keyup"}[i%2])
			table = append(table, sheet.Row{Cells: strings.Split(row, ",")})
		}
		if RowsAreKeys(strings.Split(c.header, ","), table) != c.want {
			t.Errorf("%s: want %v", c.header, c.want)
		}
	}
}

func TestFromTimings(t *testing.T) {
	for columns, want := range map[string]string{
		"DD.Shift.r.a DD.t.Shift.r H.a H.Shift.r H.t": "t 0-5000 | Shift.r 2000-6000 | a 3000-6000",
		"H.a H.b UD.a.b": "",
		"H.a DD.a.a age": "",
	} {
		takes := []dataset.Take{{Values: []float32{1, 2, 3, 4, 5}}}
		if FromTimings(takes, strings.Fields(columns)); spell(takes[0].Keys) != want {
			t.Errorf("%s: %s, want %s", columns, spell(takes[0].Keys), want)
		}
	}
}

func TestOffset(t *testing.T) {
	for _, want := range []float64{-0.024, 0.19, 7.5} {
		var logged []dataset.Key
		heard := []press.Stroke{{Press: -1}} // a noise
		for i, s := range typed {
			logged = append(logged, dataset.Key{Down: float64(s.down) / 1000})
			if i != 3 {
				heard = append(heard, press.Stroke{Press: logged[i].Down + want + 0.004*float64(i%3-1)})
			}
		}
		if got, found := Offset(logged, heard); math.Abs(got-want) > 0.001 || found != len(typed)-1 {
			t.Errorf("%v s with %d keys, want %v s", got, found, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("user,key,down,up\nann,a,0,80\nann,,,100,190\nann,\"\n\",300,\n")
	f.Add("P,'m',1700100000000000000\nR,'m',1700100000076000000\nP,',',1700100000176000000\n")
	f.Add("key;time;hold\na;0,5;80\nb;0,7;90\nc;1,2;\n")
	f.Add("0.5 a\n1.25 space\n2.0 a\n")
	f.Fuzz(func(t *testing.T, text string) {
		takes, _ := read(t, text) // an error is a right answer
		for _, take := range takes {
			for i, key := range take.Keys {
				if math.IsNaN(key.Down) || math.IsInf(key.Down, 0) || key.Up < key.Down ||
					i > 0 && key.Down < take.Keys[i-1].Down {
					t.Fatalf("key %d of %v", i, take.Keys)
				}
			}
		}
	})
}
