package report

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"earmark/harness/metric"
	"earmark/harness/report/table"
)

var (
	bestMark = table.Mark{Sign: "*", Word: "chosen on the tests",
		Meaning: "The best of the sweep. It was chosen on the tests, so its figures flatter it."}
	optimisticMark = table.Mark{Sign: "†", Word: "optimistic",
		Meaning: "Optimistic: a random split puts takes of one session in both training and test."}
	selectedMark = table.Mark{Sign: "§", Word: "chosen without the tested users",
		Meaning: "Chosen for each group of users from the other groups' trials, so not flattered by the choice."}
)

const optimisticStamp = "random split: optimistic"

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

func words(text string, marks ...table.Mark) table.Cell { return table.Cell{Value: text, Marks: marks} }

func whole(n int) table.Cell { return table.Cell{Value: strconv.Itoa(n)} }

// inUnits turns a fraction into the units in which people expect that metric.
func inUnits(name string, value float64) float64 {
	if metric.IsPercentage(name) {
		return 100 * value
	}
	return value
}

// measured is an estimate for people, with its note as a footnote.
func measured(e metric.Estimate) table.Cell { return estimateCell(e, false) }

// estimateCell gives a fine estimate one more digit.
func estimateCell(e metric.Estimate, fine bool) table.Cell {
	decimals := 3
	if fine {
		decimals++
	}
	if metric.IsPercentage(e.Name) {
		inner := e.High // an interval that reaches from none, or all, must show its width
		if e.Value > 0.5 {
			inner = e.Low
		}
		decimals = max(decimals-2, decimalsFor(e.Value), decimalsFor(inner))
	}
	format := func(value float64) string { return fixed(inUnits(e.Name, value), decimals) }
	cell := table.Cell{Value: format(e.Value), Aside: [2]string{format(e.Low), format(e.High)}}
	switch e.Note {
	case "":
	case metric.NotReached:
		cell.Marks = []table.Mark{{Sign: "¶", Word: e.Note, Meaning: "Not reached at any threshold."}}
	default:
		cell.Marks = []table.Mark{{Sign: "‡", Word: e.Note, Meaning: capitalised(e.Note) + "."}}
	}
	return cell
}

// head is a metric's title with its unit.
func head(name string) string {
	if !metric.IsPercentage(name) {
		return metric.Title(name)
	}
	rate, condition, found := strings.Cut(metric.Title(name), " at ")
	if found {
		return rate + " (%) at " + condition
	}
	return rate + " (%)"
}

// inSentence is a metric's title without the capital, unless it starts with an abbreviation.
func inSentence(name string) string {
	title := metric.Title(name)
	if len(title) < 2 || title[1:2] == strings.ToUpper(title[1:2]) {
		return title
	}
	return strings.ToLower(title[:1]) + title[1:]
}

// improves reports whether a change in a metric is for the better.
func improves(name string, change float64) bool {
	return change > 0 && metric.LargerIsBetter(name) || change < 0 && !metric.LargerIsBetter(name)
}

func capitalised(text string) string {
	for i, r := range text {
		return string(unicode.ToUpper(r)) + text[i+len(string(r)):]
	}
	return text
}

// amount formats a count, which ties can make fractional.
func amount(n float64) string { return strings.TrimSuffix(fixed(n, 1), ".0") }

func outOf(errors, trials float64) table.Cell { return words(amount(errors) + " of " + amount(trials)) }

func numbers(heads ...string) []table.Column {
	columns := make([]table.Column, len(heads))
	for i, head := range heads {
		columns[i] = table.Column{Head: head, Kind: table.Numbers}
	}
	return columns
}
