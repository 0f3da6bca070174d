package exchange

import (
	"cmp"
	"strings"

	"earmark/harness/internal/sheet"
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

func (f *file) bobHeader() sheet.Header { return f.header([]string{bobUser}, 1) }

func isBobCSV(f *file) bool { return f.bobHeader().Cells != nil }

// bobColumns are places in a record. Those of the test's names are -1 if absent.
type bobColumns struct{ template, key, user, model, score int }

func (f *file) findBobColumns(header []string) (bobColumns, error) {
	find := func(name string) int { return columnOf(header, name) }
	for _, name := range []string{bobUser, bobModel, bobScore} {
		if find(name) < 0 {
			return bobColumns{}, f.errorf("the header has no column %s", name)
		}
	}
	return bobColumns{find(bobTemplate), find(bobKey), find(bobUser), find(bobModel), find(bobScore)}, nil
}

func (f *file) readBobCSV() (*Imported, error) {
	var all claims
	var columns bobColumns
	err := f.eachRecord(f.bobHeader(), func(header []string) (err error) {
		columns, err = f.findBobColumns(header)
		return err
	}, func(r record) error {
		user, model := r.field(columns.user), r.field(columns.model)
		if user == "" || model == "" {
			return f.errorf("%s or %s is empty", bobUser, bobModel)
		}
		value, err := f.score(r.number(columns.score))
		all.add([]byte(user), []byte(model), []byte(cmp.Or(r.field(columns.template), r.field(columns.key))), value)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Imported{Set: all.set()}, nil
}

// readBobColumns reads `CLAIMED REAL LABEL SCORE`, and `CLAIMED MODEL REAL LABEL SCORE`.
func (f *file) readBobColumns() (*Imported, error) {
	var all claims
	width := len(f.sample())
	err := f.eachLine(isNumber, func(fields [][]byte) error {
		if len(fields) != width {
			return f.errorf("the line has %d fields, and others %d; write a space within a name as %%20", len(fields),
				width)
		}
		value, err := f.score(string(fields[width-1]))
		all.add(fields[width-3], fields[0], fields[width-2], value)
		return err
	})
	all.users.words = slice.Map(all.users.words, unescape)
	return &Imported{Set: all.set()}, err
}

var bobOutputs = []output{
	{"csv", func(e *export) {
		e.line(',', bobTemplate, bobKey, bobUser, bobModel, bobScore)
		users, keys := slice.Map(e.set.Users, csvField), slice.Map(e.takeNames, csvField)
		template := e.testNamer(csvField)
		e.eachTrial(true, true, func(c score.Cell) {
			e.line(',', template(c), keys[c.Test.Takes[0]], users[c.User], users[c.Model], number(c.Score))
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
