package store

import (
	"archive/zip"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"

	"earmark/harness/score"
)

// ScoresName is the stored form's name in a results folder.
//
// It is a zip archive of uncompressed entries. index.json holds the format version and
// the sweep points. layouts/N.json holds users, takes and tables, once for all the points
// that share them. scores/N holds point N's tables, each as one bit for every cell, set if
// it is scored, and then those cells as little-endian float64.
const ScoresName = "scores.zip"

const (
	formatVersion = 1
	indexName     = "index.json"
	trialBytes    = 16 // of a listed trial: score, user and model
)

// Labelled is a set and the sweep point that it belongs to.
type Labelled struct {
	Keys, Values []string
	Simulated    bool
	Set          *score.Set
}

type index struct {
	Format int           `json:"format"`
	Points []storedPoint `json:"points"`
}

type storedPoint struct {
	Keys      []string `json:"keys"`
	Values    []string `json:"values"`
	Simulated bool     `json:"simulated"`
	Pruned    bool     `json:"pruned"`
	Layout    int      `json:"layout"` // the first point that has it
	Genuine   int      `json:"listed_genuine,omitempty"`
	Impostor  int      `json:"listed_impostor,omitempty"`
}

// layout is a set without its scores, in columns.
type layout struct {
	Users     []string      `json:"users"`
	Paths     []string      `json:"paths"`
	TakeUsers []int         `json:"take_users"`
	Sessions  []string      `json:"sessions"`
	Tables    []tableLayout `json:"tables"`
}

type tableLayout struct {
	Name       string `json:"name"`
	Split      string `json:"split"`
	Group      int    `json:"group"`
	ModelUsers []int  `json:"model_users"`
	ModelIDs   []int  `json:"model_ids"`
	Takes      []int  `json:"takes"`
	Against    []int  `json:"against"`
	LeftOut    []int  `json:"left_out"`
}

func layoutName(point int) string { return "layouts/" + strconv.Itoa(point) + ".json" }
func scoresName(point int) string { return "scores/" + strconv.Itoa(point) }

// WriteScores stores the sets exactly. The same sets give the same bytes.
func WriteScores(w io.Writer, sets []Labelled) error {
	archive := zip.NewWriter(w)
	contents := index{Format: formatVersion}
	var buffer []byte
	for i, point := range sets {
		set := point.Set
		first := slices.IndexFunc(sets, func(other Labelled) bool { return sameLayout(other.Set, set) })
		contents.Points = append(contents.Points, storedPoint{
			point.Keys, point.Values, point.Simulated, set.WinnerOnly, first, len(set.Listed.Genuine), len(set.Listed.Impostor),
		})
		if first == i {
			if err := storeJSON(archive, layoutName(i), layoutOf(set)); err != nil {
				return err
			}
		}
		buffer = appendScores(buffer[:0], set)
		if err := storeEntry(archive, scoresName(i), buffer); err != nil {
			return err
		}
	}
	if err := storeJSON(archive, indexName, contents); err != nil {
		return err
	}
	return archive.Close()
}

func storeEntry(archive *zip.Writer, name string, content []byte) error {
	const firstOfJanuary1980 = 1<<5 | 1
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, ModifiedDate: firstOfJanuary1980})
	if err == nil {
		_, err = entry.Write(content)
	}
	return err
}

func storeJSON[T index | layout](archive *zip.Writer, name string, value T) error {
	content, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return storeEntry(archive, name, content)
}

func sameLayout(a, b *score.Set) bool {
	return slices.EqualFunc(a.Tables, b.Tables, func(s, t score.Table) bool {
		return s.Name == t.Name && s.Split == t.Split && s.Group == t.Group &&
			slices.Equal(s.Models, t.Models) && slices.EqualFunc(s.Tests, t.Tests, score.Test.Equal) && slices.Equal(s.LeftOut, t.LeftOut)
	}) && slices.Equal(a.Users, b.Users) && reflect.DeepEqual(a.Takes, b.Takes)
}

func layoutOf(set *score.Set) layout {
	l := layout{Users: set.Users}
	for _, take := range set.Takes {
		l.Paths, l.TakeUsers, l.Sessions = append(l.Paths, take.Path), append(l.TakeUsers, take.User), append(l.Sessions, take.Session)
	}
	for _, table := range set.Tables {
		t := tableLayout{Name: table.Name, Split: table.Split, Group: table.Group, LeftOut: table.LeftOut}
		for _, model := range table.Models {
			t.ModelUsers, t.ModelIDs = append(t.ModelUsers, model.User), append(t.ModelIDs, model.ID)
		}
		for _, test := range table.Tests {
			t.Takes, t.Against = append(t.Takes, test.Takes[0]), append(t.Against, int(test.Claims))
		}
		l.Tables = append(l.Tables, t)
	}
	return l
}

func appendScores(b []byte, set *score.Set) []byte {
	for _, table := range set.Tables {
		scored := len(b)
		b = append(b, make([]byte, (len(table.Scores)+7)/8)...)
		for i, value := range table.Scores {
			if !math.IsNaN(value) {
				b[scored+i/8] |= 1 << (i % 8)
				b = binary.LittleEndian.AppendUint64(b, math.Float64bits(value))
			}
		}
	}
	for _, trial := range slices.Concat(set.Listed.Genuine, set.Listed.Impostor) {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(trial.Score))
		b = binary.LittleEndian.AppendUint32(b, uint32(trial.User))
		b = binary.LittleEndian.AppendUint32(b, uint32(trial.Model))
	}
	return b
}
