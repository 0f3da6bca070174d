package report

import (
	"strconv"

	"earmark/harness/internal/report/table"
	"earmark/harness/internal/slice"
	"earmark/harness/metric"
)

var (
	bestMark = table.Mark{Sign: "*", Word: "chosen on the tests",
		Meaning: "The best system under its conditions. It was chosen on the tests, so its figures are too good."}
	roomsMark = table.Mark{Sign: "!", Word: "the pauses identify users",
		Meaning: "Warning: the pauses alone tell users apart, so the room or the recorder may be what is recognised."}
	selectedMark = table.Mark{Sign: "§", Word: "chosen without the tested users",
		Meaning: "Chosen for each group of users from the other groups' trials, so the choice adds no bias."}
)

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

func outOf(errors, trials float64) table.Cell { return words(amount(errors) + " of " + amount(trials)) }

func texts(heads ...string) []table.Column {
	return slice.Map(heads, func(head string) table.Column { return table.Column{Head: head} })
}

func numbers(heads ...string) []table.Column {
	return slice.Map(heads, func(head string) table.Column { return table.Column{Head: head, Kind: table.Numbers} })
}
