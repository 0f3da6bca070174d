package exchange

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/sheet"
	"earmark/harness/internal/slice"
	"earmark/harness/score"
)

// The columns of earmark's CSV, which follow the sweep's keys.
const (
	plainFold = iota
	plainPath
	plainSession
	plainUser
	plainClaimed
	_ // genuine, which the users imply
	plainScore
	plainSimulated
)

var plainHeads = []string{"fold", "path", "session", "user", "claimed", "genuine", "score", simulated}

// The plain CSV is for spreadsheets too, so no name in it may be a formula.
var csvOutputs = []output{{"csv", func(e *export) {
	fields := func(texts ...string) string {
		return strings.TrimSuffix(string(sheet.Encode([][]string{texts})), "\n")
	}
	labels := e.set.LabelNames()
	if !e.continued {
		e.line(',', fields(slices.Concat(e.point.Keys, plainHeads, []string{"take"}, labels)...))
	}
	users := slice.Map(e.set.Users, func(user string) string { return fields(user) })
	before := oncePerTest(func(c score.Cell) string {
		take := e.set.Takes[c.Test.Takes[0]]
		test := []string{c.Table.Name, take.Path, take.Session, e.set.Users[c.User]}
		return fields(slices.Concat(e.point.Values, test)...)
	})
	after := oncePerTest(func(c score.Cell) string {
		take := e.set.Takes[c.Test.Takes[0]]
		values := slice.Map(labels, func(name string) string { return take.Labels[name] })
		return fields(append([]string{strconv.FormatBool(e.point.Simulated), take.Take}, values...)...)
	})
	e.eachTrial(true, true, func(c score.Cell) {
		e.line(',', before(c), users[c.Model], strconv.FormatBool(c.Kind == score.Genuine), number(c.Score), after(c))
	})
}}}

func (f *file) plainHeader() sheet.Header { return f.header(plainHeads, len(plainHeads)) }

func isPlainCSV(f *file) bool { return f.plainHeader().Cells != nil }

// plainReader reads earmark's CSV of one sweep point.
type plainReader struct {
	*file
	all          claims
	keys, values []string
	paths        names
	tests        map[string]map[int32]int // by fold and model
	uses         map[pair]int             // of a path and a model, as several takes may be cut from one file
}

func (f *file) readPlainCSV() (*Imported, error) {
	p := plainReader{file: f, uses: map[pair]int{}, tests: map[string]map[int32]int{}}
	if err := f.eachRecord(f.plainHeader(), p.begin, p.add); err != nil {
		return nil, err
	}
	for _, fold := range p.tests {
		if len(slice.Distinct(slices.Collect(maps.Values(fold)))) > 1 {
			f.warnf("some users were claimed in fewer of a fold's tests than others; " +
				"if a pruned search left those trials out, these error rates are wrong")
			break
		}
	}
	return &Imported{Set: p.all.set()}, nil
}

func (p *plainReader) begin(header []string) error {
	keys := columnOf(header, plainHeads[0])
	if keys < 0 || !slices.Equal(header[keys:min(keys+len(plainHeads), len(header))], plainHeads) {
		return p.errorf("the header needs the columns %s", strings.Join(plainHeads, ","))
	}
	p.keys = slices.Clone(header[:keys])
	return nil
}

func (p *plainReader) add(r record) error {
	values := r.fields[:len(p.keys)]
	if p.values == nil {
		p.values = slices.Clone(values)
	}
	for i, value := range values {
		if value != p.values[i] {
			return p.errorf("a second sweep point begins here, and scores are evaluated one point at a time; "+
				"export one, as with --at %s=%s",
				p.keys[i], p.values[i])
		}
	}
	r.fields = r.fields[len(p.keys):]
	user, model := r.field(plainUser), []byte(r.field(plainClaimed))
	if user == "" || len(model) == 0 {
		return p.errorf("user or claimed is empty")
	}
	fold := r.field(plainFold)
	if p.tests[fold] == nil {
		p.tests[fold] = map[int32]int{}
	}
	test := strings.Join([]string{fold, user, r.field(plainSession), r.field(plainPath)}, "/")
	use := pair{p.paths.of([]byte(test)), p.all.users.of(model)}
	p.uses[use]++
	p.tests[fold][use[1]]++
	p.simulated = p.simulated || strings.EqualFold(r.field(plainSimulated), "true")
	value, err := p.score(r.number(plainScore))
	p.all.add([]byte(user), model, []byte(test+"#"+strconv.Itoa(p.uses[use])), value)
	return err
}
