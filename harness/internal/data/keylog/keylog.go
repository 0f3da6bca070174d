// Package keylog reads key logs as loggers write them, and sets their clocks by the sound.
//
// A log is what someone typed, so no message of this package quotes a cell.
package keylog

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// Options say what the settings know of a log.
type Options struct {
	Unit   string                               // of the times, if it is given
	Roles  func(header []string) map[string]int // the columns of user, session and take; -1 for a missing one
	Labels []string                             // columns that tell takes apart as those do
	Fold   func(label string) string            // is the same for labels that are one
	Sheets []string                             // of a workbook
}

// take is the rows that have the same user, session and take.
type take struct {
	dataset.Take
	further []string // the cell of each further column, or varies
	origin  int64    // of the clock
	entries []entry
}

const varies = "\x00"

// entry is one row, in the file's unit from the take's origin. An event has one of the times, and NaN for the other.
type entry struct {
	down, up  float64
	key, line int32
}

func (e entry) time() float64 {
	if math.IsNaN(e.down) {
		return e.up
	}
	return e.down
}

// Read returns a file's takes. Each has Keys, the labels that the file has columns for, and the Path NAME:LINE.
func Read(path, name string, o Options) ([]dataset.Take, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close() //nolint:errcheck // it is only read
	f, err := begin(opened, o.Sheets)
	if err != nil {
		return nil, err
	}
	if f.fail(f.findLabels(o)); f.err == nil {
		f.readTakes(name, o.Fold)
	}
	if f.err == nil {
		f.err = f.makeKeys(o.Unit)
	}
	if f.err != nil {
		return nil, f.err
	}
	f.addLabels()
	return slice.Map(f.takes, func(t *take) dataset.Take { return t.Take }), nil
}

func (f *file) readTakes(name string, fold func(string) string) {
	byCells, byLabels := map[string]*take{}, map[string]*take{}
	var labels []byte
	for cells := range f.rows() {
		labels = labels[:0]
		for _, c := range f.identifying {
			labels = append(append(labels, strings.TrimSpace(cells[c.index])...), 0)
		}
		t := byCells[string(labels)]
		if t == nil {
			folded := strings.Join(slice.Map(strings.Split(string(labels), "\x00"), fold), "\x00")
			if byLabels[folded] == nil {
				byLabels[folded] = f.newTake(name, cells)
				f.takes = append(f.takes, byLabels[folded])
			}
			t = byLabels[folded]
			byCells[string(labels)] = t
		}
		for i, c := range f.further {
			if t.further[i] != strings.TrimSpace(cells[c.index]) {
				t.further[i] = varies
			}
		}
		f.add(t, cells)
	}
}

var noLabel = regexp.MustCompile(`(?i)^(|(grand )?totals?|average|mean)$|[\p{Cc}\x{FFFD}]`)

func (f *file) newTake(name string, cells []string) *take {
	t := &take{Take: dataset.Take{Path: fmt.Sprint(name, ":", f.line)}}
	own := func(c column) string { return strings.Clone(strings.TrimSpace(cells[c.index])) }
	for _, c := range f.identifying {
		if slices.Contains(dataset.Identifying, c.name) && (noLabel.MatchString(own(c)) || sheet.IsError(own(c))) {
			f.fail(fmt.Errorf("the %s is empty, an error, a total or not UTF-8; correct or delete the row", c.name))
		}
		t.SetLabel(c.name, norm.NFC.String(own(c)))
	}
	t.further = slice.Map(f.further, own)
	return t
}

func (f *file) add(t *take, cells []string) {
	down, up, err := f.times(cells)
	if f.fail(err); !down.known && !up.known {
		return
	}
	if t.entries == nil {
		t.origin = down.whole
		if !down.known {
			t.origin = up.whole
		}
	}
	e := entry{down.since(t.origin), up.since(t.origin), f.keyOf(cells), int32(f.line)}
	if f.has(holdRole) {
		e.up = up.since(0) // until its unit is known
	}
	t.entries = append(t.entries, e)
}

// addLabels makes a label of each further column that never changes within a take, unless it holds what was typed.
func (f *file) addLabels() {
	for i, c := range f.further {
		typed := slice.Filter(f.takes, func(t *take) bool { return wasTyped(t.further[i], t.Keys) })
		changes := slices.ContainsFunc(f.takes, func(t *take) bool { return t.further[i] == varies })
		if changes || 4*len(typed) >= len(f.takes) {
			continue
		}
		for _, t := range f.takes {
			t.SetLabel(c.name, norm.NFC.String(t.further[i]))
		}
	}
}

// wasTyped reports whether a text is a sentence, or begins as a take does.
func wasTyped(text string, keys []dataset.Key) bool {
	const mostWords, compared = 3, 4
	start := ""
	for i := 0; i < len(keys) && len(start) < compared; i++ {
		if len(keys[i].Name) == 1 {
			start += keys[i].Name
		}
	}
	words := strings.Fields(strings.ToLower(text))
	return len(words) > mostWords || len(start) == compared && strings.HasPrefix(strings.Join(words, ""), start)
}
