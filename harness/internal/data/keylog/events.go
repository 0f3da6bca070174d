package keylog

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

type event int

const (
	noEvent event = iota
	pressed
	released
	otherEvent
)

var eventNames = map[event]*regexp.Regexp{
	pressed:    whole(`(wm|on|action)?(sys)?(key)?(down|press|pressed)|[pd1]|true`),
	released:   whole(`(wm|on|action)?(sys)?(key)?(up|release|released)|[ru0]|false`),
	otherEvent: whole(`2|(key|auto)?(repeat|hold)|(before)?input|(mouse|composition).*|click|paste|focus|blur`),
}

func eventOf(cell string) event {
	for kind := pressed; kind <= otherEvent && len(cell) < 30; kind++ {
		if eventNames[kind].MatchString(sheet.Simplify(cell)) {
			return kind
		}
	}
	return noEvent
}

func (l *layout) eventIn(cells []string) event {
	cell := cells[l.columns[eventRole]]
	if l.events[cell] == noEvent {
		l.events[cell] = eventOf(cell)
		l.mayInvert = l.mayInvert || sheet.Simplify(cell) == "0" || sheet.Simplify(cell) == "false"
	}
	return l.events[cell]
}

var (
	keyName = whole(`space|enter|backspace|shift|ctrl|alt|tab|key|caps.?lock|numpad.*|oem.*|d\d|period|comma|delete`)
	wrapped = regexp.MustCompile(`(?s)^'(.+)'$|^'([-=+@])$|^key[._](.+)$|^key([a-z])$|^digit(\d)$`)
	aliases = map[string]*regexp.Regexp{
		"space":     whole(` +|spacebar`),
		"enter":     whole(`[\r\n]+|\\[rn]|return`),
		"tab":       whole(`\t|\\t`),
		"backspace": whole(`\x08|\\x08|back|bksp|back_space`),
		"shift":     whole(`(l|r|left|right)?[ _]?shift[ _]?(key|l|r|left|right)?`),
		"ctrl":      whole(`(l|r|left|right)?[ _]?(ctrl|control)[ _]?(key|l|r|left|right)?`),
	}
)

// Name gives a key one name, however a logger spells it: a for A, 'a' and KeyA, or shift for Key.shift_r.
func Name(cell string) string {
	name := strings.ToLower(norm.NFC.String(cmp.Or(strings.TrimSpace(cell), cell)))
	name = wrapped.ReplaceAllString(name, "$1$2$3$4$5")
	for usual, others := range aliases {
		if others.MatchString(name) {
			return usual
		}
	}
	return strings.Clone(name)
}

// keyboard numbers the keys of a file.
type keyboard struct {
	numbers  map[[2]string]int32 // by the cells of the key and its code
	keyNames []string
	switches []string // a press and its release have the same switch, though Shift may change their names
}

// unshifted gives the character that shares a key, on a US keyboard. Elsewhere it may only cost a release.
var unshifted = strings.NewReplacer(strings.Split("~`!1@2#3$4%5^6&7*8(9)0_-+={[}]|\\:;\"'<,>.?/", "")...)

func (f *file) keyOf(cells []string) int32 {
	spelt := [2]string{f.cell(cells, keyRole), f.cell(cells, codeRole)}
	number, known := f.numbers[spelt]
	if known {
		return number
	}
	name, code := Name(spelt[0]), Name(spelt[1])
	if name == "" || name == string(utf8.RuneError) {
		name = code
	}
	if code == "" && len(name) == 1 {
		code = unshifted.Replace(name)
	}
	f.numbers[spelt] = int32(len(f.keyNames))
	f.keyNames, f.switches = append(f.keyNames, name), append(f.switches, cmp.Or(code, name))
	return f.numbers[spelt]
}

