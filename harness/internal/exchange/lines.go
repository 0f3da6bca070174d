package exchange

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a score file.
const (
	MaxLineBytes = 1 << 16
	MaxLines     = 500_000_000
)

// file is a score file that is read once, from start to end, so that it may be a pipe.
type file struct {
	name      string
	text      *bufio.Reader
	hash      *xxh3.Hasher // of what has been read
	distances bool
	line      int  // the one being read, from 1
	failed    int  // scores read as failed trials
	simulated bool // its rows say so
	warnings  []string
}

func newFile(name string, r io.Reader, distances bool) *file {
	hash := xxh3.New()
	text := &newlines{Reader: transform.NewReader(bufio.NewReaderSize(io.TeeReader(r, hash), MaxLineBytes),
		unicode.BOMOverride(transform.Nop))}
	return &file{name: name, text: bufio.NewReaderSize(text, MaxLineBytes), hash: hash, distances: distances}
}

func (f *file) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.name, f.line, fmt.Sprintf(format, args...))
}

func (f *file) warnf(format string, args ...any) {
	f.warnings = append(f.warnings, f.name+": "+fmt.Sprintf(format, args...))
}

// opening returns the start of the file without using it up. An error comes again on reading.
func (f *file) opening() []byte {
	start, _ := f.text.Peek(MaxLineBytes)
	return start
}

// sample returns the fields of one of the first lines: the second if there is one, since
// the first may be a header.
func (f *file) sample() [][]byte {
	var sample [][]byte
	for line := range bytes.Lines(f.opening()) {
		if fields := splitFields(nil, line); len(fields) > 0 {
			if sample != nil {
				return fields
			}
			sample = fields
		}
	}
	return sample
}

// eachLine calls read with the fields of every line but blank ones and comments. The
// fields are valid only during the call. A first line that holds no data is a header.
func (f *file) eachLine(isData func(field []byte) bool, read func(fields [][]byte) error) error {
	scanner := bufio.NewScanner(f.text)
	scanner.Buffer(make([]byte, MaxLineBytes), MaxLineBytes)
	var fields [][]byte
	for first := true; scanner.Scan(); {
		f.line++
		if fields = splitFields(fields[:0], scanner.Bytes()); len(fields) == 0 {
			continue
		}
		if first {
			if first = false; !slices.ContainsFunc(fields, isData) {
				f.warnf("line %d was taken for a header", f.line)
				continue
			}
		}
		if err := read(fields); err != nil {
			return err
		}
	}
	if f.line++; errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return f.errorf("the line is longer than %d bytes; a score file is text with one trial on each line",
			MaxLineBytes)
	}
	return scanner.Err()
}

// newlines turns CRLF and CR into LF.
type newlines struct {
	io.Reader
	afterCR bool
}

func (r *newlines) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if !r.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := p[:0]
	for _, b := range p[:n] {
		if b == '\r' {
			kept = append(kept, '\n')
		} else if b != '\n' || !r.afterCR {
			kept = append(kept, b)
		}
		r.afterCR = b == '\r'
	}
	return len(kept), err
}

// splitFields appends a line's fields, which blanks separate. A comment has none.
func splitFields(fields [][]byte, line []byte) [][]byte {
	for i := 0; i < len(line); i++ {
		start := i
		for i < len(line) && line[i] > ' ' {
			i++
		}
		if i > start {
			fields = append(fields, line[start:i])
		}
	}
	if len(fields) > 0 && fields[0][0] == '#' {
		return fields[:0]
	}
	return fields
}

// isNumber also holds for a number that is badly written, which must not pass for a header.
func isNumber(field []byte) bool {
	_, err := strconv.ParseFloat(string(field), 64)
	return err == nil || len(bytes.Trim(field, `0123456789+-.,;%"eE`)) == 0
}

// score reads a field so that larger means more alike. NaN is a failed trial, as in Bob.
func (f *file) score(field string) (float64, error) {
	if f.line > MaxLines {
		return 0, f.errorf("the file has more than %d lines; keep a sample of its impostor trials", MaxLines)
	}
	value, err := strconv.ParseFloat(field, 64)
	if err != nil {
		return 0, f.errorf("%.40q is not a score; write it like -12.5 or 3e-4, in a field of its own, "+
			"or nan if the trial failed", strings.Clone(field))
	}
	if f.distances {
		value = 0 - value // not -0
	}
	if math.IsInf(value, 1) {
		return 0, f.errorf("%q is an infinitely good score, which no threshold refuses; if these are distances, "+
			"pass --distances",
			strings.Clone(field))
	}
	if math.IsNaN(value) || math.IsInf(value, -1) {
		f.failed++
		return math.Inf(-1), nil
	}
	return value, nil
}
