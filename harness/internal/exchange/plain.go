package exchange

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/score"
)

// The columns of earmark's CSV. The sweep's keys come before them, and the takes' further labels after.
const (
	plainFold = iota
	plainPath
	plainSession
	plainUser
	plainClaimed
	plainGenuine
	plainScore
	plainSimulated
	plainTake // from here on, earlier releases lack them
	plainAttack
)

var plainHeads = []string{"fold", "path", "session", "user", "claimed", "genuine", "score", simulated, "take", "attack"}

// writePlainCSV is for spreadsheets too, so no name in it may be a formula.
func writePlainCSV(e *export) {
	fields := func(texts ...string) string {
		return strings.TrimSuffix(string(sheet.Encode([][]string{texts})), "\n")
	}
	if !e.continued {
		heads := slices.Concat(e.point.Keys, plainHeads)
		for _, label := range e.labels {
			if slices.Contains(heads, label) {
				label = "label_" + label
			}
			heads = append(heads, label)
		}
		e.line(',', fields(heads...))
	}
	users := slice.Map(e.set.Users, func(user string) string { return fields(user) })
	before := oncePerTest(func(c score.Cell) string {
		paths := slice.Map(c.Test.Takes, func(take int) string { return e.set.Takes[take].Path })
		path := strings.Join(slice.Distinct(paths), " + ")
		test := []string{c.Table.Name, path, e.set.Label(c.Test, "session"), e.set.Label(c.Test, "user")}
		return fields(slices.Concat(e.point.Values, test)...)
	})
	after := oncePerTest(func(c score.Cell) string {
		takes := slice.Map(c.Test.Takes, func(take int) string { return e.set.Takes[take].Take })
		test := []string{strconv.FormatBool(e.point.Simulated), strings.Join(takes, " + "), c.Test.Attack}
		labels := slice.Map(e.labels, func(name string) string { return e.set.Label(c.Test, name) })
		return fields(append(test, labels...)...)
	})
	for c := range e.set.Cells() {
		e.line(',', before(c), users[c.Model], strconv.FormatBool(c.Kind == score.Genuine), number(c.Score), after(c))
	}
}

func isPlainHeader(header []string) bool {
	start := slices.Index(header, plainHeads[0])
	return start >= 0 && slices.Equal(header[start:min(start+plainTake, len(header))], plainHeads[:plainTake])
}

// plainReader reads earmark's CSV of one sweep point.
type plainReader struct {
	gatherer
	keys, values []string
	paths        names
	tests        map[string]map[int32]int // honest ones, by fold and model
	uses         map[pair]int             // of a path and a model, as several takes may be cut from one file
	hasAttacks   bool
}

func (f *file) readPlainCSV(header sheet.Header) (*trials, error) {
	keys := header.Cells[:slices.Index(header.Cells, plainHeads[0])]
	p := plainReader{keys: keys, uses: map[pair]int{}, tests: map[string]map[int32]int{}}
	p.hasAttacks = slices.Index(header.Cells, plainHeads[plainAttack]) == len(keys)+plainAttack
	whole := schemeOfHeader(header)
	whole.roles = slices.Repeat([]role{skipRole}, len(whole.roles)) // a further label may have any name
	p.gatherer = gatherer{file: f, names: newNames(), scheme: whole}
	p.scheme.roles = rolesOf("user,model,test,attack,score")
	if err := f.eachLine(whole, p.addRow); err != nil {
		return nil, err
	}
	for _, fold := range p.tests {
		if len(slice.Distinct(slices.Collect(maps.Values(fold)))) > 1 {
			f.warnf("some users were claimed in fewer of a fold's tests than others; " +
				"if a search for the winner alone left those trials out, these error rates are wrong")
			break
		}
	}
	t := p.trials()
	t.format, t.lookalikes = "earmark's CSV", "different"
	return t, nil
}

func (p *plainReader) addRow(fields [][]byte) error {
	for i, key := range p.keys {
		if len(p.values) == i {
			p.values = append(p.values, string(fields[i]))
		}
		if string(fields[i]) != p.values[i] {
			return p.errorf("a second sweep point begins here, and scores are evaluated one point at a time; "+
				"export one, as with --at %s=%s", key, p.values[i])
		}
	}
	fields = fields[len(p.keys):]
	p.simulated = p.simulated || bytes.EqualFold(fields[plainSimulated], []byte("true"))
	var attack []byte
	if p.hasAttacks {
		attack = fields[plainAttack]
	}
	test := bytes.Join(fields[:plainClaimed], []byte("/"))
	use := pair{p.paths.of(test), p.names.people.of(fields[plainClaimed])}
	p.uses[use]++
	if fold := string(fields[plainFold]); len(attack) == 0 {
		if p.tests[fold] == nil {
			p.tests[fold] = map[int32]int{}
		}
		p.tests[fold][use[1]]++
	}
	test = strconv.AppendInt(append(test, '#'), int64(p.uses[use]), 10)
	return p.addLine([][]byte{fields[plainUser], fields[plainClaimed], test, attack, fields[plainScore]})
}
