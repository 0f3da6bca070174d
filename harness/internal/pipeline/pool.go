package pipeline

import (
	"math"

	"earmark/harness/internal/base/slice"
	"earmark/harness/score"
)

// meanScores sets the scores of a test that holds several takes: against each user, the mean
// over the takes that did not fail. If all of them failed, so does the test.
func meanScores(into []float64, takes [][]float64) {
	for user := range into {
		sum, count := 0.0, 0.0
		for _, row := range takes {
			if !math.IsInf(row[user], -1) {
				sum += row[user]
				count++
			}
		}
		into[user] = math.Inf(-1)
		if count > 0 {
			into[user] = sum / count
		}
	}
}

// Pool turns a table of single takes into one of tests that hold several.
func Pool(single score.Table, tests []score.Test) score.Table {
	pooled, rowOf := single, RowsByTake(single.Tests)
	pooled.Tests, pooled.Scores = tests, make([]float64, len(tests)*len(single.Models))
	for i, test := range tests {
		meanScores(pooled.Row(i), slice.Map(test.Takes, func(take int) []float64 { return single.Row(rowOf[take]) }))
	}
	return pooled
}

// RowsByTake finds each take among tests of one take each.
func RowsByTake(tests []score.Test) map[int]int {
	rows := make(map[int]int, len(tests))
	for row, test := range tests {
		rows[test.Takes[0]] = row
	}
	return rows
}
