package wording

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Ruler measures text alike under every locale.
var Ruler = &runewidth.Condition{}

// Printable keeps text on one line, and out of a terminal's control: line breaks become
// spaces, and whatever else is no character to look at becomes U+FFFD.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Noncharacter_Code_Point):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Wrap breaks a paragraph into printable lines, indenting all but the first.
func Wrap(paragraph string, width int, indent string) string {
	var out strings.Builder
	line := ""
	for i, word := range strings.Fields(Printable(paragraph)) {
		switch {
		case i == 0:
			line = word
		case Ruler.StringWidth(line+" "+word) > width && !strings.HasPrefix(word, "%"):
			out.WriteString(line + "\n")
			line = indent + word
		default:
			line += " " + word
		}
	}
	return out.String() + line + "\n"
}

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
