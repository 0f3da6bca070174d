package exchange

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

func save(t testing.TB, contents ...string) (paths []string) {
	folder := t.TempDir()
	for i, content := range contents {
		paths = append(paths, filepath.Join(folder, "file"+strconv.Itoa(i+1)))
		if err := os.WriteFile(paths[i], []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func evaluate(t *testing.T, paths []string, distances bool) *study.Result {
	t.Helper()
	run, err := Evaluate(t.Context(), paths, Reading{Distances: distances})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func value(run *study.Result, name string) float64 {
	if e, ok := run.Points[0].Summary.Find(name); ok {
		return e.Value
	}
	return math.NaN()
}

func warns(run *study.Result, words string) bool {
	return strings.Contains(strings.Join(run.Warnings, "\n"), words)
}

// samples all hold the genuine scores 3 5 6 7 and the impostor scores 1 2 4, whose EER is 0.25.
var samples = map[string][]string{
	"pyeer":       {"3\n5\n6\n7\n", " 1\n 2\n 4\n"},
	"named pyeer": {"a b 3\na c d 5\nb e 6\nb f 7\n", "a e 1\na f 2\nb b 4\n"},
	"labelled":    {"3 target\n1 nontarget\n5 target\n6 target\n2 nontarget\n7 target\n4 nontarget\n"},
	"named labelled": {
		"a 1 3 target\nb 1 1 nontarget\na 2 5 target\nb 3 6 target\nb 2 2 nontarget\nb 4 7 target\na 3 4 nontarget\n",
	},
	"trials and scores": {
		"1 23 target\n12 3 nontarget\na 2 target\nb 3 target\nb 2 nontarget\nb 4 target\na 3 nontarget\n",
		"1 23 3\n12 3 1\na 2 5\nb 3 6\nb 2 2\nb 4 7\na 3 4\n",
	},
	"shuffled scores and trials": {
		"a 3 4\n12 3 1\na 2 5\nb 3 6\nb 2 2\nb 4 7\n1 23 3\nc 9 0\n",
		"1 23 target\n12 3 nontarget\na 2 target\nb 3 target\nb 2 nontarget\nb 4 target\na 3 nontarget\n",
	},
	"four columns": {"a a 1 3\nb a 1 1\na a 2 5\nb b 3 6\nb a 2 2\nb b 4 7\na b 3 4\n"},
	"five columns": {"a m a 1 3\nb n a 1 1\na m a 2 5\nb n b 3 6\nb n a 2 2\nb n b 4 7\na m b 3 4\n"},
	"csv": {"probe_template_id,probe_key,probe_subject_id,bio_ref_subject_id,score\n" +
		"1,k,a,a,3\n1,k,a,b,1\n2,k,a,a,5\n3,k,b,b,6\n2,k,a,b,2\n4,k,b,b,7\n3,k,b,a,4\n"},
	"spreadsheet's csv": {"My scores;;\n Score ;Probe_Subject_ID;bio_ref_subject_id\n" +
		"3,0;a;a\n1;a;b\n;;\n\"5\"; a;a \n6;b;b\n2;a;b\n7;b;b\n4e0;b;a\n"},

	"SpeechBrain":              {lines("$e $t $1 $s")},
	"SpeechBrain, with commas": {lines("$e,$t,$1,$s")},
	"marked pyeer": {"genuine 3\ngenuine 5\ngenuine 6\ngenuine 7\n",
		"impostor 1\nimpostor 2\nimpostor 4\n"},
	"VoxCeleb, joined":       {lines("$1 $e $t $s")},
	"VoxCeleb":               {lines("$1 $e $t"), lines("$e $t $s")},
	"VoxCeleb, scores first": {lines("$s $e $t"), lines("$1 $e $t")},
	"VoxCeleb, only scores":  {lines("$1 $e $t"), lines("$s")},
	"scores, then a key":     {lines("$e $t $s"), lines("$e $t $1")},
	"values, then a key":     {lines("$s"), lines("$1")},
	"a key, then scores":     {lines("$1"), lines("$e $t $s")},
	"ASVspoof":               {lines("$t - $b $s")},
	"ASVspoof's protocol":    {lines("$e $t - - $b"), lines("$t $s")},
	"ASVspoof 5":             {"filename\tcm-score\n" + lines("$t\t$s"), "filename\tcm-label\n" + lines("$t\t$b")},
	"NIST SRE": {
		"modelid\tsegmentid\tside\ttargettype\tgender\n" + lines("$e\t$t\ta\t$k\tmale"),
		"modelid\tsegmentid\tside\tLLR\n" + lines("$e\t$t\ta\t$s") + "e0\tt0\tb\t-9\n",
	},
	"label,score":         {"label,score\n" + lines("$1,$s")},
	"label,score, bare":   {lines("$1,$s")},
	"score and label":     {lines("$s $1")},
	"pandas":              {",enrol,test,label,score\n" + lines("$i,$e,$t,$1,$s")},
	"header among blanks": {"score test label\n" + lines("$s $t $1")},
}

// lines spells out the samples' trials: their number, enrolment, test, score, and label in three forms.
func lines(form string) string {
	var text strings.Builder
	for i, value := range []string{"3.5", "1.5", "5.5", "6.5", "2.5", "7.5", "4.5"} {
		label := []string{"1", target, "bonafide"}
		if i%3 == 1 || i == 6 {
			label = []string{"0", nontarget, "spoof"}
		}
		n := strconv.Itoa(i)
		text.WriteString(strings.NewReplacer("$i", n, "$e", "e"+n, "$t", "t"+n, "$s", value,
			"$1", label[0], "$k", label[1], "$b", label[2]).Replace(form) + "\n")
	}
	return text.String()
}

func TestFormatsAsPeopleSaveThem(t *testing.T) {
	for form, change := range map[string]func(string) string{
		"clean":            func(s string) string { return s },
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"CR":               strings.NewReplacer("\n", "\r").Replace,
		"blank lines":      strings.NewReplacer("\n", "\n\n").Replace,
		"tabs":             strings.NewReplacer(" ", " \t", "target", "Target").Replace,
		"byte-order mark":  func(s string) string { return "\ufeff" + s },
		"no final newline": strings.TrimSpace,
		"comment":          func(s string) string { return "# run 7\n" + s },
		"header":           func(s string) string { return "results\n" + s },
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
	} {
		for name, contents := range samples {
			t.Run(name+", "+form, func(t *testing.T) {
				run := evaluate(t, save(t, slice.Map(contents, change)...), false)
				if s := run.Points[0].Summary; value(run, metric.EER) != 0.25 || s.Genuine != 4 || s.Impostor != 3 {
					t.Errorf("got %+v", s)
				}
				named := strings.Contains(name, "columns") || strings.Contains(name, "csv")
				if warns(run, "independent") == named {
					t.Errorf("warnings: %q", run.Warnings)
				}
			})
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	const header = "probe_subject_id,bio_ref_subject_id,score\n"
	for want, contents := range map[string][]string{
		"2 genuine and 0 impostor":       {"1\n2\n", "\n"},
		"0 genuine and 1 impostor":       {"1 nontarget\n"},
		"1 genuine and 0 impostor":       {"a a 1 3\n"},
		"0 genuine and 0 impostor":       {header},
		"holds no scores":                {""},
		"does not say for certain":       {"1\n2\n"},
		"lists trials":                   {"a b target\n"},
		"git lfs pull":                   {"version https://git-lfs.github.com/spec/v1\nsize 5\n", "1\n"},
		"is not text":                    {"\x1f\x8b\x08\x00"},
		`file1:1: "0,5" is not a score`:  {"0,5\n1\n", "1\n"},
		`file2:3: "x" is not a score`:    {"1\n", "1\n\nx\n"},
		"file1:2: some lines":            {"run 2\n1\n", "1\n"},
		`"#N/A" is not a score`:          {"1\n#N/A\n", "1\n"},
		"a user is #N/A":                 {header + "#N/A,a,1\n"},
		"infinitely good":                {"inf\n", "1\n"},
		`first line is "1 target"`:       {"1 target\n2 target\n3 unsure\n"},
		"file1: it seems to say which":   {"a a x 3\nb a x 1\n", "a a x 3\nb a x 1\n"},
		"file2: it seems to say which":   {"1\n", "1 target\n"},
		`no score for the trial "12 3"`:  {"1 23 target\n12 3 nontarget\n", "1 23 5\n"},
		"could be scores or a key":       {"0.7\n0.2\n0.1\n", "1\n0\n"},
		"must then be given by itself":   {lines("$t - $b $s"), lines("$t - $b $s")},
		"must then be given by":          {lines("$e $t $1 $s"), lines("$e $t $1 $s")},
		"neither is a key":               {"a b 0.7\na c 0.2\n", "a b 2\na c 1\n"},
		"2 trials, but":                  {"1 a b\n0 a c\n", "0.7\n"},
		"two different scores":           {"a b target\n", "a b 1\na b 2\n"},
		"file1:3: the line has 5 fields": {"a a 1 3\nb a 1 1\nb c a 1 1\n"},
		"file1:2: the line has 4 fields": {header + "a,a,0,5\n"},
		`is "probe_subject_id,score"`:    {"probe_subject_id,score\n"},
		"file2:1: the line is longer":    {"1\n", strings.Repeat("1", 2*MaxLineBytes)},
	} {
		_, err := Evaluate(t.Context(), save(t, contents...), Reading{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUncertainLayoutsNeedColumns(t *testing.T) {
	for name, c := range map[string]struct{ contents, columns []string }{
		"rows":           {[]string{"3.5 5.5 6.5 7.5\n", "1.5 2.5 4.5\n"}, []string{"scores"}},
		"matrices":       {[]string{"3.5,5.5\n6.5,7.5\n", "1.5,2.5,4.5\n"}, []string{"scores"}},
		"whole rows":     {[]string{"3 5 6 7\n", "1 2 4\n"}, []string{"scores"}},
		"score first":    {[]string{"3.5 a\n5.5 a\n6.5 a\n7.5 a\n", "1.5 a\n2.5 a\n4.5 a\n"}, []string{"score,-"}},
		"two scores":     {[]string{lines("$e $s $k 0.$i")}, []string{"-,score,label,-"}},
		"unknown header": {[]string{"y,cosine\n" + lines("$1,$s")}, []string{"label,score"}},
		"whole numbers":  {[]string{"1,3\n0,1\n1,5\n1,6\n0,2\n1,7\n0,4\n"}, []string{"label,score"}},
		"no users":       {[]string{lines("$e $t x $s $1")}, []string{"model,test,-,score,label"}},
		"ASVspoof 5, with several scores and labels": {
			[]string{
				"spk\tfilename\tcm-score\tsasv-score\n" + lines("$e\t$t\t0.$i\t$s"),
				"spk\tfilename\tcm-label\tasv-label\n" + lines("$e\t$t\tbonafide\t$k"),
			},
			[]string{"model,test,-,score", "model,test,-,label"},
		},
		"numbered key": {
			[]string{lines("$1 9$i 8$i"), lines("9$i 8$i $s")}, []string{"label,model,test", "model,test,score"},
		},
	} {
		paths := save(t, c.contents...)
		first, _, _ := strings.Cut(c.contents[0], "\n")
		_, err := Evaluate(t.Context(), paths, Reading{})
		if !strings.Contains(fmt.Sprint(err), "--columns") || !strings.Contains(err.Error(), strconv.Quote(first)) {
			t.Errorf("%s: got %v", name, err)
		}
		run, err := Evaluate(t.Context(), paths, Reading{Columns: c.columns})
		if err != nil || value(run, metric.EER) != 0.25 || run.Points[0].Summary.Genuine != 4 {
			t.Errorf("%s, with its columns: %v", name, err)
		}
	}
}

func TestRecordingsThatMeetThemselvesAreNoUsers(t *testing.T) {
	run := evaluate(t, save(t, lines("$e $t $1 $s")+"t1 t1 1 9.5\n"), false)
	if s := run.Points[0].Summary; s.Genuine != 5 || s.Impostor != 3 || !near(value(run, metric.EER), 0.2) {
		t.Errorf("got %+v", s)
	}
	if _, err := Evaluate(t.Context(), save(t, lines("$e $t x $s")+"t1 t1 x 9.5\n"), Reading{}); err == nil {
		t.Error("pairs without labels passed for Bob's columns")
	}
}

func TestSubsetsAreNotPooled(t *testing.T) {
	for _, contents := range [][]string{
		{lines("$e $t alaw tx A07 $b notrim eval") + "e x a tx A07 spoof trim progress\n", lines("$t $s") + "x 9\n"},
		{"label,score,split\n" + lines("$1,$s,eval") + "0,9,progress\n"},
		{lines("eval $k $s") + "progress nontarget 9\n"},
	} {
		paths := save(t, contents...)
		if _, err := Evaluate(t.Context(), paths, Reading{}); !strings.Contains(fmt.Sprint(err), "eval, progress") {
			t.Error(err)
		}
		run, err := Evaluate(t.Context(), paths, Reading{Subset: "eval"})
		if err != nil || value(run, metric.EER) != 0.25 || run.Points[0].Summary.Impostor != 3 {
			t.Errorf("%+v, %v", run, err)
		}
	}
}

func TestScoresInAWorkbook(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "s.xlsx")
	err := errors.Join(
		book.SetSheetCol("Sheet1", "A1", &[]any{"Speaker", "a", "a", "a", "b", "a", "b", "b"}),
		book.SetSheetCol("Sheet1", "B1", &[]any{"Claimed speaker", "a", "b", "a", "b", "b", "b", "a"}),
		book.SetSheetCol("Sheet1", "C1", &[]any{"Score", 3, 1, 5, 6, 2, 7, 4}),
		book.SaveAs(path))
	if err != nil {
		t.Fatal(err)
	}
	run := evaluate(t, []string{path}, false)
	if value(run, metric.EER) != 0.25 || !strings.Contains(run.Methods, "user=Speaker,model=Claimed speaker,score") {
		t.Error(value(run, metric.EER), run.Methods)
	}
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 }

func TestHistogram(t *testing.T) {
	run, err := Evaluate(t.Context(), save(t, "3\n5\n6\n7\n", "0\n2\n2\n0\n2\n"), Reading{Histogram: true})
	if err != nil || value(run, metric.EER) != 0.25 || run.Points[0].Summary.Impostor != 6 {
		t.Errorf("got %+v, %v", run, err)
	}
	if _, err := Evaluate(t.Context(), save(t, "3\n", "0.5\n"), Reading{Histogram: true}); err == nil {
		t.Error("half a trial was counted")
	}
}

func TestAttacksAreNoImpostors(t *testing.T) {
	// The threshold of the EER is 4 in Bob's file, and 4.5 in the other.
	bob := strings.ReplaceAll(samples["csv"][0], "\n", ",\n")
	bob = strings.Replace(bob, "score,", "score,probe_attack_type", 1) + "8,k,a,a,9,spoof\n9,k,b,a,2,spoof\n"
	for _, content := range []string{bob, lines("bonafide $k $s") + "A07 spoof 9\nA08 spoof 2\n"} {
		run := evaluate(t, save(t, content), false)
		if value(run, metric.EER) != 0.25 || value(run, "attack_rate_spoof") != 0.5 ||
			run.Points[0].Summary.Genuine != 4 {
			t.Errorf("got %+v", run.Points[0].Summary)
		}
	}
}

func TestDistancesAreNeverFlippedSilently(t *testing.T) {
	paths := save(t, "0.1\n0.2\n", "0.8\n0.9\n")
	if run := evaluate(t, paths, false); value(run, metric.EER) != 1 || !warns(run, "reversed") {
		t.Errorf("undeclared: %v, %q", value(run, metric.EER), run.Warnings)
	}
	if run := evaluate(t, paths, true); value(run, metric.EER) != 0 || warns(run, "reversed") {
		t.Errorf("declared: %v, %q", value(run, metric.EER), run.Warnings)
	}
}

func TestNaNIsAFailedTrial(t *testing.T) {
	run := evaluate(t, save(t, "nan\n5\n6\n7\n", "nan\n1\n2\n3\n6\n"), false)
	if value(run, metric.EER) != 0.25 || run.Points[0].Summary.Impostor != 4 || !warns(run, "Bob") {
		t.Errorf("%v, %q", value(run, metric.EER), run.Warnings)
	}
}

func TestFullMatrixGivesAccuracy(t *testing.T) {
	const matrix = "s2 s2 x 5\ns10 s2 x 1\ns2 s10 x 4\ns10 s10 x 3\ns2 a%20b x 0\ns10 a%20b x 0\n"
	run := evaluate(t, save(t, matrix), false)
	users := run.Points[0].Scores.Users
	if value(run, metric.Accuracy) != 0.5 || !slices.Equal(users, []string{"a b", "s2", "s10"}) {
		t.Errorf("accuracy %v of %q", value(run, metric.Accuracy), users)
	}
	run = evaluate(t, save(t, matrix+matrix), false)
	if !math.IsNaN(value(run, metric.Accuracy)) || run.Points[0].Summary.Genuine != 4 {
		t.Errorf("repeated trials: %+v", run.Points[0].Summary)
	}
}

func TestUsersTypedInTwoWays(t *testing.T) {
	paths := save(t, "zo\u00eb zoe\u0308 x 5\nzo\u00eb Ann y 1\nann Ann y 4\n")
	if _, err := Evaluate(t.Context(), paths, Reading{}); !strings.Contains(fmt.Sprint(err), `"Ann" and "ann"`) {
		t.Error(err)
	}
	for answer, genuine := range map[string]int{"same": 2, "different": 1} {
		run, err := Evaluate(t.Context(), paths, Reading{Lookalikes: answer})
		if err != nil || run.Points[0].Summary.Genuine != genuine {
			t.Errorf("%s: %+v, %v", answer, run, err)
		}
	}
}

func TestJSON(t *testing.T) {
	text, err := JSON(evaluate(t, save(t, "nan\n5\n6\n7\n", "1\n2\n3\n"), false))
	var got struct {
		EER     float64
		EERHigh float64  `json:"eer_high"`
		FAR     *float64 `json:"far_at_tar_97"`
		Notes   map[string]string
	}
	if err != nil || json.Unmarshal([]byte(text), &got) != nil ||
		got.EER != 0.25 || got.EERHigh <= 0.25 || got.FAR != nil || got.Notes["far_at_tar_97"] != metric.NotReached {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestPyEERExamples(t *testing.T) {
	data := os.Getenv("EARMARK_DATA")
	if data == "" {
		t.Skip("EARMARK_DATA is not set")
	}
	for i, want := range []float64{0.080917, 0.044444, 0.117023} {
		stem := filepath.Join(data, "scores-pyeer", "exp"+strconv.Itoa(i+1))
		got := value(evaluate(t, []string{stem + "_true.txt", stem + "_false.txt"}, false), metric.EER)
		if !(math.Abs(got-want) < 1e-6) {
			t.Errorf("%s: got %v, want %v", stem, got, want)
		}
	}
}

func FuzzImport(f *testing.F) {
	for _, contents := range samples {
		f.Add(contents[0], strings.Join(contents[1:], ""))
	}
	f.Add("a a x 1e308\nb a x -1e308\na b x nan\nb b x 5e-324\n", "")
	f.Fuzz(func(t *testing.T, first, second string) {
		files := []*file{newFile("first", strings.NewReader(first), Reading{})}
		if second != "" {
			files = append(files, newFile("second", strings.NewReader(second), Reading{}))
		}
		run, err := measure(files, Reading{})
		if err != nil {
			return
		}
		for _, e := range run.Points[0].Summary.Estimates {
			if e.Note != metric.NotReached && !(0 <= e.Low && e.Low <= e.Value && e.Value <= e.High && e.High <= 1) {
				t.Errorf("%+v is no interval", e)
			}
		}
	})
}

func BenchmarkImportAMillion(b *testing.B) {
	lines := func(header string, line func(user, model, take int, value float64) string) string {
		text, r := bytes.NewBufferString(header), parallel.Random(1)
		for i := range 1_000_000 {
			text.WriteString(line(i/100%100, i%100, i/100, r.NormFloat64()))
		}
		return text.String()
	}
	kind := map[bool]string{true: target, false: nontarget}
	for name, contents := range map[string][]string{
		"pyeer": {"1\n", lines("", func(_, _, _ int, v float64) string { return fmt.Sprintf("%.6f\n", v) })},
		"kaldi": {
			lines("", func(u, m, t int, _ float64) string { return fmt.Sprintf("u%d t%d %s\n", m, t, kind[u == m]) }),
			lines("", func(_, m, t int, v float64) string { return fmt.Sprintf("u%d t%d %.6f\n", m, t, v) }),
		},
		"bob": {lines("probe_key,probe_subject_id,bio_ref_subject_id,score\n", func(u, m, t int, v float64) string {
			return fmt.Sprintf("t%d,u%d,u%d,%.6f\n", t, u, m, v)
		})},
	} {
		paths := save(b, contents...)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Evaluate(b.Context(), paths, Reading{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
