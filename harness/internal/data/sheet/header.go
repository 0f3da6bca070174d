package sheet

import "strings"

// MaxPreamble is how many lines may stand above the header.
const MaxPreamble = 100

// Header is the line of column names.
type Header struct {
	Row
	Separator  rune
	Start, End int // where the line lies in the text, in bytes
}

// FindHeader returns the first of the lines in which known counts the most column names. Among
// lines with as many, a wider one wins over a title or a note. It has no cells if the text has none.
func FindHeader(text string, known func(cells []string) int) Header {
	var best Header
	mostNames, number, start := -1, 0, 0
	for line := range strings.Lines(text) {
		number++
		if number > MaxPreamble+1 {
			break
		}
		for _, separator := range ",;\t|" {
			cells, err := newReader(line, separator).Read()
			cells = trim(cells)
			if err != nil || len(cells) == 0 {
				continue
			}
			names := known(cells)
			wider := len(cells) > len(best.Cells) && (names > 0 || len(best.Cells) < 3)
			if names > mostNames || names == mostNames && wider {
				mostNames, best = names, Header{Row{number, cells}, separator, start, start + len(line)}
			}
		}
		start += len(line)
	}
	return best
}
