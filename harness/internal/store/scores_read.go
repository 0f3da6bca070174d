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
	"math/bits"
	"os"
	"slices"

	"earmark/harness/internal/base/lfs"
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

// open returns an entry, which is never larger than the file.
func (a *Archive) open(name string) (*io.LimitedReader, error) {
	entry := a.entries[name]
	if entry == nil || entry.UncompressedSize64 > uint64(a.size) {
		return nil, fmt.Errorf("%s is missing or too long", name)
	}
	r, err := entry.Open() // which holds nothing that needs closing
	return &io.LimitedReader{R: r, N: int64(entry.UncompressedSize64)}, err
}

// finish checks that an entry was read whole, and that its checksum holds.
func finish(entry *io.LimitedReader) error {
	if entry.N > 0 {
		return errDamaged
	}
	_, err := io.Copy(io.Discard, entry.R)
	return err
}

func readJSON[T scoresIndex | layout](a *Archive, name string) (value T, err error) {
	entry, err := a.open(name)
	if err != nil {
		return value, err
	}
	content := make([]byte, entry.N)
	if _, err = io.ReadFull(entry, content); err != nil {
		return value, err
	}
	if err := finish(entry); err != nil {
		return value, err
	}
	err = json.Unmarshal(content, &value)
	return value, err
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
	name := layoutName(a.stored[point].Layout)
	if name == a.lastName {
		return a.lastLayout, nil
	}
	l, err := readJSON[layout](a, name)
	if err != nil {
		return nil, a.damaged(err)
	}
	if a.format == 1 {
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
	set.Tables, set.WinnerOnly = slices.Clone(shared.Tables), a.stored[point].WinnerOnly
	if err := a.readScores(scoresName(point), set.Tables); err != nil {
		return nil, a.damaged(err)
	}
	return &set, nil
}

func (a *Archive) readScores(name string, tables []score.Table) error {
	entry, err := a.open(name)
	if err != nil {
		return err
	}
	cells := 0
	for _, table := range tables {
		cells += len(table.Tests) * len(table.Models)
	}
	if int64(cells/8) > entry.N {
		return errDamaged
	}
	scores, buffer := make([]float64, cells), make([]byte, 8*blockScores)
	for t := range tables {
		n := len(tables[t].Tests) * len(tables[t].Models)
		tables[t].Scores, scores = scores[:n:n], scores[n:]
		if err := readTable(entry, tables[t].Scores, buffer); err != nil {
			return fmt.Errorf("%w: %w", errDamaged, err)
		}
	}
	return finish(entry)
}

// readTable undoes [storeScores] for one table.
func readTable(r io.Reader, scores []float64, buffer []byte) error {
	scored := make([]byte, (len(scores)+7)/8)
	if _, err := io.ReadFull(r, scored); err != nil {
		return err
	}
	for block := range slices.Chunk(scores, blockScores) {
		count := 0
		for i := 0; i < len(block); i += 8 {
			count += bits.OnesCount8(scored[i/8] << max(i+8-len(block), 0))
		}
		values := buffer[:8*count]
		if _, err := io.ReadFull(r, values); err != nil {
			return err
		}
		for i := range block {
			block[i] = math.NaN()
			if scored[i/8]>>(i%8)&1 == 1 {
				block[i], values = math.Float64frombits(binary.LittleEndian.Uint64(values)), values[8:]
			}
		}
		scored = scored[len(block)/8:]
	}
	return nil
}
