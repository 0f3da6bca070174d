package source

import (
	"math"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/sheet"
)

// A column describes its row, and not the user's behaviour, if its name ends in one of
// labelEndings or consists of nothing but those and labelWords.
var (
	labelEndings = strings.Fields("id uuid guid idx date datetime timestamp label target")
	labelWords   = strings.Fields("user subject subj speaker spk participant person client owner identity " +
		"session sess visit take rep repetition trial attempt block run order row line record recording file " +
		"device index no nr num number code name class category group cohort condition fold split " +
		"time stamp ts unix epoch utc day week month year hour start end stop age gender sex " +
		"is true encoded genuine impostor imposter uid pid sid")
)

// namedLikeLabel tells user_id, target and recorded_at from hold_time and mfcc_1.
func namedLikeLabel(name string, header []string) bool {
	words := wordsOf(name)
	if len(words) == 0 {
		return name == "#"
	}
	last := words[len(words)-1]
	switch {
	case len(Roles([]string{name})) > 0, slices.Contains(labelEndings, last):
		return true
	case last == "at" || last == "on":
		return len(words) > 1 && len(words[len(words)-2]) > len("ed") && strings.HasSuffix(words[len(words)-2], "ed")
	case words[0] == "y" && len(words) == 1: // scikit-learn's name for the target, unless it is an axis
		return !slices.ContainsFunc(header, func(other string) bool { return strings.EqualFold(other, "x") })
	}
	return !slices.ContainsFunc(words, func(word string) bool {
		return !slices.Contains(labelWords, word) && !slices.Contains(labelEndings, word)
	})
}

// SuspectColumns is the error for a table some of whose columns of numbers look like labels.
type SuspectColumns struct {
	error
	Names []string
}

// defaultValues returns the feature vector's columns where the settings do not name them: those
// that mostly hold numbers and are not named like labels.
func (l *loader) defaultValues(t *table, columns []int) (map[int]bool, error) {
	values := map[int]bool{}
	var passed, suspect []string
	sessions := t.rowsBySession()
	for _, column := range columns {
		name := t.Header.Cells[column]
		share := t.shareOfNumbers(column)
		isEmpty := !slices.ContainsFunc(t.Rows, func(row sheet.Row) bool { return row.Cells[column] != "" })
		switch {
		case share >= 0.5 && !namedLikeLabel(name, t.Header.Cells):
			values[column] = true
			if t.isCounter(column) || fixedWithin(sessions, column) {
				suspect = append(suspect, name)
			}
		case share > 0 && len(t.Pages) > 1 && !namedLikeLabel(name, t.Header.Cells) && t.someLack(column):
			values[column] = true // so that the error names a page which lacks it
		case share > 0 || isEmpty:
			passed = append(passed, name)
		}
	}
	if suspect != nil && 2*len(suspect) <= len(values) {
		return nil, &SuspectColumns{Names: suspect, error: t.Errorf(t.Header, "these columns count like a clock, "+
			"or never change within a session, so they may give the user away: %s; "+
			"list them in dataset.columns.labels, or name the features in dataset.columns.values",
			wording.Some(suspect))}
	}
	if passed != nil {
		l.warn("%s: these columns are empty, only partly numbers, or named like labels, "+
			"so they are not features: %s; dataset.columns.values can choose otherwise", t.Name, wording.Some(passed))
	}
	return values, nil
}

// shareOfNumbers looks at rows spread over the table. A list of numbers counts as one.
func (t *table) shareOfNumbers(column int) float64 {
	rows, numbers := slice.Sample(t.Rows, 500), 0
	for _, row := range rows {
		if sheet.IsNumeric(row.Cells[column]) {
			numbers++
		}
	}
	return float64(numbers) / float64(len(rows))
}

func (t *table) someLack(column int) bool {
	return slices.ContainsFunc(t.Rows, func(row sheet.Row) bool {
		return row.Cells[column] == "" && t.Lacks(row, column)
	})
}

// leastEvidence is how many rows must follow a pattern before chance is ruled out.
const leastEvidence = 10

// isCounter reports whether a column rises from each row to the next, or holds the times of a Unix clock.
func (t *table) isCounter(column int) bool {
	rises, isClock, before := true, true, math.Inf(-1)
	for _, row := range t.Rows {
		value, _ := sheet.Number(row.Cells[column])
		rises, isClock = rises && value > before, isClock && isUnixTime(value)
		if !rises && !isClock {
			return false
		}
		before = value
	}
	return len(t.Rows) >= leastEvidence
}

// isUnixTime covers the years 2001 to 2064, in seconds down to nanoseconds.
func isUnixTime(value float64) bool {
	within := func(first float64) bool { return value >= first && value < 3*first }
	return slices.ContainsFunc([]float64{1e9, 1e12, 1e15, 1e18}, within)
}

func (t *table) rowsBySession() [][]sheet.Row {
	session, hasSessions := t.index["session"]
	return slice.GroupBy(t.Rows, func(row sheet.Row) (key [2]string) {
		key[0] = row.Cells[t.index["user"]]
		if hasSessions {
			key[1] = row.Cells[session]
		}
		return key
	})
}

// fixedWithin reports whether a column differs between groups of rows, but never within one.
func fixedWithin(groups [][]sheet.Row, column int) bool {
	repeats, differs := 0, false
	for _, rows := range groups {
		first := rows[0].Cells[column]
		if slices.ContainsFunc(rows, func(row sheet.Row) bool { return row.Cells[column] != first }) {
			return false
		}
		repeats += len(rows) - 1
		differs = differs || first != groups[0][0].Cells[column]
	}
	return differs && repeats >= leastEvidence
}
