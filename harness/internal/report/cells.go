package report

import (
	"strconv"

	"earmark/harness/internal/base/slice"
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
		Meaning: "Uncertain: there are too few users or independent trials for so strict a target."}
	failedMark = table.Mark{Sign: "×", Word: "every test failed",
		Meaning: "No test could be scored: every one was a failure to acquire."}
)

// narrowInterval is the width of a rate's interval below which the rate earns another digit.
const narrowInterval = 0.02

func words(text string, marks ...table.Mark) table.Cell { return table.Cell{Value: text, Marks: marks} }

func whole(n int) table.Cell { return table.Cell{Value: strconv.Itoa(n)} }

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
	return cellWith(e, decimals)
}

func cellWith(e metric.Estimate, decimals int) table.Cell {
	format := func(value float64) string { return fixed(inUnits(e.Name, value), decimals) }
	cell := table.Cell{Value: format(e.Value), Aside: [2]string{format(e.Low), format(e.High)}}
	switch e.Note {
	case "":
		if metric.IsPercentage(e.Name) && e.Low >= 0 && e.High-e.Low > 0.99 {
			cell.Marks = []table.Mark{tooFewMark}
		}
	case metric.NotReached:
		cell.Marks = []table.Mark{{Sign: "¶", Word: e.Note, Meaning: "No threshold reaches this target."}}
	case metric.TooFewTrials:
		cell.Marks = []table.Mark{tooFewMark}
	default:
		cell.Marks = []table.Mark{{Sign: "‡", Word: e.Note, Meaning: capitalised(e.Note) + "."}}
	}
	return cell
}

func outOf(errors, trials float64) table.Cell { return words(amount(errors) + " of " + amount(trials)) }

func texts(heads ...string) []table.Column {
	return slice.Map(heads, func(head string) table.Column { return table.Column{Head: head} })
}

func numbers(heads ...string) []table.Column {
	return slice.Map(heads, func(head string) table.Column { return table.Column{Head: head, Kind: table.Numbers} })
}
