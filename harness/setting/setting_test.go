package setting_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "earmark/harness/internal/base/testenv"
	"earmark/harness/setting"
)

type shape interface{ corners() int }

type square struct {
	Side float64 `key:"side" default:"2" min:"0"`
}

type circle struct {
	Radius float64 `key:"radius" required:"true"`
}

func (*square) corners() int { return 4 }
func (*circle) corners() int { return 0 }

func init() {
	setting.Register[shape]("square", "", setting.New[square]())
	setting.Register[shape]("big", "", &square{Side: 9})
	setting.Register[shape]("circle", "", setting.New[circle]())
}

type figure struct {
	Type setting.Choice[shape] `key:"type" default:"square"`
}

type pen struct {
	Width  int    `key:"width" default:"1" min:"1" max:"9" unit:"mm"`
	Colour string `key:"colour" default:"black" oneof:"black red"`
}

func (p *pen) Check() error {
	if p.Colour == "red" && p.Width > 5 {
		return setting.Errorf("width", "too wide for red")
	}
	return nil
}

type drawing struct {
	Count  int                `key:"count"`
	Share  float64            `key:"share"`
	Wait   time.Duration      `key:"wait"`
	Filled bool               `key:"filled" default:"true"`
	Labels []string           `key:"labels"`
	Sizes  []int              `key:"sizes" default:"[1, 2]"`
	File   setting.Path       `key:"file"`
	Pen    pen                `key:"pen"`
	Change setting.Patch[pen] `key:"change"`
	Spare  *pen               `key:"spare"`
	Pens   setting.Map[pen]   `key:"pens"`
	Figure figure             `key:"figure"`
}

var source = setting.Source{Name: "d.yaml", Dir: "home"}

func TestValuesAreReadAsTyped(t *testing.T) {
	got, err := setting.Read[drawing](`
count: 010
share: 1e-3
sizes: [0,1,2]
wait: 1.5 s
filled: No
labels: [008, 010, no]
file: a\b.wav
pen: &thick {width: 4}
change: {colour: red}
pens: {z: {<<: *thick, colour: red}, a: }
figure: {type: big}`, source)
	want := &drawing{
		Count: 10, Share: 0.001, Wait: 1500 * time.Millisecond, Labels: []string{"008", "010", "no"}, Sizes: []int{0, 1,
			2},
		File: setting.Path(filepath.Join("home", "a", "b.wav")), Pen: pen{4, "black"},
		Change: setting.Patch[pen]{Value: pen{1, "red"}, Keys: []string{"colour"}},
		Pens:   setting.Map[pen]{{"z", pen{4, "red"}}, {"a", pen{1, "black"}}},
		Figure: figure{setting.Choice[shape]{Name: "big", Value: &square{9}}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v\nwant %+v", got, err, want)
	}
	if patched := got.Change.Over(got.Pen); patched != (pen{4, "red"}) {
		t.Errorf("the patch gave %+v", patched)
	}
}

func TestMistakesHavePlaceAndRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"count: 2.5":                        `d.yaml:1:8: count: "2.5" is not a whole number`,
		"cuont: 8":                          `d.yaml:1:1: unknown key "cuont"; did you mean "count"?`,
		"sizes: [1, ~, 2]":                  `d.yaml:1:12: sizes: has no value`,
		"share: .nan":                       `d.yaml:1:8: share: ".nan" is not a number`,
		"share: 0,5":                        `d.yaml:1:8: share: "0,5" is not a number`,
		"wait: 5":                           `d.yaml:1:7: wait: "5" is not a time with its unit`,
		"count: 1\n---\ncount: 2":           `d.yaml:2:1: a second YAML document`,
		"count: 1\ncount: 2":                `d.yaml:2:1: "count" is given twice, first on line 1`,
		"pen:\n\twidth: 2":                  `d.yaml:2:1: indented with a tab`,
		"file: {user}/x.wav":                `d.yaml:1:5: a value that starts with { or * needs quotes`,
		"? [1]\n: 2\n<<: {count: 1}":        `d.yaml:1:3: a key must be plain text`,
		"pen: {width: 10}":                  `d.yaml:1:14: pen.width: 10 is above the most allowed, 9 mm`,
		"pen: {colour: rde}":                `d.yaml:1:15: pen.colour: unknown value "rde"; did you mean "red"?`,
		"pen: {colour: red, width: 6}":      `d.yaml:1:27: pen.width: too wide for red`,
		"figure: circle":                    `d.yaml:1:9: figure: expected keys and values, such as {type: circle}`,
		"figure: {type: circle}":            `d.yaml:1:9: figure.radius: is missing`,
		"figure: {radius: 1}":               `d.yaml:1:10: figure: "radius" does not apply to type square`,
		"figure: {type: cirlce, radius: 1}": `d.yaml:1:16: figure.type: unknown value "cirlce"; did you mean "circle"?`,
		"sizes: [1s, 0,5s]":                 `d.yaml:1:13: 0,5s would be two values`,
		"sizes: [0,1, 0,5]":                 `d.yaml:1:9: 0,1 would be two values`,
		"file: Test: one":                   `d.yaml:1:1: a value that holds a colon needs quotes`,
		`file: "C:\Users"`:                  `d.yaml:1:5: between double quotes a backslash`,
		"count:\u00a01\nshare: 1":           `d.yaml:1:1: holds a no-break space`,
		"count: [1, 2]":                     `d.yaml:1:8: count: expected one value`,
		"version https://git-lfs.x":         `d.yaml:1:1: this is a Git LFS pointer`,
		"a: &a [*a]":                        `past the limit`,
		"labels: " + strings.Repeat("[", 40) + strings.Repeat("]", 40): `past the limit`,
	} {
		if _, err := setting.Read[drawing](text, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestPresetsAreNotSharedBetweenUses(t *testing.T) {
	if _, err := setting.Read[drawing]("figure: {type: big, side: 0}", source); err != nil {
		t.Fatal(err)
	}
	second, err := setting.Read[drawing]("figure: {type: big}", source)
	if err != nil || second.Figure.Type.Value.(*square).Side != 9 {
		t.Errorf("got %+v, %v", second.Figure.Type.Value, err)
	}
}

func TestEncodedSettingsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := setting.New[drawing]()
		d.Count, d.Share = rapid.IntRange(-1e9, 1e9).Draw(t, "count"), rapid.Float64Range(-1e30, 1e30).Draw(t, "share")
		d.Wait, d.Filled = time.Duration(rapid.Int64Range(0, 1e13).Draw(t, "wait")), rapid.Bool().Draw(t, "filled")
		label := rapid.OneOf(rapid.SampledFrom([]string{"", "~", "null", "007", "1e3", "no", "<<", "a: b", "- x", "\n",
			"{a}"}), rapid.String())
		d.Labels = rapid.SliceOfN(label, 1, 4).Draw(t, "labels")
		d.Figure.Type = setting.Choice[shape]{Name: "big",
			Value: &square{float64(rapid.IntRange(0, 9).Draw(t, "side"))}}
		node := setting.Encode(*d)
		asJSON, _ := json.Marshal(node)
		for _, text := range []string{node.YAML(), node.String(), string(asJSON)} {
			if back, err := setting.Read[drawing](text, source); err != nil || !reflect.DeepEqual(back, d) {
				t.Fatalf("%s\nread back as %+v, %v", text, back, err)
			}
		}
	})
}

