package store

import (
	"archive/zip"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"earmark/harness/score"
)

// ScoresName is the file of a results folder that holds every score. docs/other-tools.md specifies it.
const ScoresName = "scores.zip"

const (
	scoresFormat = 2
	indexName    = "index.json"
)

// Labelled is a set and the sweep point that it belongs to.
type Labelled struct {
	Keys, Values []string
	Simulated    bool
	Set          *score.Set
}

func layoutName(point int) string { return "layouts/" + strconv.Itoa(point) + ".json" }
func scoresName(point int) string { return "scores/" + strconv.Itoa(point) }

// WriteScores stores the sets exactly. The same sets give the same bytes.
func WriteScores(w io.Writer, sets []Labelled) error {
	archive := zip.NewWriter(w)
	contents := scoresIndex{Format: scoresFormat}
	var buffer []byte
	for i, point := range sets {
		set := point.Set
		first := slices.IndexFunc(sets, func(other Labelled) bool { return sameLayout(other.Set, set) })
		contents.Points = append(contents.Points,
			storedPoint{point.Keys, point.Values, point.Simulated, set.WinnerOnly, first})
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

func storeJSON[T scoresIndex | layout](archive *zip.Writer, name string, value T) error {
	content, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return storeEntry(archive, name, content)
}

func sameLayout(a, b *score.Set) bool {
	sameTable := func(s, t score.Table) bool {
		return s.Name == t.Name && s.Split == t.Split && s.SplitName == t.SplitName && s.Group == t.Group &&
			slices.Equal(s.LeftOut, t.LeftOut) && slices.Equal(s.Models, t.Models) &&
			slices.EqualFunc(s.Tests, t.Tests, score.Test.Equal)
	}
	sameTake := func(s, t score.Take) bool {
		return s.Path == t.Path && s.User == t.User && s.Session == t.Session && s.Take == t.Take &&
			maps.Equal(s.Labels, t.Labels)
	}
	return slices.Equal(a.Users, b.Users) && slices.EqualFunc(a.Tables, b.Tables, sameTable) &&
		slices.EqualFunc(a.Takes, b.Takes, sameTake)
}

// appendScores writes each table as one bit for every cell, set if it is scored, and then those cells.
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
	return b
}
