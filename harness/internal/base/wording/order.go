package wording

import (
	"cmp"
	"strings"
)

// NaturalOrder compares labels as people do: runs of digits go by their value, so s2 comes before s10.
// It returns 0 only for equal text.
func NaturalOrder(a, b string) int {
	if a == b {
		return 0
	}
	x, y := a, b
	for x != "" && y != "" {
		if !isDigit(x[0]) || !isDigit(y[0]) {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		var m, n string
		m, x = cutNumber(x)
		n, y = cutNumber(y)
		if m != n {
			return cmp.Or(len(m)-len(n), strings.Compare(m, n))
		}
	}
	return cmp.Or(len(x)-len(y), strings.Compare(a, b))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// cutNumber splits off the leading digits, less their leading zeros.
func cutNumber(text string) (number, rest string) {
	start, end := 0, 0
	for ; end < len(text) && isDigit(text[end]); end++ {
		if start == end && text[end] == '0' {
			start++
		}
	}
	return text[start:end], text[end:]
}
