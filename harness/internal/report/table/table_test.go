package table

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"earmark/harness/internal/data/sheet"
)

func example() *Table {
	best := Mark{Sign: "*", Word: "best", Meaning: "The best."}
	table := &Table{Title: "Errors", Note: "A note.", Simulated: true, Columns: []Column{
		{Head: "User", Key: true}, {Head: "EER (%)", Kind: Intervals},
		{Head: "Rejected (%)", Kind: Shares}, {Head: "Takes", Kind: Numbers},
	}}
	table.add(Cell{Value: "a_b%", Marks: []Mark{best}}, Cell{Value: "1.0", Aside: [2]string{"0.5", "12.0"}},
		Cell{Value: "25.0", Aside: [2]string{"1", "4"}}, Cell{Value: "-5"})
	table.add(Cell{Value: "=张|"}, Cell{Marks: []Mark{best}},
		Cell{Value: "0.0", Aside: [2]string{"0", "40"}}, Cell{Value: "100"})
	return table
}

func (t *Table) add(row ...Cell) {
	for i, cell := range row {
		t.Columns[i].Cells = append(t.Columns[i].Cells, cell)
	}
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTextContinuesBelow(t *testing.T) {
	same(t, example().Text(37), `Errors (simulated data)

                           Rejected
User           EER (%)          (%)
-----  ---------------  -----------
a_b%*  1.0 [0.5, 12.0]  25.0 (1/4)
=张|     –*              0.0 (0/40)

User   Takes
-----  -----
a_b%*     -5
=张|     100
`)
}

func TestTiedColumnsStayTogether(t *testing.T) {
	tied := example()
	tied.Columns[3].Tied = true
	blocks := tied.Blocks(37)
	same(t, fmt.Sprint(len(blocks), len(blocks[0].Columns), len(blocks[1].Columns)), "2 2 3")
}

func TestCSV(t *testing.T) {
	same(t, string(example().CSV()),
		`User,EER (%),EER (%) low,EER (%) high,Rejected (%),Rejected errors,Rejected trials,Takes,note
a_b%,1.0,0.5,12.0,25.0,1,4,-5,simulated; best
'=张|,,,,0.0,0,40,100,simulated; EER (%): best
`)
}

func TestFormulasStayTextAndQuantitiesStayAsTheyAre(t *testing.T) {
	for field, want := range map[string]string{
		"=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)", "-1+cmd|x": "'-1+cmd|x", "+A1": "'+A1", "\t=1": "'\t=1",
		"-5": "-5", "+2.5e-3": "+2.5e-3", "-5dB": "-5dB", "-10%": "-10%", "1+2": "1+2",
	} {
		same(t, string(sheet.Encode([][]string{{field}})), want+"\n")
	}
}

func TestMarkdown(t *testing.T) {
	same(t, string(example().Markdown()), `**Errors (simulated data)**

| User | EER (%) | Rejected (%) | Takes |
| :-- | --: | --: | --: |
| a\_b%\* | 1.0 [0.5, 12.0] | 25.0 (1/4) | -5 |
| =张\| | –\* | 0.0 (0/40) | 100 |

A note.

\* The best.
`)
	same(t, markdown("![a](b) <i>"), `![a\]\(b) \<i\>`)
}

func TestLaTeXEscapes(t *testing.T) {
	for text, want := range map[string]string{
		`a_b% $#&`: `a\_b\% \$\#\&`, `\input{x}`: `\textbackslash{}input\{x\}`, "[1]": "{}[1]", "a--b": "a-{}-b",
		"Ďurčík": `\v{D}ur\v{c}\'{i}k`, "e\u0301": `\'{e}`, "Łøß": `\L{}\o{}\ss{}`, "张": "(U+5F20)",
		"a山田b": "a(U+5C71 7530)b", "a\n\nb": "a  b",
	} {
		same(t, latex(text), want)
	}
}

func TestLongTablesContinueInLaTeX(t *testing.T) {
	long := example()
	for long.Len() <= 2*rowsOnAPage {
		long.add(Cell{Value: "a_b"}, Cell{}, Cell{}, Cell{})
	}
	source := string(long.LaTeX())
	floats, rows := strings.Count(source, `\begin{table}`), strings.Count(source, `a\_b`)
	if floats != 3 || rows != long.Len()-1 {
		t.Errorf("%d floats hold %d rows", floats, rows)
	}
}

func FuzzCells(f *testing.F) {
	for _, seed := range []string{"<script>", "=1+1", "a|b\\", "\x1b[31m\u202e", "\xff\r\n", `"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table := &Table{Title: text, Columns: []Column{{Head: text, Cells: []Cell{{Value: text}}}}}
		records, err := csv.NewReader(strings.NewReader(string(table.CSV()))).ReadAll()
		if err != nil || len(records) != 2 || strings.HasPrefix(records[1][0], "=") {
			t.Errorf("CSV reads as %q, %v", records, err)
		}
		if strings.ContainsFunc(table.Text(80), func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Error("the text holds a control code")
		}
		if lines := strings.Count(string(table.Markdown()), "\n"); lines != 5 {
			t.Errorf("Markdown has %d lines", lines)
		}
		if strings.ContainsFunc(latex(text), func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Error("LaTeX holds more than printable ASCII")
		}
	})
}

func TestEachLaTeXFloatHasOnlyItsOwnNotes(t *testing.T) {
	wide := strings.Repeat("9", 60)
	table := Table{Columns: []Column{
		{Head: "System", Key: true},
		{Head: "A", Kind: Numbers, Note: "About A."}, {Head: "B", Kind: Numbers, Note: "About B."},
		{Head: "Users", Kind: Numbers},
	}}
	starred := Cell{Value: wide, Marks: []Mark{{Sign: "*", Meaning: "Starred.", Advice: "Do this."}}}
	table.add(Cell{Value: "x"}, Cell{Value: wide}, starred, Cell{Value: "6"})
	table.add(Cell{Value: "y"}, Cell{Value: "1"}, Cell{Value: "2"}, Cell{Value: "6"})
	first, second, _ := strings.Cut(string(table.LaTeX()), `\end{table}`)
	notes := map[string]bool{"About A.": true, "Users = 6": true, "About B.": false, "Starred.": false}
	for note, inFirst := range notes {
		if strings.Contains(first, note) != inFirst || strings.Contains(second, note) == inFirst {
			t.Errorf("%q is misplaced in\n%s%s", note, first, second)
		}
	}
	if strings.Contains(second, "Do this.") || !strings.Contains(strings.Join(table.Notes(true), ""), "Do this.") {
		t.Error("advice belongs in the report, and not in LaTeX")
	}
	if len(table.Columns) != 4 || table.Columns[3].Head != "Users" {
		t.Errorf("the table itself was changed to %v", table.Columns)
	}
}
