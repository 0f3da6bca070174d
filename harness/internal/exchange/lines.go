package exchange

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"earmark/harness/internal/data/sheet"
)

// The limits of a score file.
const (
	MaxLineBytes = 1 << 16
	MaxLines     = 500_000_000
)

// file is a score file that is read once, from start to end, so that it may be a pipe.
type file struct {
	name          string
	text          *bufio.Reader
	hash          *xxh3.Hasher // of what has been read
	distances     bool
	subset        string // whose trials are read, if the file names any
	subsets       names  // all that it names
	opening       []byte // its start, by which its scheme is recognised
	firstLine     string // but for blank ones and comments
	firstWidth    int    // of the first line of data
	expectedLines int    // from its size, if that is known
	line          int    // the one being read, from 1
	simulated     bool   // its rows say so
	warnings      []string
}

func newFile(name string, r io.Reader, how Reading) *file {
	hash := xxh3.New()
	text := sheet.Decoded(bufio.NewReaderSize(io.TeeReader(r, hash), MaxLineBytes))
	f := &file{name: name, text: bufio.NewReaderSize(text, MaxLineBytes), hash: hash}
	f.distances, f.subset = how.Distances, how.Subset
	start, _ := f.text.Peek(MaxLineBytes) // an error comes again on reading
	f.opening = bytes.Clone(start)
	f.simulated = bytes.Contains(f.opening, []byte(simulated+"/")) ||
		strings.HasPrefix(filepath.Base(name), simulated+"-")
	for line := range strings.Lines(string(f.opening)) {
		if len(splitAtBlanks(nil, []byte(line))) > 0 {
			f.firstLine = strings.TrimSpace(line)
			break
		}
	}
	return f
}

func (f *file) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.name, f.line, fmt.Sprintf(format, args...))
}

func (f *file) warnf(format string, args ...any) {
	f.warnings = append(f.warnings, f.name+": "+fmt.Sprintf(format, args...))
}

// openingLines yields the numbers and fields of the first whole lines, but for blank ones and comments.
func (f *file) openingLines(separator byte) iter.Seq2[int, [][]byte] {
	return func(yield func(int, [][]byte) bool) {
		text, number := f.opening, 0
		if end := bytes.LastIndexByte(text, '\n'); len(text) == MaxLineBytes && end > 0 {
			text = text[:end]
		}
		for line := range bytes.Lines(text) {
			number++
			fields, _ := splitFields(nil, line, separator)
			if len(fields) > 0 && !yield(number, fields) {
				return
			}
		}
	}
}

// eachLine calls read with the fields of every line below the header, but for blank ones and comments.
// They are valid only during the call. Where the scheme fixes their number, there are that many.
func (f *file) eachLine(l scheme, read func(fields [][]byte) error) error {
	scanner := bufio.NewScanner(f.text)
	scanner.Buffer(make([]byte, MaxLineBytes), MaxLineBytes)
	fixedWidth := !l.scoreLast && !l.has(scoresRole)
	var fields [][]byte
	header, headerWidth := "", 0
	subsetColumn := slices.Index(l.roles, subsetRole)
	for scanner.Scan() {
		f.line++
		var err error
		fields, err = splitFields(fields[:0], scanner.Bytes(), l.separator)
		if f.line <= l.header {
			header, headerWidth = scanner.Text(), len(fields)
			continue
		}
		// Further columns are empty, or stand under an empty head.
		for fixedWidth && l.separator != 0 && len(fields) > len(l.roles) &&
			(len(fields[len(fields)-1]) == 0 || len(fields) <= headerWidth) {
			fields = fields[:len(fields)-1]
		}
		switch {
		case err != nil:
			return f.errorf("a quotation mark is unmatched, or stands within a field")
		case len(fields) == 0, header == string(scanner.Bytes()): // files that were joined repeat their header
			continue
		case fixedWidth && len(fields) != len(l.roles):
			return f.errorf("the line has %d fields, where the columns are %s; "+
				"write decimals with a point, and a space within a name as %%20", len(fields), l)
		}
		if subsetColumn >= 0 {
			f.subsets.of(fields[subsetColumn])
			if f.subset != "" && f.subset != string(fields[subsetColumn]) {
				continue
			}
		}
		f.firstWidth = cmp.Or(f.firstWidth, len(fields))
		if err := read(fields); err != nil {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		f.line++
		return f.errorf("the line is longer than %d bytes; a score file is text with one trial on each line",
			MaxLineBytes)
	}
	return scanner.Err()
}

// splitFields appends a line's fields. A comment has none, nor has a line of empty fields.
func splitFields(fields [][]byte, line []byte, separator byte) ([][]byte, error) {
	switch {
	case len(line) > 2 && string(line[:3]) == "```":
		return fields, nil
	case separator == 0:
		return splitAtBlanks(fields, line), nil
	case bytes.HasPrefix(line, []byte("#")) && bytes.IndexByte(line, separator) < 0:
		return fields, nil
	case bytes.IndexByte(line, '"') >= 0:
		reader := csv.NewReader(bytes.NewReader(bytes.TrimRight(line, " \n")))
		reader.Comma, reader.TrimLeadingSpace = rune(separator), separator != '\t'
		cells, err := reader.Read()
		if err != nil {
			return nil, err
		}
		for _, cell := range cells {
			fields = append(fields, bytes.TrimSpace([]byte(cell)))
		}
	default:
		for field := range bytes.SplitSeq(line, []byte{separator}) {
			fields = append(fields, bytes.TrimSpace(field))
		}
	}
	if !slices.ContainsFunc(fields, func(field []byte) bool { return len(field) > 0 }) {
		return fields[:0], nil
	}
	return fields, nil
}

func splitAtBlanks(fields [][]byte, line []byte) [][]byte {
	for i := 0; i < len(line); i++ {
		start := i
		for i < len(line) && line[i] > ' ' {
			i++
		}
		if i > start {
			fields = append(fields, line[start:i])
		}
	}
	if len(fields) > 0 && fields[0][0] == '#' && !sheet.IsError(string(fields[0])) {
		return fields[:0]
	}
	return fields
}

// isNumber also holds for a number that is badly written, which must not pass for a header.
func isNumber(field []byte) bool {
	_, err := strconv.ParseFloat(string(field), 64)
	return err == nil || len(field) > 0 && len(bytes.Trim(field, `0123456789+-.,;%"eE`)) == 0
}

// numberText spells a field as Go reads numbers. An empty one is NaN.
func numberText(field []byte, separator byte) []byte {
	switch {
	case len(field) == 0:
		return []byte("nan")
	case separator == ';': // spreadsheets choose semicolons because of decimal commas
		return bytes.Replace(field, []byte(","), []byte("."), 1)
	}
	return field
}

// score reads a field so that larger means more alike. NaN is a failed trial.
func (f *file) score(field []byte) (float64, error) {
	if f.line > MaxLines {
		return 0, f.errorf("the file has more than %d lines; keep a sample of its impostor trials", MaxLines)
	}
	value, err := strconv.ParseFloat(string(field), 64)
	if err != nil {
		return 0, f.errorf("%.40q is not a score; write it like -12.5 or 3e-4, in a field of its own, "+
			"or nan if the trial failed", field)
	}
	if f.distances {
		value = 0 - value // not -0
	}
	if math.IsInf(value, 1) {
		return 0, f.errorf("%q is an infinitely good score, which no threshold refuses; "+
			"if these are distances, pass --distances", field)
	}
	if math.IsNaN(value) || math.IsInf(value, -1) {
		return math.Inf(-1), nil
	}
	return value, nil
}
