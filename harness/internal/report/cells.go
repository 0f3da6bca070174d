package report

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"earmark/harness/internal/report/table"
	"earmark/harness/metric"
)

var (
	bestMark = table.Mark{Sign: "*", Word: "chosen on the tests",
		Meaning: "The best system under these conditions. It was picked by its test results, so they are optimistic."}
	roomsMark = table.Mark{Sign: "(!)", Word: "the pauses identify users",
		Meaning: "Background noise alone identifies users, so the system may be recognising " +
			"the room or the microphone."}
	selectedMark = table.Mark{Sign: "§", Word: "chosen without the tested users",
		Meaning: "Chosen for each group of users from the other groups' trials, so the choice adds no bias."}
	tooFewMark = table.Mark{Sign: "‡", Word: metric.TooFewTrials,
		Meaning: "Uncertain: there are too few users or independent trials for this figure."}
	failedMark = table.Mark{Sign: "×", Word: "every test failed",
		Meaning: "No test could be scored: every one was a failure to acquire."}
)

// narrowInterval is the width of a rate's interval below which the rate earns another digit.
const narrowInterval = 0.02

func words(text string, marks ...table.Mark) table.Cell { return table.Cell{Value: text, Marks: marks} }

// measured formats an estimate, with its note as a footnote.
func measured(e metric.Estimate) table.Cell { return estimateCell(e, false) }

// estimateCell is [measured], with one more digit if fine is set.
func estimateCell(e metric.Estimate, fine bool) table.Cell {
	decimals := 3
	if fine {
		decimals++
	}
	if metric.IsPercentage(e.Name) {
		inner := e.High // at a rate of 0 or 1, the interval's other end decides the digits
		if e.Value > 0.5 {
			inner = e.Low
		}
		decimals = max(decimals-2, decimalsFor(e.Value), decimalsFor(inner))
	}
	format := func(value float64) string { return fixed(inUnits(e.Name, value), decimals) }
	cell := table.Cell{Value: format(e.Value), Aside: [2]string{format(e.Low), format(e.High)}}
	switch e.Note {
	case "":
		if metric.IsPercentage(e.Name) && e.Low >= 0 && e.High-e.Low > 0.99 {
			cell.Marks = []table.Mark{tooFewMark}
		}
	case metric.NotReached:
		cell.Marks = []table.Mark{{Sign: "¶", Word: e.Note, Meaning: "No threshold reaches this target."}}
	case metric.Predicted:
		cell.Marks = []table.Mark{{Sign: "~", Word: e.Note,
			Meaning: "Predicted by a model, for users like these and the same scores. It was not measured."}}
	case metric.TooFewTrials:
		cell.Marks = []table.Mark{tooFewMark}
	default:
		cell.Marks = []table.Mark{{Sign: "‡", Word: e.Note, Meaning: capitalised(e.Note) + "."}}
	}
	return cell
}

func outOf(errors, trials float64) string { return amount(errors) + " of " + amount(trials) }

// fixed formats a number, and leaves NaN empty.
func fixed(value float64, decimals int) string {
	if math.IsNaN(value) {
		return ""
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// percent gives a rate one decimal, or as many as keep it from passing for none or all.
func percent(rate float64) string { return fixed(100*rate, decimalsFor(rate)) }

func decimalsFor(rate float64) int {
	near := min(rate, 1-rate)
	if near > 1e-9 && near < 0.001 {
		return int(math.Ceil(-math.Log10(100 * near)))
	}
	return 1
}

// inUnits turns a fraction into the units in which people expect that metric.
func inUnits(name string, value float64) float64 {
	if metric.IsPercentage(name) {
		return 100 * value
	}
	return value
}

// head is a metric's title with its unit.
func head(name string) string {
	if !metric.IsPercentage(name) {
		return metric.Title(name)
	}
	if isAttackRate(name) {
		return strings.TrimSuffix(metric.Title(name), ")") + ", %)"
	}
	rate, condition, found := strings.Cut(metric.Title(name), " at ")
	if found {
		return rate + " (%) at " + condition
	}
	return rate + " (%)"
}

// differenceHead gives a heading the unit of a metric's differences.
func differenceHead(heading, name string) string {
	if metric.IsPercentage(name) {
		return heading + " (% points)"
	}
	return heading
}

// inSentence is a metric's title without the capital, unless it starts with an abbreviation.
func inSentence(name string) string {
	title := metric.Title(name)
	if len(title) < 2 || title[1:2] == strings.ToUpper(title[1:2]) {
		return title
	}
	return strings.ToLower(title[:1]) + title[1:]
}

func capitalised(text string) string {
	for i, r := range text {
		return string(unicode.ToUpper(r)) + text[i+len(string(r)):]
	}
	return text
}

// amount formats a count, which ties can make fractional.
func amount(n float64) string { return strings.TrimSuffix(fixed(n, 1), ".0") }