type stencil struct {
	Outline setting.Path `key:"outline"`
}

func (*stencil) corners() int { return 0 }

func TestPathsAreFoundAtAnyDepth(t *testing.T) {
	type album struct {
		Unset  setting.Path           `key:"unset"`
		List   []setting.Path         `key:"list"`
		Map    setting.Map[stencil]   `key:"map"`
		Patch  setting.Patch[stencil] `key:"patch"`
		Spare  *stencil               `key:"spare"`
		Absent *stencil               `key:"absent"`
		Figure figure                 `key:"figure"`
	}
	text := `{list: [a, b], map: {x: {outline: c}}, patch: {outline: d}, spare: {outline: e}}`
	settings, err := setting.Read[album](text, setting.Source{})
	if err != nil {
		t.Fatal(err)
	}
	settings.Figure.Type.Value = &stencil{"f"}
	if got := setting.Paths(settings); !slices.Equal(got, []setting.Path{"a", "b", "c", "d", "e", "f"}) {
		t.Errorf("got %q", got)
	}
	if got := setting.Paths(settings.Figure.Type.Value); !slices.Equal(got, []setting.Path{"f"}) {
		t.Errorf("behind an interface, got %q", got)
	}
}

type holder[T any] struct {
	Depth T `key:"depth"`
}

func (*holder[T]) corners() int { return 0 }

func TestUnsupportedTypesAreRefusedWhenRegistered(t *testing.T) {
	for _, defaults := range []shape{
		&holder[float32]{}, &holder[int64]{}, &holder[uint]{}, &holder[map[string]int]{}, &holder[[2]int]{},
		&holder[[]float32]{}, &holder[setting.Map[any]]{}, &holder[*holder[byte]]{}, &holder[[]setting.Choice[shape]]{},
	} {
		func() {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.Contains(message, ".Depth has the unsupported type") {
					t.Errorf("%T: %s", defaults, message)
				}
			}()
			setting.Register("unsupported", "", defaults)
		}()
	}
}
