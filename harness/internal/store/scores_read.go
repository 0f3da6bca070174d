package store

import (
	"archive/zip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"earmark/harness/score"
)

// Archive reads what [WriteScores] stored, one set at a time.
type Archive struct {
	Points []Labelled // without their sets

	name    string
	file    io.Closer
	entries map[string]*zip.File
	size    int64
	stored  []storedPoint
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
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return a.damaged(err)
	}
	a.size, a.entries = size, map[string]*zip.File{}
	for _, entry := range archive.File {
		a.entries[entry.Name] = entry
	}
	contents, err := readJSON[index](a, indexName)
	if contents.Format > formatVersion {
		return fmt.Errorf("%s has format %d, and this earmark reads up to %d; use a newer earmark", a.name, contents.Format, formatVersion)
	}
	if err != nil {
		return a.damaged(err)
	}
	a.stored = contents.Points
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

func readJSON[T index | layout](a *Archive, name string) (value T, err error) {
	content, err := a.read(name)
	if err == nil {
		err = json.Unmarshal(content, &value)
	}
	return value, err
}

// Set reads the scores of one of Points.
func (a *Archive) Set(point int) (*score.Set, error) {
	stored := a.stored[point]
	l, err := readJSON[layout](a, layoutName(stored.Layout))
	if err != nil {
		return nil, a.damaged(err)
	}
	content, err := a.read(scoresName(point))
	if err != nil {
		return nil, a.damaged(err)
	}
	if !l.valid() {
		return nil, a.damaged(errDamaged)
	}
	set := l.set()
	set.WinnerOnly = stored.Pruned
	if !decodeScores(set, stored, content) {
		return nil, a.damaged(errDamaged)
	}
	return set, nil
}

// within reports whether every value can index a list of n.
func within(values []int, n int) bool {
	return !slices.ContainsFunc(values, func(v int) bool { return v < 0 || v >= n })
}

func (l layout) valid() bool {
	users, takes := len(l.Users), len(l.Paths)
	return len(l.TakeUsers) == takes && len(l.Sessions) == takes && within(l.TakeUsers, users) &&
		!slices.ContainsFunc(l.Tables, func(t tableLayout) bool {
			return len(t.ModelIDs) != len(t.ModelUsers) || len(t.Against) != len(t.Takes) || !within(t.ModelUsers, users) ||
				!within(t.LeftOut, users) || !within(t.Takes, takes) || !within(t.Against, int(score.Others)+1)
		})
}

func (l layout) set() *score.Set {
	set := &score.Set{Users: l.Users}
	for i, path := range l.Paths {
		set.Takes = append(set.Takes, score.Take{Path: path, User: l.TakeUsers[i], Session: l.Sessions[i]})
	}
	for _, t := range l.Tables {
		table := score.Table{Name: t.Name, Split: t.Split, Group: t.Group, LeftOut: t.LeftOut}
		for i, user := range t.ModelUsers {
			table.Models = append(table.Models, score.Model{User: user, ID: t.ModelIDs[i]})
		}
		for i, take := range t.Takes {
			test := score.Test{Takes: t.Takes[i : i+1], User: l.TakeUsers[take], Claims: score.Claims(t.Against[i])}
			table.Tests = append(table.Tests, test)
		}
		set.Tables = append(set.Tables, table)
	}
	return set
}

// decodeScores reports whether the content is exactly the set's scores.
func decodeScores(set *score.Set, stored storedPoint, content []byte) (ok bool) {
	for t := range set.Tables {
		if content, ok = decodeTable(&set.Tables[t], content); !ok {
			return false
		}
	}
	trials := len(content) / trialBytes
	if len(content)%trialBytes != 0 || stored.Genuine < 0 || stored.Genuine > trials || stored.Impostor != trials-stored.Genuine {
		return false
	}
	var listed []score.Trial
	for b := range slices.Chunk(content, trialBytes) {
		user, model := binary.LittleEndian.Uint32(b[8:]), binary.LittleEndian.Uint32(b[12:])
		if int(max(user, model)) >= max(len(set.Users), 1) || math.IsNaN(decodeFloat(b)) {
			return false
		}
		listed = append(listed, score.Trial{Score: decodeFloat(b), User: int32(user), Model: int32(model)})
	}
	set.Listed = score.Trials{Genuine: listed[:stored.Genuine:stored.Genuine], Impostor: listed[stored.Genuine:]}
	return true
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
			table.Scores[i], rest = decodeFloat(rest), rest[8:]
		}
	}
	return rest, true
}

func decodeFloat(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) }
