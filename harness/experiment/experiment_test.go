package experiment_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"earmark/experiments"
	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/setting"
)

const base = `dataset: {simulate: skull}
system:
  features: {preset: htk}
  classifier: {type: hmm, mixtures: 4}
`

func parse(text string, overrides experiment.Overrides) (*experiment.Experiment, error) {
	return experiment.Parse(
		"e",
		[]byte(text),
		setting.Source{Name: "e.yaml", Dir: string(filepath.Separator) + "home"},
		overrides,
	)
}

func mustParse(t *testing.T, text string, set ...string) *experiment.Experiment {
	t.Helper()
	e, err := parse(text, experiment.Overrides{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func values(e *experiment.Experiment) string {
	var all [][]string
	for _, point := range e.Points {
		all = append(all, point.Values)
	}
	return fmt.Sprint(all)
}

func setups(e *experiment.Experiment) (keys []string) {
	for _, point := range e.Points {
		keys = append(keys, setting.Key(point.Setup))
	}
	return keys
}

func hmm(point experiment.Point) *classifier.HMM {
	return point.System.Classifier.Type.Value.(*classifier.HMM)
}

const swept = base + `sweep:
  system.classifier.mixtures: [08, 16]
  system.classifier:
    one: {type: hmm}
    three: {type: hmm, states: 3, mixtures: 2}
skip: [{system.classifier: one, system.classifier.mixtures: 16}]
baseline: {system.classifier: one}
`

func TestShorterKeysApplyFirstAndValuesStayAsTyped(t *testing.T) {
	e := mustParse(t, swept)
	if got, want := values(e), "[[08 one] [08 three] [16 three]]"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	if got := hmm(e.Points[1]); got.States != 3 || got.Mixtures != 8 {
		t.Errorf("got %+v", got)
	}
}

func TestASweptValueReplacesAndNeverMerges(t *testing.T) {
	if got := hmm(
		mustParse(t, base+"sweep: {system.classifier: [{type: hmm, states: 2}]}").Points[0],
	); got.Mixtures == 4 {
		t.Errorf("the file's mixtures survived: %+v", got)
	}
}

func TestSet(t *testing.T) {
	for set, want := range map[string]string{
		"system.classifier=three":            "[[08 three] [16 three]]",
		"system.classifier.mixtures=[2, 16]": "[[2 one] [2 three] [16 three]]",
		"system.classifier={type: hmm}":      "[[08 {type: hmm}] [16 {type: hmm}]]",
		"system.classifier.mixtures=":        "[[one] [three]]",
		"sweep={seed: [1, 2]}":               "[[1] [2]]",
		"sweep.audio.length=1s":              "[[08 one 1s] [08 three 1s] [16 three 1s]]",
	} {
		if got := values(mustParse(t, swept, set)); got != want {
			t.Errorf("--set %s: got %s, want %s", set, got, want)
		}
	}
	for _, point := range mustParse(t, swept, "system.classifier.states=5", "audio.length=2s").Points {
		if hmm(point).States != 5 || point.Audio.Length != 2*time.Second {
			t.Errorf("%v: --set did not reach into the alternatives", point.Values)
		}
	}
}

func TestDataTakesThePlaceOfTheSource(t *testing.T) {
	dir := t.TempDir()
	for _, text := range []string{
		strings.Replace(base, "skull", "skull, users: 3", 1),
		base + "sweep: {dataset: {a: {simulate: keystroke}, b: {path: elsewhere}}}",
	} {
		e, err := parse(text, experiment.Overrides{Data: dir})
		if err != nil {
			t.Fatal(err)
		}
		for _, point := range e.Points {
			if point.Dataset.Simulate != "" || string(point.Dataset.Path) != dir {
				t.Errorf("got %+v", point.Dataset)
			}
		}
	}
}

func TestAudioOverridesGoKeyByKey(t *testing.T) {
	const yaml = base + "audio: {rate: 8000, length: 2s}\ntest_audio: {length: 1s}"
	point := mustParse(t, yaml, "system.audio.channel=right").Points[0]
	training, tests := point.AudioFor(point.System.Parts()[0])
	if training.Length != 2*time.Second || tests.Length != time.Second || tests.Rate != 8000 ||
		tests.Channel.String() != "right" {
		t.Errorf("training %+v, tests %+v", training, tests)
	}
}

func TestEveryMistakeIsReportedAtOnce(t *testing.T) {
	_, err := parse(`dataset: {simulate: skul}
system:
  features: {preset: htk}
  classifier: {type: hmm, mixtrues: 8, states: 2.5}
protocl: {}
sweep:
  audio.length: [1s, 2]
`, experiment.Overrides{})
	want := `e.yaml:1:21: dataset.simulate: unknown value "skul"; did you mean "skull"?
e.yaml:4:27: system.classifier: unknown key "mixtrues"; did you mean "mixtures"?
e.yaml:4:48: system.classifier.states: "2.5" is not a whole number
e.yaml:5:1: unknown key "protocl"; did you mean "protocol"?
e.yaml:7:22: audio.length: "2" is not a time with its unit, such as 500ms or 1.5s. ` +
		`The longest part of a take that is used, counted from start. 0s keeps the whole take.`
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestRefusals(t *testing.T) {
	hundred := "1000"
	for i := range 100 {
		hundred += fmt.Sprint(", ", 1001+i)
	}
	for addition, want := range map[string]string{
		"sweep: {seed: [1, ~, 2]}":                               "e.yaml:5:19: sweep: seed: an empty value",
		"sweep: {seed: [1, 1]}":                                  "1 is given twice",
		"sweep: {audio.length: [1s], system.audio.length: [2s]}": "own audio overrides it",
		"sweep: {audio: {length: [1s, 2s]}}":                     "write audio.length",
		"sweep: {seed: []}":                                      "has no values",
		"sweep: {title: [a]}":                                    "no key that can be swept",

		"sweep: {system.classifier.k: [1]}": `e.yaml:5:9: system.classifier: "k" does not apply to type hmm`,

		"sweep: {dataset.simulate.users: [1]}":                            "does not apply: dataset.simulate is skull",
		"sweep: {protocol.test_share: [0.5]}":                             "does not apply to type session-split",
		"sweep: {seed: [" + hundred + "], audio.rate: [" + hundred + "]}": "more combinations than the limit",
		"sweep: {audio.length: [1s], system.features: [{files: x.npy}]}":  "audio settings cannot reach",
		"sweep: {seed: [1]}\nbaseline: {seed: 2}":                         `has no value "2"`,
		"sweep: {seed: [1]}\nplot: {x: sed}":                              `did you mean "seed"`,
		"sweep: {seed: [1]}\nskip: [{seed: 1}]":                           "leaves no point",
		"sweep: {audio.length: [1s]}\nselect: [audio.length]":             "set protocol.user_folds",
		"sweep: {dataset.attacks: [1]}":                                   "they would count as honest takes",
		"protocol: {train: [1], test: [1]}":                               "also in train",
		"published: {figures: [{metric: acuracy, value: 97%}]}":           `"acuracy" is not a metric`,
		"published: {figures: [{metric: eer, value: 6.9}]}":               "above the most allowed",
	} {
		_, err := parse(base+addition, experiment.Overrides{})
		if !errors.As(err, &setting.Problems{}) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.70s:\n got %.300v\nwant %s", addition, err, want)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swept)
	if err != nil {
		t.Fatal(err)
	}
	want := setups(mustParse(t, swept))
	for name, text := range map[string]string{
		"byte-order mark": "\uFEFF" + swept,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(swept, "\n", "\r\n"),
		"trailing blanks": strings.ReplaceAll(swept, "\n", " \t\n\n"),
		"markers":         "---\n" + swept + "---\n",
		"no last newline": strings.TrimSpace(swept),
		"empty section":   swept + "audio:\n",
	} {
		if e, err := parse(text, experiment.Overrides{}); err != nil || !slices.Equal(setups(e), want) {
			t.Errorf("%s: another experiment, or %v", name, err)
		}
	}
}

func TestShippedExperimentsResolveToThemselves(t *testing.T) {
	for _, name := range experiments.Names() {
		for _, overrides := range []experiment.Overrides{{}, {Data: "data"}} {
			e, err := experiment.Load(name, overrides)
			if err != nil {
				t.Fatal(err)
			}
			asJSON, _ := json.Marshal(e.Resolved)
			for _, text := range []string{e.Resolved.YAML(), string(asJSON)} {
				if again := mustParse(t, text); !slices.Equal(setups(again), setups(e)) || values(again) != values(e) {
					t.Errorf("%s resolves to another experiment:\n%s", name, text)
				}
			}
		}
	}
}

func TestASweepOfPathsKeepsItsNamesWhenRepeated(t *testing.T) {
	e := mustParse(t, base+"sweep: {dataset.path: [a, b]}\nbaseline: {dataset.path: a}", "dataset.simulate=")
	if again := mustParse(
		t,
		e.Resolved.YAML(),
	); values(again) != "[[a] [b]]" ||
		!slices.Equal(setups(again), setups(e)) {
		t.Errorf("it resolves to\n%s", e.Resolved.YAML())
	}
	if _, err := parse(e.Resolved.YAML(), experiment.Overrides{Data: "c"}); err == nil {
		t.Error("--data was ignored")
	}
}

func TestSetTakesAPatternWithoutQuotes(t *testing.T) {
	const pattern = "{user}_{take}.wav"
	got := mustParse(t, base, "dataset={path: here}", "dataset.pattern="+pattern).Points[0].Dataset.Pattern
	if got != pattern {
		t.Errorf("got %q", got)
	}
}

func TestSetPicksAValueThatIsAList(t *testing.T) {
	if got := values(
		mustParse(t, base+"sweep: {protocol.train: [[1], [1, 2]]}", "protocol.train=[1,2]"),
	); got != "[[[1, 2]]]" {
		t.Errorf("got %s", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range experiments.Names() {
		text, _ := experiments.Read(name)
		f.Add(string(text), "seed=2")
	}
	f.Add(swept, "system.classifier=[one]")
	f.Add("? [1]\n: 2\n<<: {name: a}", "a.b=c")
	f.Fuzz(func(t *testing.T, text, set string) {
		e, err := parse(text, experiment.Overrides{Set: []string{set}})
		if err != nil {
			if !errors.As(err, &setting.Problems{}) {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		if _, err := parse(e.Resolved.YAML(), experiment.Overrides{}); err != nil {
			t.Fatalf("the resolved experiment is refused: %v\n%s", err, e.Resolved.YAML())
		}
	})
}
