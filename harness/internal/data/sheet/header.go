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
func FindHeader(text string, known Known) Header {
	var best Header
	mostNames, number, start := -1, 0, 0
	for line := range strings.Lines(text) {
		number++
		if number > MaxPreamble+1 {
			break
		}
		separators := ",;\t|"
		if strings.ContainsAny(line, ";\t") && strings.Trim(line, "0123456789+-.,eE;\t \n") == "" {
			separators = ";\t" // the commas are decimal marks
		}
		for _, separator := range separators {
			cells, err := newReader(line, separator).Read()
			cells = trim(cells)
			if err != nil || len(cells) == 0 {
				continue
			}
			names := known(cells)
			wider := len(cells) > len(best.Cells) && (names > 0 || len(best.Cells) < 3)
			if names > mostNames || names == mostNames && wider {
				mostNames = names
				best = Header{Row{Line: number, Cells: cells}, separator, start, start + len(line)}
			}
		}
		start += len(line)
	}
	return best
}
