package survey

import (
	"regexp"
	"slices"
	"strings"

	"earmark/harness/internal/slice"
)

// A name is cut at separators, but not within a date or between a word like "take" and its number.
var (
	words = regexp.MustCompile(`(?i)\d{4}[-_.]\d\d[-_.]\d\d|\d\d[-.]\d\d[-.]\d{4}\b|` +
		`(?:user|subject|sub|session|ses|take)[-_ ]\d+|[^-_. ()]+`)
	syllables = regexp.MustCompile(`\d+|[^-_. ()\d]+`)
	number    = regexp.MustCompile(`\d+`)
)

// cutName is a file's name, and where each of its parts starts and ends.
type cutName struct {
	text  string
	parts [][]int
}

func (n cutName) part(i int) string { return n.text[n.parts[i][0]:n.parts[i][1]] }

// shape is the name with a slash for each part.
func (n cutName) shape() string {
	shape, end := "", 0
	for _, part := range n.parts {
		shape, end = shape+n.text[end:part[0]]+"/", part[1]
	}
	return shape + n.text[end:]
}

// joined leaves count parts, by making one of the words that start at a place, as in "eve marie".
func (n cutName) joined(place, count int) cutName {
	last := place + len(n.parts) - count
	if last <= place {
		return n
	}
	whole := []int{n.parts[place][0], n.parts[last][1]}
	if number.MatchString(n.text[whole[0]:whole[1]]) {
		return n
	}
	return cutName{n.text, slices.Concat(n.parts[:place], [][]int{whole}, n.parts[last+1:])}
}

// cutting is one way to make fields of the names.
type cutting struct {
	columns    [][]string
	separators []string
	fitting    int // names of the commonest shape
	variety    int // distinct values, in all columns together
}

func newCutting(names []cutName) cutting {
	shapes := slice.Map(names, cutName.shape)
	shape, count := commonest(shapes)
	if !strings.HasPrefix(shape, "/") {
		return cutting{}
	}
	c := cutting{separators: strings.Split(shape, "/")[1:], fitting: count}
	usual := names[slices.Index(shapes, shape)]
	for place := range c.separators {
		column := make([]string, len(names))
		for i, name := range names {
			if shapes[i] != shape {
				name = usual // the odd one must not sway the guess
			}
			column[i] = name.part(place)
		}
		c.columns, c.variety = append(c.columns, column), c.variety+len(slice.Distinct(column))
	}
	return c
}

// areNames tells "eve marie" and "ann lee" from "ann left" and "ann right", whose words vary apart.
func areNames(values []string) bool {
	values = slice.Distinct(values)
	variety := func(word func([]string) string) int {
		return len(slice.GroupBy(values, func(value string) string { return word(words.FindAllString(value, -1)) }))
	}
	first := variety(func(w []string) string { return w[0] })
	last := variety(func(w []string) string { return w[len(w)-1] })
	return 2*len(values) < 3*max(first, last)
}

// joinNames makes one field of first names and surnames, which only a space parts.
func (c *cutting) joinNames() {
	wordy := func(values []string) bool {
		return len(slice.Distinct(values)) > 1 && !slices.ContainsFunc(values, number.MatchString)
	}
	for i := len(c.columns) - 1; i > 0; i-- {
		if c.separators[i-1] != " " || !wordy(c.columns[i-1]) || !wordy(c.columns[i]) {
			continue
		}
		full := slices.Clone(c.columns[i-1])
		for j, surname := range c.columns[i] {
			full[j] += " " + surname
		}
		if areNames(full) {
			c.columns, c.separators = slices.Replace(c.columns, i-1, i+1, full), slices.Delete(c.separators, i-1, i)
		}
	}
}

// cutNames makes fields of the names' parts, or returns nil if the names have no shape in common.
// One field may have more words in some names than in others.
func cutNames(texts []string, part *regexp.Regexp) (fields []*field) {
	const mostParts = 12
	names := slice.Map(texts, func(text string) cutName { return cutName{text, part.FindAllStringIndex(text, -1)} })
	plain := newCutting(names)
	best := plain
	for count := min(len(plain.columns), mostParts); count > 1 && best.fitting < len(names); count-- {
		finer := best
		for place := range count {
			c := newCutting(slice.Map(names, func(n cutName) cutName { return n.joined(place, count) }))
			better := c.fitting > best.fitting || c.fitting == best.fitting && c.variety < best.variety
			// One name that fits only so is more likely a stray than a user.
			if len(c.columns) == count && c.fitting > finer.fitting+1 && better && areNames(c.columns[place]) {
				best = c
			}
		}
	}
	if best.fitting*10 < len(names)*8 {
		return nil
	}
	best.joinNames()
	for place, values := range best.columns {
		fields = append(fields, newField(values, best.separators[place], true))
	}
	return fields
}
