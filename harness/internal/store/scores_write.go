package store

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"earmark/harness/internal/base/memory"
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

// ScoresFile is written straight from the sets when it is saved.
func ScoresFile(sets []Labelled) File {
	return File{Name: ScoresName, stream: func(w io.Writer) error { return WriteScores(w, sets) }}
}

// WriteScores stores the sets exactly. The same sets give the same bytes.
func WriteScores(w io.Writer, sets []Labelled) error {
	var entries []File
	contents := scoresIndex{Format: scoresFormat}
	for i, point := range sets {
		set := point.Set
		first := slices.IndexFunc(sets, func(other Labelled) bool { return sameLayout(other.Set, set) })
		contents.Points = append(contents.Points,
			storedPoint{point.Keys, point.Values, point.Simulated, set.WinnerOnly, first})
		if first == i {
			entries = append(entries, streamed(layoutName(i), set, writeLayout))
		}
		entries = append(entries, streamed(scoresName(i), set, writeTables))
	}
	index, _ := json.Marshal(contents) // texts and whole numbers always encode
	return writeZip(w, append(entries, File{Name: indexName, Data: index}))
}

// streamed is a file that write fills. Its buffer keeps the first error.
func streamed(name string, set *score.Set, write func(*bufio.Writer, *score.Set)) File {
	return File{Name: name, stream: func(w io.Writer) error {
		buffered := bufio.NewWriter(w)
		write(buffered, set)
		return buffered.Flush()
	}}
}

// writeLayout writes a [layout] one table at a time, since all of them may have millions of tests.
func writeLayout(w *bufio.Writer, set *score.Set) {
	const end = "]}"
	head, _ := json.Marshal(layoutWithoutTables(set))
	_, _ = w.Write(bytes.TrimSuffix(head, []byte(end)))
	for i := range set.Tables {
		if i > 0 {
			_ = w.WriteByte(',')
		}
		table, _ := json.Marshal(layoutOfTable(&set.Tables[i]))
		_, _ = w.Write(table)
	}
	_, _ = w.WriteString(end)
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

// writeTables writes each table as one bit for every cell, set if it is scored, and then those cells.
func writeTables(w *bufio.Writer, set *score.Set) {
	var copied []float64
	for _, table := range set.Tables {
		complete := true
		for eight := range slices.Chunk(table.Scores, 8) {
			var scored byte
			for i, value := range eight {
				if !math.IsNaN(value) {
					scored |= 1 << i
				}
			}
			_ = w.WriteByte(scored)
			complete = complete && bits.OnesCount8(scored) == len(eight)
		}
		for block := range slices.Chunk(table.Scores, 1<<14) {
			if !complete {
				copied = slices.DeleteFunc(append(copied[:0], block...), math.IsNaN)
				block = copied
			}
			_, _ = w.Write(memory.Bytes(block))
		}
	}
}
