// Package metric computes error rates, and their 95 % intervals, as pure functions of scores.
//
// Larger scores mean more alike, and a score at or above the threshold is accepted. [EEROf] and [ROCOf] take
// plain slices. [Summarise] takes a [score.Set], which knows the users, and so gives identification too, and
// intervals that allow for a user's trials being alike. [Compare] tests the difference between two sets, and
// [Analyse] gives curves and breakdowns. docs/metrics.md has the formulas.
//
// A new metric is one entry in definitions.go, and a function that returns its measurement.
package metric
