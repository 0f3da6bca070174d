package survey

import (
	"regexp"
	"slices"
	"strings"

	"earmark/harness/dataset"
)

// field is one place in the paths of a folder: a folder's name, or a part of the file's.
type field struct {
	values   []string // one for each file
	after    string   // the text that follows it
	inName   bool
	distinct int
	hint     string // the role that its values suggest
	role     string
	repeats  *field // an earlier field with the same values
}

func newField(values []string, after string, inName bool) *field {
	f := &field{values: values, after: after, inName: inName}
	f.distinct = combinations(f)
	for _, hint := range hints {
		if f.all(hint.looks.MatchString) {
			f.hint = hint.role
		}
	}
	if f.all(dataset.IsDate) {
		f.hint = "session"
	}
	return f
}

var hints = []struct {
	role  string
	looks *regexp.Regexp
}{
	{"user", regexp.MustCompile(`(?i)^(user|usr|u|subject|subj|sub|speaker|spk|participant|person|p|id)[-_ ]?\d+$`)},
	{"session", regexp.MustCompile(`(?i)^((session|sess|ses|day|week|visit|fit|fitting|placement)[-_ ]?\d+|train(ing)?|test(ing)?|enroll?(ment)?|dev|eval)$`)},
	{"take", regexp.MustCompile(`(?i)^(take|t|rep|trial|sample|utt)[-_ ]?\d+$`)},
	{"gender", regexp.MustCompile(`(?i)^((fe)?males?|(wo)?m[ae]n)$`)},
}

func (f *field) all(test func(string) bool) bool {
	return !slices.ContainsFunc(f.values, func(value string) bool { return !test(value) })
}

// holdsNames tells alice and bob from s1 and s2.
func (f *field) holdsNames() bool {
	letters := func(value string) string { return strings.Trim(value, "0123456789") }
	return !f.all(func(value string) bool { return letters(value) == letters(f.values[0]) })
}

// combinations counts the distinct rows of these fields.
func combinations(fields ...*field) int {
	seen := map[string]bool{}
	for i := range fields[0].values {
		key := ""
		for _, f := range fields {
			key += f.values[i] + "/"
		}
		seen[key] = true
	}
	return len(seen)
}

// A name is cut at separators, but not within a date or between a word like "take" and its number.
var (
	words     = regexp.MustCompile(`(?i)\d{4}[-_.]\d\d[-_.]\d\d|\d\d[-.]\d\d[-.]\d{4}\b|(?:user|subject|sub|session|ses|take)[-_ ]\d+|[^-_. ()]+`)
	syllables = regexp.MustCompile(`\d+|[^-_. ()\d]+`)
)

// cutNames makes fields of the names' parts, or returns nil if the names have no shape in common.
func cutNames(names []string, part *regexp.Regexp) (fields []*field) {
	shapes := make([]string, len(names))
	for i, name := range names {
		shapes[i] = part.ReplaceAllString(name, "/")
	}
	shape, count := commonest(shapes)
	if count*10 < len(names)*8 || !strings.HasPrefix(shape, "/") {
		return nil
	}
	separators := strings.Split(shape, "/")[1:]
	columns := make([][]string, len(separators))
	usual := names[slices.Index(shapes, shape)]
	for i, name := range names {
		if shapes[i] != shape {
			name = usual // the odd one must not sway the guess
		}
		for j, value := range part.FindAllString(name, -1) {
			columns[j] = append(columns[j], value)
		}
	}
	for j, values := range columns {
		fields = append(fields, newField(values, separators[j], true))
	}
	return fields
}

// commonest returns the first of the values that occur most often.
func commonest[T comparable](values []T) (value T, count int) {
	counts := map[T]int{}
	for _, v := range values {
		if counts[v]++; counts[v] > count {
			value, count = v, counts[v]
		}
	}
	return value, count
}
