package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/setting"
)

// RecordedFormat is the version of the folder that earmark record writes.
const RecordedFormat = 1

// The files at the top of a recorded folder. A table that would have no row is absent.
const (
	RecordedMarker       = "recording.yaml" // its format, and the record section that it was begun with
	RecordedProbe        = "probe.wav"
	RecordedManifest     = "manifest.csv"
	RecordedKeys         = "keys.csv"
	RecordedRejected     = "rejected.csv"
	RecordedParticipants = "participants.csv"
)

// RecordedColumns are the labels that every recorded take has, after those of the procedure.
var RecordedColumns = []string{"time", "microphone", "output", "volume", "rate", "processing", "browser"}

// IsRecordedColumn reports whether a recorded folder's tables give that name a meaning of their own.
func IsRecordedColumn(name string) bool {
	others := []string{"prompt", "reason", "consented", "withdrawn", "duration", "key"}
	return slices.Contains(slices.Concat(RecordedColumns, others), name) || len(Roles([]string{name})) > 0
}

// IsRecorded reports whether earmark record made the folder.
func IsRecorded(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, RecordedMarker))
	return dir != "" && err == nil
}

// ReadProcedure returns the record section with which a recorded folder was begun.
func ReadProcedure(dir string) (*setting.Node, error) {
	name := filepath.Join(dir, RecordedMarker)
	text, err := sheet.ReadFile(name)
	if err != nil {
		return nil, err
	}
	marker, _ := setting.Parse(text, setting.Source{Name: name})
	format := marker.Get("format")
	if format != nil && format.Text != strconv.Itoa(RecordedFormat) {
		return nil, fmt.Errorf("%s has format %s; this earmark reads format %d", dir, format, RecordedFormat)
	}
	if format == nil || marker.Get("record") == nil {
		return nil, fmt.Errorf("%s is damaged: it lacks the key format or record", name)
	}
	return marker.Get("record"), nil
}

// ReadRecordedTable returns the rows of one of a recorded folder's tables, each by its columns' names.
func ReadRecordedTable(dir, name string) (header []string, rows []map[string]string, err error) {
	text, err := sheet.ReadFile(filepath.Join(dir, name))
	text = bytes.TrimSpace(text)
	onlyHeader := len(text) > 0 && !bytes.ContainsAny(text, "\r\n") // as when its last row was deleted by hand
	if errors.Is(err, fs.ErrNotExist) || onlyHeader {
		return nil, nil, nil
	}
	s, err := ReadSheet(filepath.Join(dir, name))
	if err != nil {
		return nil, nil, err
	}
	header = slice.Map(s.Header.Cells, strings.ToLower)
	for _, row := range s.Rows {
		cells := make(map[string]string, len(row.Cells))
		for i, column := range header {
			cells[column] = row.Cells[i]
		}
		rows = append(rows, cells)
	}
	return header, rows, nil
}

// listRecorded lists the takes of a recorded folder, which needs no setting.
func (l *loader) listRecorded(ctx context.Context) error {
	if l.Render != nil {
		return fmt.Errorf("%s holds recordings, not impulse responses; leave out dataset.render", l.dir)
	}
	procedure, err := ReadProcedure(l.dir)
	if err != nil {
		return err
	}
	collection := &dataset.Collection{Procedure: procedure.YAML(), Rejected: map[string]int{}}
	_, rejected, errRejected := ReadRecordedTable(l.dir, RecordedRejected)
	for _, row := range rejected {
		collection.Rejected[row["reason"]]++
	}
	_, participants, errParticipants := ReadRecordedTable(l.dir, RecordedParticipants)
	for _, row := range participants {
		if row["withdrawn"] != "" {
			collection.Withdrawn++
		}
	}
	l.data.Collection = collection
	if probe, found := l.disk.Find(l.dir, RecordedProbe); found {
		l.data.Probe = l.file(probe)
	}
	manifest, found := l.disk.Find(l.dir, RecordedManifest)
	if !found {
		return fmt.Errorf("%s holds no take yet; record some with earmark record", l.dir)
	}
	t, err := l.readTable([]string{manifest}, nil)
	if err := cmp.Or(err, errRejected, errParticipants); err != nil {
		return err
	}
	return l.listManifest(ctx, t)
}
