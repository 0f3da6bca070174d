package keylog

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

const (
	mostTitles  = 5      // lines above a table whose names say nothing
	longestLine = 10_000 // bytes in a log's header
	mostColumns = 15     // a wider table whose names do not make it a log may hold features of each key's sound
)

// findLayout returns how a file's first lines are read, and how many stand above the rows. It returns
// nil for a file that is no key log. Names count first; without them, the content must leave no doubt.
func findLayout(lines []string) (*layout, int) {
	for _, named := range []bool{true, false} {
		for at, line := range lines {
			if at > sheet.MaxPreamble || !named && at > mostTitles || len(line) > longestLine {
				break
			}
			for _, separator := range []byte("\t;,| ") {
				if strings.IndexByte(line, separator) < 0 {
					continue
				}
				l, header := tryLayout(lines[at:], separator, named)
				if l == nil {
					continue
				}
				for header == 0 && at > 0 && l.couldBeRow(lines[at-1]) { // so that it is read, or refused
					at--
				}
				return l, at + header
			}
		}
	}
	return nil, 0
}

func (l *layout) couldBeRow(line string) bool {
	cells := l.split(nil, line)
	return len(cells) >= len(l.Names) && slices.ContainsFunc(cells, isTime) && !l.isRemark(cells)
}

// tryLayout reads the first line as a header, unless it holds a time.
func tryLayout(lines []string, separator byte, named bool) (l *layout, header int) {
	split := func(line string) []string { return (&layout{separator: separator}).split(nil, line) }
	names := split(lines[0])
	switch {
	case !slices.ContainsFunc(names, isTime):
		header = 1
	case named:
		return nil, 0
	default:
		names = sheet.Unnamed(slice.Median(slice.Map(lines, func(line string) int { return len(split(line)) })))
	}
	l = byName(names)
	if l.separator = separator; len(names) < 2 || named && l.count() < 2 {
		return nil, 0
	}
	s := sample{l, make([][]string, len(names))}
	for _, row := range slice.Map(lines[header:], split) {
		for i := 0; len(row) == len(names) && i < len(row) && !l.isRemark(row); i++ {
			s.cells[i] = append(s.cells[i], cmp.Or(strings.TrimSpace(row[i]), row[i]))
		}
	}
	if !named && len(s.spare(areFractions)) > len(s.columns) { // a table of features, which is slow to guess at
		return nil, 0
	}
	s.checkEvents()
	if !named {
		s.guess()
	}
	if !s.settle(named) {
		return nil, 0
	}
	for i, column := range s.spare(func(cells []string) bool { return !oftenChange(cells) }) {
		if column == i && l.Names[i] != "" {
			l.Leading = l.Names[:i+1]
		}
	}
	return l, header
}

// sample is a layout that is tried on the cells of each column.
type sample struct {
	*layout
	cells [][]string
}

func (s sample) of(r role) []string { return s.cells[s.columns[r]] }

func (s sample) drop(roles ...role) {
	for _, r := range roles {
		s.columns[r] = -1
	}
}

// spare returns the columns that have no role, and pass a test.
func (s sample) spare(test func(cells []string) bool) (columns []int) {
	for i, cells := range s.cells {
		if !slices.Contains(s.columns[:], i) && test(cells) {
			columns = append(columns, i)
		}
	}
	return columns
}

// checkEvents goes by the content: a column named pressed may hold events, and one named type may not.
func (s sample) checkEvents() {
	if s.has(downRole) && !s.has(upRole) && areEvents(s.of(downRole)) {
		s.columns[eventRole], s.columns[downRole] = s.columns[downRole], -1
	}
	if s.has(eventRole) && len(s.cells[0]) > 1 && !areEvents(s.of(eventRole)) {
		s.drop(eventRole)
	}
	if found := s.spare(areEvents); !s.has(eventRole) && !s.has(upRole) && found != nil {
		s.columns[eventRole] = found[0]
	}
	if s.has(eventRole) && slices.Contains(s.of(eventRole), "keydown") {
		s.events["keypress"] = otherEvent // with which a browser repeats it
	}
}

// guess finds the times and the keys by their content.
func (s sample) guess() {
	s.drop(downRole, upRole, holdRole, timeRole)
	clocks := s.spare(areClock)
	switch {
	case len(clocks) == 1 && (s.has(eventRole) || len(s.Names) == 2 || s.holdsText()):
		s.columns[timeRole] = clocks[0]
	case len(clocks) == 2 && !s.has(eventRole):
		for i, down := range clocks {
			first, second := s.cells[down], s.cells[clocks[1-i]]
			if mostly(len(first), func(row int) bool { return elapsed(first[row], second[row]) > 0 }) {
				s.columns[downRole], s.columns[upRole] = down, clocks[1-i]
			}
		}
	}
	keys := s.spare(func(cells []string) bool { return areKeys(cells) && (len(s.Names) == 2 || oftenChange(cells)) })
	if keys != nil && !s.has(keyRole) {
		s.columns[keyRole] = slices.MaxFunc(keys, func(a, b int) int {
			return len(slice.Distinct(s.cells[a])) - len(slice.Distinct(s.cells[b]))
		})
	}
}

func (s sample) holdsText() bool {
	return len(s.Names) <= mostColumns && slices.ContainsFunc(s.cells, areText)
}

