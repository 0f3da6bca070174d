package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"earmark/harness/score"
)

// format1Examples are what testdata/version1.zip holds, so they must not change.
func format1Examples() []Labelled {
	nan, failed := math.NaN(), math.Inf(-1)
	shared := score.Set{
		Users: []string{"007", "zoë b"},
		Takes: []score.Take{
			{Path: "007/1/a.wav", User: 0, Session: "1"},
			{Path: "007/2/a.wav", User: 0, Session: "2"},
			{Path: "zoë b/2/a.wav", User: 1, Session: "2"},
		},
		Tables: []score.Table{{
			Name: "train 1, group 2", Split: "1", SplitName: "train 1", Group: 1, LeftOut: []int{0, 1},
			Models: []score.Model{{User: 0, ID: 4}, {User: 1, ID: 9}},
			Tests: []score.Test{
				{Takes: []int{0}, Claims: score.Others}, {Takes: []int{1}},
				{Takes: []int{2}, User: 1, Claims: score.Own},
			},
			Scores: []float64{nan, 0.1, failed, math.SmallestNonzeroFloat64, nan, -math.Pi},
		}},
	}
	winners := shared
	winners.WinnerOnly, winners.Tables = true, slices.Clone(shared.Tables)
	winners.Tables[0].Scores = []float64{nan, nan, 1, nan, nan, 2}
	keys := []string{"audio.length"}
	return []Labelled{{keys, []string{"1s"}, true, &shared}, {keys, []string{"50ms"}, true, &winners}}
}

// examples use every field. testdata/version2.zip holds them, so they must not change.
func examples() []Labelled {
	points := format1Examples()
	set := points[0].Set
	for i, kind := range []string{"", "replay", "live"} {
		set.Takes[i].Take, set.Takes[i].Labels = strconv.Itoa(i), map[string]string{"kind": kind, "room": "b"}
	}
	set.Tables[0].Tests[1] = score.Test{Takes: []int{1, 0}, User: 1, Attack: "replay", Claims: score.Own}
	return points
}

// describe prints floats exactly, and NaN as equal to itself.
func describe(points []Labelled) string {
	var text strings.Builder
	for _, p := range points {
		fmt.Fprintf(&text, "%q %q %v %+v\n", p.Keys, p.Values, p.Simulated, *p.Set)
	}
	return text.String()
}

func readAll(a *Archive) (points []Labelled, err error) {
	for i, point := range a.Points {
		if point.Set, err = a.Set(i); err != nil {
			return nil, err
		}
		points = append(points, point)
	}
	return points, nil
}

func decode(content []byte) ([]Labelled, error) {
	a := &Archive{name: ScoresName}
	if err := a.readIndex(bytes.NewReader(content), int64(len(content))); err != nil {
		return nil, err
	}
	return readAll(a)
}

func encode(t testing.TB, points []Labelled) []byte {
	var content bytes.Buffer
	if err := WriteScores(&content, points); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func TestStoredScoresStillOpen(t *testing.T) {
	for path, want := range map[string][]Labelled{"version1.zip": format1Examples(), "version2.zip": examples()} {
		a, err := OpenScores("testdata/" + path)
		if err != nil {
			t.Fatal(err)
		}
		a.Points = a.Points[:len(want)] // version1.zip ends with trials outside any table, which no command wrote
		points, err := readAll(a)
		if err != nil || a.Close() != nil || describe(points) != describe(want) {
			t.Errorf("%s: got %s, %v", path, describe(points), err)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	content := encode(t, examples())
	points, err := decode(content)
	if err != nil || describe(points) != describe(examples()) || !bytes.Equal(encode(t, points), content) {
		t.Errorf("got %s, %v", describe(points), err)
	}
}

func TestDamageIsNeverMisread(t *testing.T) {
	content, want := encode(t, examples()), describe(examples())
	for i := range content {
		flipped := slices.Clone(content)
		flipped[i] ^= 0x41
		for _, damaged := range [][]byte{flipped, content[:i]} {
			if points, err := decode(damaged); err == nil && describe(points) != want {
				t.Fatalf("damage at byte %d gave %s", i, describe(points))
			} else if err != nil && !strings.Contains(err.Error(), ScoresName) {
				t.Fatalf("%v does not name the file", err)
			}
		}
	}
}

// pack makes a sound archive of any three entries.
func pack(t testing.TB, index, layout, scores []byte) []byte {
	var content bytes.Buffer
	err := writeZip(&content, []File{
		{Name: indexName, Data: index}, {Name: layoutName(0), Data: layout}, {Name: scoresName(0), Data: scores},
	})
	if err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func TestNewerFormatAsksForNewerEarmark(t *testing.T) {
	_, err := decode(pack(t, []byte(`{"format": 3, "points": "changed"}`), nil, nil))
	if err == nil || !strings.Contains(err.Error(), "later earmark") {
		t.Errorf("got %v", err)
	}
}

func FuzzArchive(f *testing.F) {
	set := examples()[0].Set
	whole := layoutWithoutTables(set)
	for _, table := range set.Tables {
		whole.Tables = append(whole.Tables, layoutOfTable(&table))
	}
	var scores bytes.Buffer
	_ = streamed("", set, writeTables).write(&scores)
	layout, err := json.Marshal(whole)
	if err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(`{"format":2,"points":[{"layout":0}]}`), layout, scores.Bytes())
	f.Fuzz(func(t *testing.T, index, layout, scores []byte) {
		points, _ := decode(pack(t, index, layout, scores))
		for _, point := range points {
			if len(slices.Collect(point.Set.Cells())) > len(scores)/8 {
				t.Error("more trials than scores")
			}
		}
	})
}

// sweep has points of 50 users and 3,400 tests, with one cell in so many scored.
func sweep(points, oneIn int) []Labelled {
	table := score.Table{Models: make([]score.Model, 50), Tests: slices.Repeat([]score.Test{{Takes: []int{0}}}, 3400)}
	set := &score.Set{Users: make([]string, 50), Takes: make([]score.Take, 3400), Tables: []score.Table{table}}
	set.Tables[0].Scores = slices.Repeat([]float64{math.NaN()}, 50*3400)
	for i := 0; i < 50*3400; i += oneIn {
		set.Tables[0].Scores[i] = float64(i)
	}
	return slices.Repeat([]Labelled{{Set: set}}, points)
}

func TestUnscoredCellsTakeOneBit(t *testing.T) {
	if size := len(encode(t, sweep(10, 50))); size > 10*170_000/3 {
		t.Errorf("%d bytes", size)
	}
}

func BenchmarkWrite(b *testing.B) {
	for name, points := range map[string][]Labelled{"14 MB": sweep(10, 1), "mostly unscored": sweep(265, 25)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := WriteScores(io.Discard, points); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
