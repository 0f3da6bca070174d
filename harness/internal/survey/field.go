package survey

import (
	"regexp"
	"slices"
	"strings"

	"earmark/harness/internal/source"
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
	if f.all(source.IsDate) {
		f.hint = "session"
	}
	return f
}

var hints = []struct {
	role  string
	looks *regexp.Regexp
}{
	{"user", regexp.MustCompile(`(?i)^(user|usr|u|subject|subj|sub|speaker|spk|participant|person|p|id)[-_ ]?\d+$`)},
	{"session", regexp.MustCompile(`(?i)^((session|sess|ses|day|week|visit|fit|fitting|placement)[-_ ]?\d+|` +
		`train(ing)?|test(ing)?|enroll?(ment)?|dev|eval)$`)},
	{"take", regexp.MustCompile(`(?i)^(take|t|rep|trial|sample|utt)[-_ ]?\d+$`)},
	{"gender", regexp.MustCompile(`(?i)^((fe)?males?|(wo)?m[ae]n)$`)},
}

func (f *field) all(test func(string) bool) bool {
	return !slices.ContainsFunc(f.values, func(value string) bool { return !test(value) })
}

func (f *field) holds(text string) bool {
	return slices.ContainsFunc(f.values, func(value string) bool { return strings.Contains(value, text) })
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

// commonest returns the first of the values that occur most often.
func commonest[T comparable](values []T) (value T, count int) {
	counts := map[T]int{}
	for _, v := range values {
		counts[v]++
		if counts[v] > count {
			value, count = v, counts[v]
		}
	}
	return value, count
}
