package wording

import (
	"fmt"
	"strings"
)

// CodePoints replaces each run of the characters that a font lacks by their numbers, as in (U+5C71 7530).
func CodePoints(text string, lacks func(rune) bool) string {
	var out strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		switch {
		case !lacks(r):
			out.WriteRune(r)
			continue
		case i > 0 && lacks(runes[i-1]):
			fmt.Fprintf(&out, " %04X", r)
		default:
			fmt.Fprintf(&out, "(%U", r)
		}
		if i == len(runes)-1 || !lacks(runes[i+1]) {
			out.WriteByte(')')
		}
	}
	return out.String()
}
