package wording

import (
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
