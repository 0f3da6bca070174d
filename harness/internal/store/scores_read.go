package store

import (
	"archive/zip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"earmark/harness/internal/lfs"
	"earmark/harness/score"
)

// Archive reads what [WriteScores] stored, one set at a time. It is not safe for concurrent use.
type Archive struct {
	Points []Labelled // without their sets

	name    string
	file    io.Closer
	entries map[string]*zip.File
	size    int64
	format  int
	stored  []storedPoint

	lastName   string
	lastLayout layout
}

var errDamaged = errors.New("its parts do not fit together")

// OpenScores reads the list of a file's sweep points. Close the archive after use.
func OpenScores(path string) (*Archive, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	a := &Archive{name: path, file: file}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		err = a.readIndex(file, size)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return a, nil
}

// Close releases the file. Sets that were read stay valid.
func (a *Archive) Close() error { return a.file.Close() }

func (a *Archive) damaged(err error) error {
	return fmt.Errorf("%s is damaged, or is not earmark's scores (%w); run the experiment again", a.name, err)
}

func (a *Archive) readIndex(r io.ReaderAt, size int64) error {
	head := make([]byte, lfs.HeadBytes)
	if _, err := r.ReadAt(head, 0); err == nil && lfs.IsPointer(head) {
		return fmt.Errorf("%s: %w", a.name, lfs.ErrPointer)
	}
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return a.damaged(err)
	}
	a.size, a.entries = size, map[string]*zip.File{}
	for _, entry := range archive.File {
		a.entries[entry.Name] = entry
	}
	contents, err := readJSON[scoresIndex](a, indexName)
	if contents.Format > scoresFormat {
		return fmt.Errorf("%s has format %d, and this earmark reads up to %d; use a newer earmark",
			a.name, contents.Format, scoresFormat)
	}
	if err != nil {
		return a.damaged(err)
	}
	a.format, a.stored = contents.Format, contents.Points
	for _, point := range a.stored {
		if len(point.Keys) != len(point.Values) {
			return a.damaged(errDamaged)
		}
		a.Points = append(a.Points, Labelled{Keys: point.Keys, Values: point.Values, Simulated: point.Simulated})
	}
	return nil
}

// read returns an entry, which is never larger than the file, once its checksum holds.
func (a *Archive) read(name string) ([]byte, error) {
	entry := a.entries[name]
	if entry == nil || entry.UncompressedSize64 > uint64(a.size) {
		return nil, fmt.Errorf("%s is missing or too long", name)
	}
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	content := make([]byte, entry.UncompressedSize64)
	if _, err = io.ReadFull(r, content); err == nil {
		_, err = io.Copy(io.Discard, r) // the checksum is tested at the end
	}
	return content, errors.Join(err, r.Close())
}

func readJSON[T scoresIndex | layout](a *Archive, name string) (value T, err error) {
	content, err := a.read(name)
	if err == nil {
		err = json.Unmarshal(content, &value)
	}
	return value, err
}

// LabelNames lists the further labels of a point's takes, sorted.
func (a *Archive) LabelNames(point int) ([]string, error) {
	l, err := a.layout(point)
	return slices.Sorted(maps.Keys(l.Labels)), err
}

// layout keeps the last one that was read, since a sweep's points mostly share it.
func (a *Archive) layout(point int) (layout, error) {
	name := layoutName(a.stored[point].Layout)
	if name == a.lastName {
		return a.lastLayout, nil
	}
	l, err := readJSON[layout](a, name)
	if err != nil {
		return l, a.damaged(err)
	}
	if a.format == 1 {
		l.fromFormat1()
	}
	if !l.valid() {
		return l, a.damaged(errDamaged)
	}
	a.lastName, a.lastLayout = name, l
	return l, nil
}

// Set reads the scores of one of Points.
func (a *Archive) Set(point int) (*score.Set, error) {
	l, err := a.layout(point)
	if err != nil {
		return nil, err
	}
	content, err := a.read(scoresName(point))
	if err != nil {
		return nil, a.damaged(err)
	}
	set := l.set()
	set.WinnerOnly = a.stored[point].WinnerOnly
	if !decodeScores(set, content) {
		return nil, a.damaged(errDamaged)
	}
	return set, nil
}

// decodeScores reports whether the content is exactly the set's scores.
func decodeScores(set *score.Set, content []byte) (ok bool) {
	for t := range set.Tables {
		content, ok = decodeTable(&set.Tables[t], content)
		if !ok {
			return false
		}
	}
	return len(content) == 0
}

func decodeTable(table *score.Table, content []byte) (rest []byte, ok bool) {
	cells := len(table.Tests) * len(table.Models)
	if (cells+7)/8 > len(content) {
		return nil, false
	}
	scored, rest := content[:(cells+7)/8], content[(cells+7)/8:]
	table.Scores = make([]float64, cells)
	for i := range table.Scores {
		switch {
		case scored[i/8]>>(i%8)&1 == 0:
			table.Scores[i] = math.NaN()
		case len(rest) < 8:
			return nil, false
		default:
			table.Scores[i], rest = math.Float64frombits(binary.LittleEndian.Uint64(rest)), rest[8:]
		}
	}
	return rest, true
}
