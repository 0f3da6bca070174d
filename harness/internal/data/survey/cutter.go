package survey

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
)

const (
	separators = "_- .,+=#"
	separator  = `[-_ .,+=#]`

	dateForm = `(?:19|20)\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?[0-3]\d|[0-3]\d[-_.][0-3]\d[-_.](?:19|20)\d\d`
	timeForm = `[0-2]\d[-_.:h]?[0-5]\d[-_.:m]?[0-5]\d(?:[-_.]?\d{6}|\.?\d{3})?`
)

var (
	onlySeparators = regexp.MustCompile(`^[-_ .,+=#()]*$`)
	onlyDigits     = regexp.MustCompile(`^\d+$`)
	digits         = regexp.MustCompile(`\d+`)
	token          = regexp.MustCompile(`[\pL\pM]+|\d+|(?s:.)`)
	// numbered is a word and its number, as in "P07" and "Subject 4".
	numbered = regexp.MustCompile(`^(\pL+)` + separator + `?\d+$`)
	// gendered names, such as m01 and f01, are of two people.
	gendered = regexp.MustCompile(`(?i)^(m|f|male|female)` + separator + `?\d+$`)
	// identifier is a hash, a UUID or a mail address, whose stretches mean nothing alone.
	identifier = regexp.MustCompile(`^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,}|` +
		`[^@]+@[\pL\d.-]+\.\pL+)$`)

	isDate = regexp.MustCompile(`^(?:` + dateForm + `)$`)
	// isTimestamp also knows the seconds and milliseconds since 1970.
	isTimestamp = regexp.MustCompile(`^(?:(?:` + dateForm + `)(?:\D*` + timeForm + `)?|1\d{9}(?:\d{3})?)$`)
)

// A cutter makes several columns of one, such that each value is the sum of its row. It returns nil if the values
// do not all have its form.
type cutter func(values []string) (columns [][]string)

// cutters are tried in this order, from the surest sign of a boundary to the weakest.
var cutters = []cutter{
	byForm(`^(` + dateForm + `)(\D*)(` + timeForm + `)$`),
	cutOptionalEnding,
	byForm(`^(|.*?\D)((?:` + dateForm + `)(?:(?:[-_ T.]+| at )?` + timeForm + `)?)(|\D.*)$`),
	byForm(`^(\pL+(?: \pL+)+)(\d+)$`), // a full name, with a number fixed to it
	cutAtEverySeparator,
	cutAtCommonWord,
	byForm(`^(` + separator + `*)(.+?)([-_ .,+=#(]*)$`),
	byForm(`^(.*\D)(\d+)(\)?)$`),
	byForm(`^(\d+)(|\D.*)$`),
	byForm(`^(\D+?)(` + separator + `*)(\d+)(|\D.*)$`),
	cutFirstOrLastWord,
	byForm(`^(\pL*?\p{Ll})(\p{Lu}\p{Ll}.*)$`), // words run together
}

// cut makes a tree of parts from the names at one place in the paths.
func cut(outer *part, values []string) *part {
	p := &part{outer: outer, values: values, distinct: slice.Distinct(values)}
	if !p.informs() || p.optional() || p.all(isDate) || p.all(gendered) || p.all(identifier) || p.isNumberedWord() {
		return p
	}
	tried := cutters
	if p.all(onlyDigits) {
		tried = []cutter{cutters[0]} // into a date and a time
		if outer == nil && len(p.distinct) == len(values) && len(values[0]) > 4 || p.isInCode() {
			tried = append(tried, cutCode)
		}
	}
	for _, cutter := range tried {
		columns := slice.Filter(cutter(values), func(column []string) bool { return slices.Max(column) != "" })
		if len(columns) > 1 {
			p.within = slice.Map(columns, func(column []string) *part { return cut(p, column) })
			break
		}
	}
	return p
}

// isInCode reports whether the part is some digits of a longer number that is no date.
func (p *part) isInCode() bool {
	return p.outer != nil && p.outer.all(onlyDigits) && !p.outer.all(isTimestamp)
}

// isNumberedWord reports whether the values are one word with several numbers.
func (p *part) isNumberedWord() bool {
	word := func(value string) string { return strings.ToLower(numbered.ReplaceAllString(value, "$1")) }
	return p.all(numbered) && len(slice.Distinct(slice.Map(p.distinct, word))) == 1 &&
		share(p.distinct, func(value string) bool { return isTimestamp.MatchString(digits.FindString(value)) }) < 1
}

// byRows makes a cutter of a function that cuts one value, or returns nil.
func byRows(row func(value string) []string) cutter {
	return func(values []string) (columns [][]string) {
		for i, value := range values {
			cells := row(value)
			if i == 0 {
				columns = make([][]string, len(cells))
			}
			if cells == nil || len(cells) != len(columns) {
				return nil
			}
			for j, cell := range cells {
				columns[j] = append(columns[j], cell)
			}
		}
		return columns
	}
}

