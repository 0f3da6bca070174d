package store

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"earmark/harness/internal/base/lfs"
	"earmark/harness/internal/base/memory"
	"earmark/harness/score"
)

// Archive reads what [WriteScores] stored, one set at a time. It is not safe for concurrent use.
type Archive struct {
	Points []Labelled // without their sets

	name    string
	file    io.Closer
	entries *zip.Reader
	size    int64 // which no entry exceeds
	index   scoresIndex

	lastName   string
	lastLayout *score.Set // without scores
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
	a.size, a.entries = size, archive
	err = readJSON(a, indexName, &a.index)
	if a.index.Format > scoresFormat {
		return fmt.Errorf("%s %w", a.name, laterFormat{a.index.Format, scoresFormat})
	}
	if err != nil {
		return a.damaged(err)
	}
	for _, point := range a.index.Points {
		if len(point.Keys) != len(point.Values) {
			return a.damaged(errDamaged)
		}
		a.Points = append(a.Points, Labelled{Keys: point.Keys, Values: point.Values, Simulated: point.Simulated})
	}
	return nil
}

func readJSON[T scoresIndex | layout](a *Archive, name string, into *T) error {
	content, err := readEntry(a.entries, name, a.size)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

// LabelNames lists the further labels of a point's takes, sorted.
func (a *Archive) LabelNames(point int) ([]string, error) {
	set, err := a.layout(point)
	if err != nil || len(set.Takes) == 0 {
		return nil, err
	}
	return slices.Sorted(maps.Keys(set.Takes[0].Labels)), nil // every take has them all
}

// layout returns a point's set without its scores. It keeps the last one, since a sweep's points mostly share it.
func (a *Archive) layout(point int) (*score.Set, error) {
	name := layoutName(a.index.Points[point].Layout)
	if name == a.lastName {
		return a.lastLayout, nil
	}
	var l layout
	if err := readJSON(a, name, &l); err != nil {
		return nil, a.damaged(err)
	}
	if a.index.Format == 1 {
		l.fromFormat1()
	}
	if !l.valid() {
		return nil, a.damaged(errDamaged)
	}
	a.lastName, a.lastLayout = name, l.set()
	return a.lastLayout, nil
}

// Set reads the scores of one of Points. Sets share their takes, tests and models.
func (a *Archive) Set(point int) (*score.Set, error) {
	shared, err := a.layout(point)
	if err != nil {
		return nil, err
	}
	set := *shared
	set.Tables, set.WinnerOnly = slices.Clone(shared.Tables), a.index.Points[point].WinnerOnly
	if err := a.readScores(scoresName(point), set.Tables); err != nil {
		return nil, a.damaged(err)
	}
	return &set, nil
}

func (a *Archive) readScores(name string, tables []score.Table) error {
	entry, err := a.entries.Open(name) // which holds nothing that needs closing
	if err != nil {
		return err
	}
	room := 8 * a.size // a cell takes at least a bit
	for t := range tables {
		cells := len(tables[t].Tests) * len(tables[t].Models)
		if room -= int64(cells); room < 0 {
			return errDamaged
		}
		tables[t].Scores = make([]float64, cells)
		if err := readTable(entry, tables[t].Scores); err != nil {
			return err
		}
	}
	if _, err := io.ReadFull(entry, make([]byte, 1)); !errors.Is(err, io.EOF) { // the end tests the checksum
		return cmp.Or(err, errDamaged)
	}
	return nil
}

// readTable undoes [writeTables] for one table.
func readTable(r io.Reader, scores []float64) error {
	scored := make([]byte, (len(scores)+7)/8)
	if _, err := io.ReadFull(r, scored); err != nil {
		return err
	}
	unscored := 0
	for i := range scores {
		unscored += int(^scored[i/8] >> (i % 8) & 1)
	}
	values := scores[unscored:] // from where each moves forward to its cell
	if _, err := io.ReadFull(r, memory.Bytes(values)); err != nil {
		return err
	}
	for i := range scores {
		if scored[i/8]>>(i%8)&1 == 1 {
			scores[i], values = values[0], values[1:]
		} else {
			scores[i] = math.NaN()
		}
	}
	return nil
}
