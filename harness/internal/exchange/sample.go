package exchange

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// sample describes the first lines of a file.
type sample struct {
	separator byte
	title     int  // the number of a first line that holds no data, or 0
	titled    bool // that line is as wide as the others, so it may be a header of unknown names
	lines     int
	ragged    bool // some lines differ from the first in width, and are left out of kinds

	// kinds has a letter for each column: L for words such as target, B for only 1 and 0 or -1,
	// I for other whole numbers, F for other numbers, and W for other words.
	kinds string
}

func (s sample) matches(pattern string) bool {
	return regexp.MustCompile("^(?:" + pattern + ")$").MatchString(s.kinds)
}

func (s sample) layout(roles string) layout {
	return layout{roles: rolesOf(roles), separator: s.separator, header: s.title}
}

// sample splits at blanks, unless a comma or the like gives a column that must be of scores or labels.
// So `0,5` stays one field, which is then refused as a score.
func (f *file) sample() sample {
	for _, separator := range []byte(";|,") {
		s := f.sampleAt(separator)
		if !s.ragged && len(s.kinds) > 1 && strings.ContainsAny(s.kinds, "FL") {
			return s
		}
	}
	return f.sampleAt(0)
}

func (f *file) sampleAt(separator byte) sample {
	s := sample{separator: separator}
	var kinds []byte
	titleWidth := 0
	for number, fields := range f.openingLines(separator) {
		isData := func(field []byte) bool { return isNumber(field) || labelOfWord(field) != noLabel }
		// pandas leaves the head of its index empty.
		if s.lines+s.title == 0 && (!slices.ContainsFunc(fields, isData) || len(fields[0]) == 0) {
			s.title, titleWidth = number, len(fields)
			continue
		}
		if s.lines == 0 {
			kinds = make([]byte, len(fields))
		}
		s.lines++
		if len(fields) != len(kinds) {
			s.ragged = true
			continue
		}
		for i, field := range fields {
			kinds[i] = widerKind(kinds[i], kindOf(field))
		}
	}
	s.kinds, s.titled = string(kinds), titleWidth == len(kinds)
	return s
}

// kindOf takes a decimal comma for a number, so that reading names the line where it is refused.
func kindOf(field []byte) byte {
	value, err := strconv.ParseFloat(string(numberText(field, ';')), 64)
	switch {
	case labelOfWord(field) != noLabel:
		return 'L'
	case err != nil:
		return 'W'
	case labelOfNumber(value) != noLabel:
		return 'B'
	case value == math.Trunc(value) && !bytes.ContainsAny(field, ".,"):
		return 'I'
	}
	return 'F'
}

// widerKind is the kind of a column that holds both.
func widerKind(a, b byte) byte {
	const numbers = "BIF"
	i, j := strings.IndexByte(numbers, a), strings.IndexByte(numbers, b)
	switch {
	case a == 0 || a == b:
		return b
	case i >= 0 && j >= 0:
		return numbers[max(i, j)]
	}
	return 'W'
}
