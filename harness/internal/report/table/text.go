package table

import (
	"slices"
	"strings"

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
		columns := make([][]string, len(block))
		for i, column := range block {
			columns[i] = t.textColumn(column)
		}
		out.WriteString("\n" + joinColumns(columns))
	}
	return out.String()
}

// Blocks divides the columns into groups that fit the width and start with the keys.
func (t *Table) Blocks(width int) [][]int {
	var runs, blocks [][]int // a run is a column and those tied to it
	var keys []int
	for i, column := range t.Columns {
		switch {
		case i < t.Keys:
			keys = append(keys, i)
		case column.Tied && runs != nil:
			runs[len(runs)-1] = append(runs[len(runs)-1], i)
		default:
			runs = append(runs, []int{i})
		}
	}
	free := 0
	for _, run := range runs {
		needed := t.width(run)
		if blocks == nil || needed > free {
			blocks, free = append(blocks, slices.Clone(keys)), width+len(gap)-t.width(keys)
		}
		blocks[len(blocks)-1], free = append(blocks[len(blocks)-1], run...), free-needed
	}
	return blocks
}

// width counts a gap for each column.
func (t *Table) width(columns []int) (width int) {
	for _, i := range columns {
		width += len(gap) + wording.Ruler.StringWidth(t.textColumn(i)[0])
	}
	return width
}

// textColumn returns two lines of heading, a rule and the cells, all of one width.
func (t *Table) textColumn(i int) []string {
	upper, lower := t.head(i)
	lines := append([]string{upper, lower, ""}, t.textCells(i)...)
	width := widest(lines)
	lines[2] = strings.Repeat("-", width)
	for row, line := range lines {
		if t.Columns[i].Kind == Words {
			lines[row] = wording.Ruler.FillRight(line, width)
		} else {
			lines[row] = wording.Ruler.FillLeft(line, width)
		}
	}
	return lines
}

// textCells pads what follows a column's numbers, so that they line up when set flush right.
func (t *Table) textCells(i int) []string {
	values, tails := make([]string, len(t.Rows)), make([]string, len(t.Rows))
	kind := t.Columns[i].Kind
	for r, row := range t.Rows {
		values[r], tails[r] = row[i].Shown(kind), strings.TrimRight(" "+row[i].Bracket(kind), " ")+row[i].Signs()
		if kind == Words {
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
func (t *Table) head(i int) (upper, lower string) {
	head := wording.Printable(t.Columns[i].Head)
	lower = head
	if wording.Ruler.StringWidth(head) <= widest(t.textCells(i)) {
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

func joinColumns(block [][]string) string {
	var out strings.Builder
	for row := range block[0] {
		cells := make([]string, len(block))
		for i, column := range block {
			cells[i] = column[row]
		}
		if line := strings.TrimRight(strings.Join(cells, gap), " "); line != "" {
			out.WriteString(line + "\n")
		}
	}
	return out.String()
}
