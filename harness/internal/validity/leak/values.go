package leak

import (
	"math"
	"strconv"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
)

// OfValues prints a row of a table, or ready-made features.
func OfValues(values []float32) Print {
	const enough = 64
	return Print{Whole: hash(values), Values: slice.Sample(values, enough)}
}

// beyondChance returns those groups of equal takes that are no coincidence. Sound never is one. Rows are
// one if a table with such coarse values would hold two equal rows once in a hundred times, or more often.
func beyondChance(takes []dataset.Take, prints []Print, equal []Twins) []Twins {
	const rare = 0.01
	if equal == nil || prints[0].Values == nil {
		return equal
	}
	suspected := map[int]bool{}
	for _, group := range equal {
		suspected[group.Takes[0]] = true
	}
	ties := tieRates(takes, prints, suspected)
	return slice.Filter(equal, func(group Twins) bool {
		values := prints[group.Takes[0]].Values
		expected := pairsOf(len(takes))
		for column, value := range values {
			if column == 0 || value != values[column-1] { // a run of one value, as of zeros, is one event
				expected *= max(ties[column], coarseness(value))
			}
		}
		return expected < rare
	})
}

// tieRates returns, for each column, how often two rows hold the same value: two of one user or any two,
// whichever is more. The suspected rows are left out, or copies would be their own excuse.
func tieRates(takes []dataset.Take, prints []Print, suspected map[int]bool) map[int]float64 {
	type cell struct {
		group  string
		column int
		value  float32
	}
	rates := map[int]float64{}
	for _, byUser := range []bool{true, false} {
		rows, cells, ties, pairs := map[string]int{}, map[cell]int{}, map[int]int{}, 0
		for i, take := range takes {
			if suspected[i] {
				continue
			}
			group := ""
			if byUser {
				group = take.User
			}
			pairs += rows[group]
			rows[group]++
			for column, value := range prints[i].Values {
				ties[column] += cells[cell{group, column, value}]
				cells[cell{group, column, value}]++
			}
		}
		for column, count := range ties {
			rates[column] = max(rates[column], float64(count)/float64(max(pairs, 1)))
		}
	}
	return rates
}

// coarseness is about the chance that another number with as few digits is the same.
func coarseness(value float32) float64 {
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(float64(value)), 'e', -1, 32), "e")
	return 3 * math.Pow10(-len(strings.Replace(mantissa, ".", "", 1)))
}

func pairsOf(n int) float64 { return float64(n) * float64(n-1) / 2 }