// byForm cuts values into the groups of a regular expression.
func byForm(expression string) cutter {
	form := regexp.MustCompile(expression)
	return byRows(func(value string) []string {
		if groups := form.FindStringSubmatch(value); groups != nil {
			return groups[1:]
		}
		return nil
	})
}

// cutOptionalEnding finds what some names add to others, as "ann_1_echo" does to "ann_1".
func cutOptionalEnding(values []string) [][]string {
	known, endings := map[string]bool{}, map[string]bool{}
	for _, value := range values {
		known[value] = true
	}
	for value := range known {
		for _, at := range token.FindAllStringIndex(value, -1) {
			if known[value[:at[0]]] {
				endings[value[at[0]:]] = true
				break
			}
		}
	}
	return byRows(func(value string) []string {
		tokens := token.FindAllStringIndex(value, -1)
		for _, at := range tokens[min(1, len(tokens)):] {
			stem, ending := value[:at[0]], value[at[0]:]
			// A bare number is an ending only beside the name without it. Elsewhere it may count the takes.
			if endings[ending] && (known[stem] || !digits.MatchString(ending) || strings.Contains(ending, "(")) {
				return []string{stem, ending}
			}
		}
		return []string{value, ""}
	})(values)
}

// cutCode parts numbers such as 001101 and 002101 after the longest beginning that counts, if a few endings recur.
func cutCode(values []string) [][]string {
	const longestCode = 9 // a longer number is a time
	width, all := len(values[0]), len(slice.Distinct(values))
	for at := width; at > 0 && width <= longestCode; at-- {
		columns := byForm(fmt.Sprintf(`^(\d{%d})(\d{%d})$`, at, width-at))(values)
		if columns == nil {
			return nil
		}
		starts, endings := slice.Distinct(columns[0]), slice.Distinct(columns[1])
		least, _ := strconv.ParseFloat(slices.Min(starts), 64) // they are digits
		most, _ := strconv.ParseFloat(slices.Max(starts), 64)
		counts := len(starts) > 1 && 3*float64(len(starts)) > 2*(most-least+1)
		switch {
		case counts && at == width:
			return nil
		case counts && 2*len(endings) <= all && 4*float64(len(endings)) <= math.Pow10(width-at):
			return columns
		}
	}
	return nil
}

// cutAtEverySeparator cuts at the first kind of separator that all values hold equally often.
func cutAtEverySeparator(values []string) [][]string {
	for _, mark := range strings.Split(separators, "") {
		words := byRows(func(value string) []string { return strings.Split(value, mark) })(values)
		if len(words) < 2 {
			continue
		}
		columns := words[:1:1]
		for _, word := range words[1:] {
			if last := len(columns) - 1; makeOneName(columns[last], word) {
				for i := range word {
					columns[last][i] += mark + word[i]
				}
			} else {
				columns = append(columns, slices.Repeat([]string{mark}, len(values)), word)
			}
		}
		return columns
	}
	return nil
}

// makeOneName tells "eve marie" and "ann lee" from "ann left" and "ann right", whose words vary apart.
func makeOneName(first, second []string) bool {
	a, b := slice.Distinct(first), slice.Distinct(second)
	isWords := func(values []string) bool {
		return len(values) > 1 && !slices.ContainsFunc(values, digits.MatchString) && ordinariness(values) < 0.5
	}
	return isWords(a) && isWords(b) && 2*pairs(first, second) < 3*min(len(a), len(b))+2 &&
		pairs(first, second) < len(a)*len(b)
}

// cutAtCommonWord cuts around a word that all values hold, such as "_phrase_".
func cutAtCommonWord(values []string) [][]string {
	tokens := token.FindAllString(values[0], -1)
	for i := 1; i+1 < len(tokens); i++ {
		if len(tokens[i]) < 3 || !onlySeparators.MatchString(tokens[i-1]+tokens[i+1]) {
			continue
		}
		word := tokens[i-1] + tokens[i] + tokens[i+1]
		columns := byRows(func(value string) []string {
			if before, after, found := strings.Cut(value, word); found {
				return []string{before, word, after}
			}
			return nil
		})(values)
		if columns != nil {
			return columns
		}
	}
	return nil
}

var (
	cutFirstWord = byForm(`^(.+?)(` + separator + `+)(.+)$`)
	cutLastWord  = byForm(`^(.*[^-_ .,+=#])(` + separator + `+)(.+)$`)
)

// cutFirstOrLastWord parts "eve_marie_walk" and "al_walk" at the end that leaves the fewest distinct values.
func cutFirstOrLastWord(values []string) [][]string {
	variety := func(columns [][]string) int { return len(slice.Distinct(slices.Concat(columns...))) }
	first, last := cutFirstWord(values), cutLastWord(values)
	if last != nil && variety(last) < variety(first) {
		return last
	}
	return first
}
