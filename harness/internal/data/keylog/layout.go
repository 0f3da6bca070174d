package keylog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// role is what a column of a log holds.
type role int

const (
	keyRole role = iota
	codeRole
	downRole
	upRole
	holdRole
	eventRole
	timeRole
	roles
)

const (
	when = `(timestamps|timestamp|times|time|ts|t|at)?`
	// inUnit has a group for each unit that a name can state. One such as 10us is left to the times themselves.
	inUnit = `(in)?((?P<s>s|sec|seconds)|(?P<ms>ms|msec|millis|milliseconds)|(?P<us>us|μs|microseconds)|` +
		`(?P<ns>ns|nanos|nanoseconds)|10+[muμn]s)?`
)

// usualNames match a column's name in lower case and without punctuation.
var usualNames = [roles]*regexp.Regexp{
	keyRole:   whole(`key(name|char|sym|value|text|pressed)?|pressedkey|letter|char|character`),
	codeRole:  whole(`(key|vk|scan|virtualkey)?code|vk|which`),
	downRole:  whole(when + `(key)?(down|press|pressed)` + when + inUnit),
	upRole:    whole(when + `(key)?(up|release|released)` + when + inUnit),
	holdRole:  whole(`(key)?(hold|dwell|duration)(times|time|duration)?` + inUnit),
	eventRole: whole(`(key)?(event|action|state|direction|type)(type|name)?`),
	timeRole:  whole(`(event|unix|epoch|date)?(timestamps|timestamp|times|time|ts|t)` + inUnit),
}

var (
	textName = regexp.MustCompile(`sentence|input|(\b|_)text|phrase|word|prompt|typed|stimulus|answer|\bpin\b`)
	takeName = whole(`(testsection|sample|sentence|repetition|rep|trial|attempt)(id|no|number|index)|sample`)
)

func whole(expression string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + expression + `)$`) }

// layout says how a file's lines are read.
type layout struct {
	Header
	separator byte
	columns   [roles]int       // -1 where there is none
	unit      string           // that the names or the form of the times state
	events    map[string]event // by their cells, as far as they are known
	mayInvert bool             // the events are 0 and 1, or false and true, and either could be the press

	identifying, further []column
}

type column struct {
	name  string
	index int
}

func (l *layout) has(r role) bool { return l.columns[r] >= 0 }

func (l *layout) count() int {
	return len(slice.Filter(l.columns[:], func(c int) bool { return c >= 0 }))
}

func byName(header []string) *layout {
	l := &layout{Header: Header{Names: slice.Map(header, strings.TrimSpace)}, events: map[string]event{}}
	simple := slice.Map(header, sheet.Simplify)
	for r, usual := range usualNames {
		l.columns[r] = slices.IndexFunc(simple, usual.MatchString)
	}
	return l
}

// statedUnit is the one that a column's name ends in, if any.
func (l *layout) statedUnit(r role) string {
	for i, found := range usualNames[r].FindStringSubmatch(sheet.Simplify(l.Names[l.columns[r]])) {
		if unit := usualNames[r].SubexpNames()[i]; unit != "" && found != "" {
			return unit
		}
	}
	return ""
}

// findLabels sorts the columns that hold neither keys nor times.
func (l *layout) findLabels(o Options) error {
	found := o.Roles(l.Names)
	if _, ok := found["take"]; !ok {
		if at := slices.IndexFunc(slice.Map(l.Names, sheet.Simplify), takeName.MatchString); at >= 0 {
			found["take"] = at
		}
	}
	for _, name := range o.Labels {
		found[name] = slices.IndexFunc(l.Names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	rest := slices.Clone(l.Names)
	for _, name := range slices.Concat(dataset.Identifying, o.Labels) {
		at, ok := found[name]
		if ok && at < 0 {
			return fmt.Errorf("there is no column for the %s that dataset.columns names", name)
		}
		if ok {
			l.identifying, rest[at] = append(l.identifying, column{strings.ToLower(name), at}), ""
		}
	}
	for i, name := range slice.Map(rest, strings.ToLower) {
		if name != "" && !slices.Contains(l.columns[:], i) && !slices.Contains(dataset.Identifying, name) &&
			!textName.MatchString(name) {
			l.further = append(l.further, column{name, i})
		}
	}
	return nil
}
