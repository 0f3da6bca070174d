package study

import "earmark/harness/metric"

// Finding is what a comparison shows.
type Finding string

// The findings of a comparison.
const (
	Better    Finding = "better"
	Worse     Finding = "worse"
	Undecided Finding = "no difference shown"
)

// Finding judges the difference at a corrected p-value of 0.05.
func (c Comparison) Finding() Finding {
	const significance = 0.05
	switch {
	case c.P < significance && improves(c.Name, c.Value):
		return Better
	case c.P < significance && improves(c.Name, -c.Value):
		return Worse
	}
	return Undecided
}

// improves reports whether a change in a metric is for the better.
func improves(name string, change float64) bool {
	if metric.LargerIsBetter(name) {
		return change > 0
	}
	return change < 0
}
