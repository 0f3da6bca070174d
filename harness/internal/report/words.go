package report

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"earmark/harness/metric"
)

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