// settle leaves one form, and reports whether that is a log: events, or presses with or without their releases.
func (s sample) settle(named bool) bool {
	hasKey, clock := s.has(keyRole) || s.has(codeRole), downRole
	isSure := named && hasKey
	switch {
	case s.has(downRole) && s.has(upRole):
		s.drop(eventRole, timeRole, holdRole)
		if named && !hasKey { // the times of a table of features would be lengths
			isSure = areClock(s.of(downRole)) && areClock(s.of(upRole))
		}
	case s.has(eventRole) && s.has(timeRole):
		s.drop(downRole, upRole, holdRole)
		clock = timeRole
	default:
		if !s.has(downRole) {
			s.columns[downRole] = s.columns[timeRole]
		}
		s.drop(eventRole, timeRole)
		if !hasKey || !s.has(downRole) || !areClock(s.of(downRole)) ||
			!areKeys(s.cells[max(s.columns[keyRole], s.columns[codeRole])]) {
			return false
		}
		isSure = named && s.has(keyRole) && !sheet.IsNumeric(s.of(keyRole)[0])
	}
	// The table could also be a manifest, or hold features.
	if !isSure && (!hasKey || s.spare(areSounds) != nil || s.spare(areFractions) != nil && !s.holdsText()) {
		return false
	}
	s.unit = s.statedUnit(clock)
	if times := s.of(clock); times != nil && strings.Contains(times[0], ":") {
		s.unit = "s"
	}
	return true
}

// mostly reports whether there are rows, and a test holds for four in five.
func mostly(rows int, test func(row int) bool) bool {
	count := 0
	for row := range rows {
		if test(row) {
			count++
		}
	}
	return rows > 0 && 5*count >= 4*rows
}

func areEvents(cells []string) bool {
	kinds := slice.Map(cells, eventOf)
	return slices.Contains(kinds, pressed) && slices.Contains(kinds, released) &&
		(oftenChange(cells) || len(cells[0]) > 1) && mostly(len(kinds), func(i int) bool { return kinds[i] != noEvent })
}

// oftenChange tells keys and events from labels, such as the session.
func oftenChange(cells []string) bool { return 4*len(slices.Compact(slices.Clone(cells))) > len(cells) }

// areClock holds for times that rise, though not as the numbers of rows or takes do.
func areClock(cells []string) bool {
	if len(cells) == 1 {
		return strings.Contains(cells[0], ".") && isTime(cells[0])
	}
	times := slices.Compact(slices.Clone(cells)) // a key's code stands still between its two events
	return mostly(len(times)-1, func(i int) bool { return elapsed(times[i], times[i+1]) > 0 }) && !areCounts(cells)
}

func areCounts(cells []string) bool {
	return mostly(len(cells)-1, func(i int) bool {
		return cells[i] == cells[i+1] || elapsed(cells[i], cells[i+1]) == 1
	})
}

// areKeys holds for single characters, the usual names of keys, and their codes.
func areKeys(cells []string) bool {
	if len(cells) > 0 && isTime(cells[0]) && oftenChange(cells) && areCounts(cells) {
		return false
	}
	return mostly(len(cells), func(i int) bool {
		name := Name(cells[i])
		code, err := strconv.Atoi(name)
		return utf8.RuneCountInString(name) == 1 || keyName.MatchString(name) || err == nil && code > 0 && code < 256
	})
}

// areText holds for keys among which spaces are as common as in writing.
func areText(cells []string) bool {
	spaces := slice.Filter(cells, func(cell string) bool { return Name(cell) == "space" })
	letters := slice.Filter(slice.Distinct(cells), func(cell string) bool { return !sheet.IsNumeric(cell) })
	const fewLetters = 8 // a label or a count with gaps has no more
	return 20*len(spaces) > len(cells) && len(letters) > fewLetters && oftenChange(cells) && areKeys(cells)
}

func areFractions(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool {
		value, isNumber := sheet.Number(cell)
		return isNumber && value != float64(int64(value))
	})
}

func areSounds(cells []string) bool { return slices.ContainsFunc(cells, audio.HasSoundName) }

var (
	anyKeyName = regexp.MustCompile(`(key(name|code|id|pressed)?|scancode|vk|char|letter|character)\d?$`)
	typingTime = regexp.MustCompile(`hold|dwell|flight|latency|interval|delay|duration$|^(dd|ud|du|iki)|press|release`)
	keyEvent   = regexp.MustCompile(`(?i)^(key.?(down|up)|(key.?)?(press|release)(e?d)?)$`)
)

// RowsAreKeys reports whether a table seems to have a row for each key or event, though it is not read as a log.
func RowsAreKeys(header []string, rows []sheet.Row) bool {
	names := slice.Map(header, sheet.Simplify)
	isTimed := slices.ContainsFunc(names, typingTime.MatchString)
	for i := 0; i < len(names) && len(names) <= mostColumns; i++ {
		cells := slice.Map(rows[:min(len(rows), sampled)], func(row sheet.Row) string {
			return cmp.Or(row.Cells[i], " ") // which a table's reader trims
		})
		namesKeys := isTimed && anyKeyName.MatchString(names[i]) && areKeys(cells)
		namesEvents := mostly(len(cells), func(row int) bool { return keyEvent.MatchString(cells[row]) })
		if oftenChange(cells) && (namesKeys || namesEvents) || areText(cells) {
			return true
		}
	}
	return false
}