// makeKeys turns every take's rows into keys.
func (f *file) makeKeys(unit string) error {
	if f.takes == nil {
		return fmt.Errorf("%s:%d: there are no rows below the header", f.path, f.firstRow-1)
	}
	for _, t := range f.takes {
		if line, overlaid := t.sort(); overlaid {
			return fmt.Errorf("%s:%d: the clock starts again; if a take begins here, add a column take", f.path, line)
		}
	}
	if f.mayInvert {
		f.orient()
	}
	steps, err := f.settleUnit(unit)
	if err != nil {
		return fmt.Errorf("%s:%d: %w", f.path, f.firstRow, err)
	}
	for _, t := range f.takes {
		t.Keys, t.entries = f.pair(t, steps), nil
	}
	return nil
}

// sort puts the rows in order of time. It finds out where that would lay several takes over each other:
// the presses then mostly rise already, and sorting shortens their steps.
func (t *take) sort() (line int32, overlaid bool) {
	byTime := func(a, b entry) int { return cmp.Compare(a.time(), b.time()) }
	if slices.IsSortedFunc(t.entries, byTime) {
		return 0, false
	}
	rises := func() (steps []float64) {
		presses := slice.Filter(t.entries, func(e entry) bool { return !math.IsNaN(e.down) })
		for i := 1; i < len(presses); i++ {
			if step := presses[i].down - presses[i-1].down; step >= 0 {
				steps = append(steps, step)
			} else if line == 0 {
				line = presses[i].line
			}
		}
		return steps
	}
	const leastSteps = 14 // the median of fewer is too rough
	before := rises()
	slices.SortStableFunc(t.entries, byTime)
	after := rises()
	return line, len(before) >= leastSteps && 4*len(before) > 3*len(after) &&
		slice.Median(after) < 0.6*slice.Median(before)
}

// orient swaps the events where 0 is the press, as a key's first event nearly always is.
func (f *file) orient() {
	votes := 0
	for _, t := range f.takes {
		seen := map[int32]bool{}
		for _, e := range t.entries {
			switch {
			case seen[e.key]:
			case math.IsNaN(e.down):
				votes++
			default:
				votes--
			}
			seen[e.key] = true
		}
	}
	for _, t := range f.takes {
		for i := 0; i < len(t.entries) && votes > 0; i++ {
			t.entries[i].down, t.entries[i].up = t.entries[i].up, t.entries[i].down
		}
	}
}

const (
	longestDelay  = 1.1 // seconds before a held key begins to repeat
	longestRepeat = 0.1 // seconds between its repeats
	day           = 24 * 60 * 60
)

// pair gives each press its release, and drops repeats and releases without a press. Times that
// cannot count from the start of a recording are made to count from the first row.
func (f *file) pair(t *take, steps float64) []dataset.Key {
	type held struct {
		key  int
		last float64 // its press, or the latest repeat
	}
	start := float64(t.origin)
	if len(t.entries) > 0 && math.Abs(start)/steps > day {
		start = -t.entries[0].time()
	}
	keys, down := make([]dataset.Key, 0, len(t.entries)), map[string]held{}
	for _, e := range t.entries {
		key := dataset.Key{Name: f.keyNames[e.key], Down: (start + e.down) / steps, Up: (start + e.up) / steps}
		h, isHeld := down[f.switches[e.key]]
		switch {
		case isHeld && f.repeats(key, keys[h.key], key.Down-h.last, h.key == len(keys)-1):
			keys[h.key].Up, down[f.switches[e.key]] = key.Up, held{h.key, key.Down}
		case !math.IsNaN(key.Down):
			down[f.switches[e.key]] = held{len(keys), key.Down}
			keys = append(keys, key)
		}
	}
	return slices.Clone(keys) // events give half as many
}

// repeats reports whether a row only goes on with an earlier press of its key, or ends it.
func (l *layout) repeats(row, earlier dataset.Key, waited float64, isLatest bool) bool {
	switch {
	case !math.IsNaN(earlier.Up):
		return row.Up == earlier.Up && !l.has(eventRole)
	case math.IsNaN(row.Down):
		return true
	case !l.has(eventRole) && !l.has(upRole): // no key is ever released
		return false
	}
	return waited < longestRepeat || waited < longestDelay && (isLatest || row.Name == "shift" || row.Name == "ctrl")
}
