package table

import (
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
)

const (
	gap = "  "
	// widestWords is where a cell is cut short in a terminal, and wrapped on a page.
	widestWords = 44
)

// Text lays the table out for a terminal, without its notes. Columns that would pass the width continue
// below, beside the keys once more.
func (t *Table) Text(width int) string {
	var out strings.Builder
	out.WriteString(wording.Wrap(t.Caption(), width, ""))
	for _, block := range t.Blocks(width) {
		columns := slice.Map(block.Columns, Column.lines)
		out.WriteString("\n")
		for row := range columns[0] {
			cells := slice.Map(columns, func(lines []string) string { return lines[row] })
			if line := strings.TrimRight(strings.Join(cells, gap), " "); line != "" {
				out.WriteString(line + "\n")
			}
		}
	}
	return out.String()
}

// Blocks divides the columns into tables that fit the width and start with the keys.
func (t *Table) Blocks(width int) (blocks []*Table) {
	start := *t
	start.Columns = slice.Filter(t.Columns, func(c Column) bool { return c.Key })
	for rest := t.Columns[len(start.Columns):]; len(rest) > 0; {
		n := 1 // the next column and those tied to it
		for n < len(rest) && rest[n].Tied {
			n++
		}
		if blocks == nil || textWidth(slices.Concat(blocks[len(blocks)-1].Columns, rest[:n])) > width {
			block := start
			blocks = append(blocks, &block)
		}
		last := blocks[len(blocks)-1]
		last.Columns, rest = slices.Concat(last.Columns, rest[:n]), rest[n:]
	}
	return blocks
}

func textWidth(columns []Column) int {
	width := -len(gap)
	for _, column := range columns {
		width += len(gap) + wording.Ruler.StringWidth(column.lines()[0])
	}
	return width
}

// lines returns two lines of heading, a rule and the cells, all of one width.
func (c Column) lines() []string {
	upper, lower := c.head()
	lines := append([]string{upper, lower, ""}, c.texts()...)
	width, fill := widest(lines), wording.Ruler.FillLeft
	if c.Kind == Words {
		fill = wording.Ruler.FillRight
	}
	lines[2] = strings.Repeat("-", width)
	return slice.Map(lines, func(line string) string { return fill(line, width) })
}

// texts pads what follows a column's numbers, so that they line up when set flush right.
func (c Column) texts() []string {
	values, tails := make([]string, len(c.Cells)), make([]string, len(c.Cells))
	for r, cell := range c.Cells {
		values[r], tails[r] = c.Shown(r), strings.TrimRight(" "+c.Bracket(r), " ")+cell.Signs()
		if c.Kind == Words {
			values[r], tails[r] = shortened(values[r])+tails[r], ""
		}
	}
	width := widest(tails)
	for r := range values {
		values[r] += wording.Ruler.FillRight(tails[r], width)
	}
	return values
}

// shortened takes out the middle, as names tend to differ at their ends.
func shortened(words string) string {
	width := wording.Ruler.StringWidth(words)
	if width <= widestWords {
		return words
	}
	start := wording.Ruler.Truncate(words, widestWords/2, "…")
	return start + wording.Ruler.TruncateLeft(words, width-widestWords/2, "")
}

// head breaks a heading that is wider than its cells into two even lines.
func (c Column) head() (upper, lower string) {
	head := wording.Printable(c.Head)
	lower = head
	if wording.Ruler.StringWidth(head) <= widest(c.texts()) {
		return "", head
	}
	for at, r := range head {
		if (r != ' ' && r != '.') || strings.IndexAny(head[at+1:], "%0123456789") == 0 {
			continue
		}
		a, b := strings.TrimSpace(head[:at+1]), head[at+1:]
		if widest([]string{a, b}) < widest([]string{upper, lower}) {
			upper, lower = a, b
		}
	}
	return upper, lower
}

func widest(lines []string) int {
	width := 0
	for _, line := range lines {
		width = max(width, wording.Ruler.StringWidth(line))
	}
	return width
}
