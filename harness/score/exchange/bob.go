package exchange

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"earmark/harness/internal/slice"
	"earmark/harness/score"
)

// The columns of Bob's CSV.
const (
	bobTemplate = "probe_template_id"
	bobKey      = "probe_key"
	bobUser     = "probe_subject_id"
	bobModel    = "bio_ref_subject_id"
	bobScore    = "score"
)

// bobHeader returns the first line that names the test's user, and where that line starts.
func bobHeader(f *file) (header []byte, start int) {
	for line := range bytes.Lines(f.opening()) {
		if bytes.Contains(bytes.ToLower(line), []byte(bobUser)) {
			return line, start
		}
		start += len(line)
	}
	return nil, 0
}

func isBobCSV(f *file) bool {
	header, _ := bobHeader(f)
	return header != nil
}

// bobColumns are places in a record. Those of the test's names are -1 if absent.
type bobColumns struct{ template, key, user, model, score, width int }

func (f *file) findBobColumns(header []string) (bobColumns, error) {
	find := func(name string) int {
		return slices.IndexFunc(header, func(head string) bool { return strings.EqualFold(strings.TrimSpace(head), name) })
	}
	for _, name := range []string{bobUser, bobModel, bobScore} {
		if find(name) < 0 {
			return bobColumns{}, f.errorf("the header has no column %s", name)
		}
	}
	return bobColumns{find(bobTemplate), find(bobKey), find(bobUser), find(bobModel), find(bobScore), len(header)}, nil
}

// openBobCSV skips what stands above the header, and reports how many lines that is.
func (f *file) openBobCSV() (r *csv.Reader, skipped int, err error) {
	header, start := bobHeader(f)
	r = csv.NewReader(f.text)
	r.ReuseRecord, r.FieldsPerRecord = true, -1
	r.Comma = rune(slices.MaxFunc([]byte(",;\t|"), func(a, b byte) int {
		return bytes.Count(header, []byte{a}) - bytes.Count(header, []byte{b})
	}))
	r.TrimLeadingSpace = r.Comma != '\t'
	skipped = bytes.Count(f.opening()[:start], []byte{'\n'})
	_, err = f.text.Discard(start)
	return r, skipped, err
}

func (f *file) readBobCSV() (*score.Set, error) {
	r, skipped, err := f.openBobCSV()
	if err != nil {
		return nil, err
	}
	var all claims
	var columns bobColumns
	for {
		record, err := r.Read()
		if errors.Is(err, io.EOF) {
			return all.set(), nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
		f.line, _ = r.FieldPos(0)
		f.line += skipped
		switch {
		case columns.width == 0:
			columns, err = f.findBobColumns(record)
		case slices.ContainsFunc(record, func(field string) bool { return strings.TrimSpace(field) != "" }):
			err = f.addBobRecord(&all, columns, record, r.Comma)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (f *file) addBobRecord(all *claims, columns bobColumns, record []string, comma rune) error {
	if len(record) != columns.width {
		return f.errorf("the line has %d fields, and the header %d", len(record), columns.width)
	}
	field := func(column int) string {
		if column < 0 {
			return ""
		}
		return strings.TrimSpace(record[column])
	}
	user, model, number := field(columns.user), field(columns.model), field(columns.score)
	if user == "" || model == "" {
		return f.errorf("%s or %s is empty", bobUser, bobModel)
	}
	if comma == ';' {
		number = strings.Replace(number, ",", ".", 1) // spreadsheets choose semicolons because of decimal commas
	}
	value, err := f.score(cmp.Or(number, "nan"))
	all.add([]byte(user), []byte(model), []byte(cmp.Or(field(columns.template), field(columns.key))), value)
	return err
}

// readBobColumns reads `CLAIMED REAL LABEL SCORE`, and `CLAIMED MODEL REAL LABEL SCORE`.
func (f *file) readBobColumns() (*score.Set, error) {
	var all claims
	width := len(f.sample())
	err := f.eachLine(isNumber, func(fields [][]byte) error {
		if len(fields) != width {
			return f.errorf("the line has %d fields, and others %d; write a space within a name as %%20", len(fields), width)
		}
		value, err := f.score(string(fields[width-1]))
		all.add(fields[width-3], fields[0], fields[width-2], value)
		return err
	})
	all.users.words = slice.Map(all.users.words, unescape)
	return all.set(), err
}

var bobOutputs = []output{
	{"csv", func(e *export) {
		e.line(',', bobTemplate, bobKey, bobUser, bobModel, bobScore)
		users, keys := slice.Map(e.set.Users, csvField), slice.Map(e.takeNames, csvField)
		template := e.testNamer(csvField)
		e.eachTrial(true, true, func(c score.Cell) {
			e.line(',', template(c), keys[c.Take], users[c.User], users[c.Model], number(c.Score))
		})
	}},
	{"txt", func(e *export) {
		test := e.testNamer(escape)
		e.eachTrial(true, true, func(c score.Cell) {
			e.line(' ', e.userWords[c.Model], e.userWords[c.User], test(c), number(c.Score))
		})
	}},
}

// csvField quotes text where CSV needs it, and changes nothing else.
func csvField(text string) string {
	if !strings.ContainsAny(text, ",\"\r\n") {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
