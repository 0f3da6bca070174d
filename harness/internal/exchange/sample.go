package exchange

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
)

// content is what a column holds. As a set of bits, it is what a column may hold.
type content uint8

const (
	binary     content = 1 << iota // only 1 and 0, or -1
	whole                          // other whole numbers
	fraction                       // other numbers
	labelWord                      // such as target
	subsetWord                     // such as eval
	otherWord

	numeric  = binary | whole | fraction
	word     = subsetWord | otherWord
	anything = numeric | word | labelWord
	// Names may look like anything but fractions, which could be the scores.
	anyName = anything &^ fraction
)

// sample describes the first lines of a file.
type sample struct {
	separator byte
	title     int  // the number of a first line that holds no data, or 0
	titled    bool // that line is as wide as the others, so it may be a header of unknown names
	lines     int
	ragged    bool // some lines differ from the first in width, and are left out of columns
	columns   []content
}

// fits reports whether there are just these columns.
func (s sample) fits(columns ...content) bool {
	return slices.EqualFunc(s.columns, columns, func(has, may content) bool { return has&may != 0 })
}

// first returns the first column that holds such content, or -1.
func (s sample) first(wanted content) int {
	return slices.IndexFunc(s.columns, func(c content) bool { return c&wanted != 0 })
}

func (s sample) endsIn(wanted content) bool {
	return len(s.columns) > 0 && s.columns[len(s.columns)-1]&wanted != 0
}

func (s sample) scheme(roles string) scheme {
	return scheme{roles: rolesOf(roles), separator: s.separator, header: s.title}
}

// sample splits at blanks, unless a comma or the like gives a column that must be of scores or labels.
// So `0,5` stays one field, which is then refused as a score.
func (f *file) sample() sample {
	for _, separator := range []byte(";|,") {
		s := f.sampleAt(separator)
		if !s.ragged && len(s.columns) > 1 && s.first(fraction|labelWord) >= 0 {
			return s
		}
	}
	return f.sampleAt(0)
}

func (f *file) sampleAt(separator byte) sample {
	s := sample{separator: separator}
	titleWidth := 0
	isData := func(field []byte) bool { return isNumber(field) || labelOfWord(field) != noLabel }
	for number, fields := range f.openingLines(separator) {
		// pandas leaves the head of its index empty.
		if s.lines+s.title == 0 && (!slices.ContainsFunc(fields, isData) || len(fields[0]) == 0) {
			s.title, titleWidth = number, len(fields)
			continue
		}
		if s.lines == 0 {
			s.columns = make([]content, len(fields))
		}
		s.lines++
		if len(fields) != len(s.columns) {
			s.ragged = true
			continue
		}
		for i, field := range fields {
			s.columns[i] = s.columns[i].with(contentOf(field))
		}
	}
	s.titled = titleWidth == len(s.columns)
	return s
}

var subsetWords = strings.Fields("train training dev development val validation eval evaluation test " +
	"progress hidden hidden_track")

// contentOf takes a decimal comma for a number, so that reading names the line where it is refused.
func contentOf(field []byte) content {
	value, err := strconv.ParseFloat(string(numberText(field, ';')), 64)
	switch {
	case labelOfWord(field) != noLabel:
		return labelWord
	case err != nil && slices.Contains(subsetWords, strings.ToLower(string(field))):
		return subsetWord
	case err != nil:
		return otherWord
	case labelOfNumber(value) != noLabel:
		return binary
	case value == math.Trunc(value) && !bytes.ContainsAny(field, ".,"):
		return whole
	}
	return fraction
}

// with is the content of a column that holds both.
func (c content) with(other content) content {
	if c == 0 || c == other || (c|other)&^numeric == 0 {
		return max(c, other)
	}
	return otherWord
}
