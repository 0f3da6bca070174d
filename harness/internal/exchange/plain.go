package exchange

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/score"
)

// The columns of earmark's CSV. The sweep's keys come before them, and the takes' further labels after.
var (
	plainHeads = []string{"fold", "path", "session", "user", "claimed", "genuine", "score", simulated}
	laterHeads = []string{"take", "attack"} // which earlier releases lack
)

// writePlainCSV is for spreadsheets too, so no name in it may be a formula.
func writePlainCSV(e *export) {
	fields := func(texts ...string) string {
		return strings.TrimSuffix(string(sheet.Encode([][]string{texts})), "\n")
	}
	if !e.continued {
		heads := sheet.WithLabels(slices.Concat(e.point.Keys, plainHeads, laterHeads), e.labels)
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
	return start >= 0 && slices.Equal(header[start:min(start+len(plainHeads), len(header))], plainHeads)
}

// readPlainCSV reads earmark's CSV of one sweep point.
func (f *file) readPlainCSV(header sheet.Header) (*trials, error) {
	keys, whole := header.Cells[:slices.Index(header.Cells, plainHeads[0])], schemeOfHeader(header)
	whole.roles = slices.Repeat([]role{skipRole}, len(whole.roles)) // a further label may have any name
	t := &trials{file: f, scheme: whole, names: new(allNames), format: "earmark's CSV", lookalikes: "different"}
	t.scheme.roles = rolesOf("user,model,test,attack,score")
	const fold, user, claimed, value, isSimulated, attack = 0, 3, 4, 6, 7, 9 // columns, after the keys
	hasAttacks := slices.Index(header.Cells, "attack") == len(keys)+attack
	point := make([]names, len(keys))
	var paths, folds names
	uses, claims := map[pair]int64{}, map[pair]int{} // of a path and a model; of a fold and a model
	err := f.eachLine(whole, func(row [][]byte) error {
		for i, key := range keys {
			if point[i].of(row[i]) > 0 {
				return f.errorf("a second sweep point begins here, and scores are evaluated one point at a time; "+
					"export one, as with --at %s=%s", key, point[i].words[0])
			}
		}
		row = row[len(keys):]
		f.simulated = f.simulated || bytes.EqualFold(row[isSimulated], []byte("true"))
		test, kind := bytes.Join(row[:claimed], []byte("/")), []byte(nil)
		if hasAttacks {
			kind = row[attack]
		}
		use := pair{paths.of(test), t.names.people.of(row[claimed])}
		uses[use]++ // as several takes may be cut from one file
		if len(kind) == 0 {
			claims[pair{folds.of(row[fold]), use[1]}]++
		}
		test = strconv.AppendInt(append(test, '#'), uses[use], 10)
		return t.addLine([][]byte{row[user], row[claimed], test, kind, row[value]})
	})
	if areUneven(claims) {
		f.warnf("some users were claimed in fewer of a fold's tests than others; " +
			"if a search for the winner alone left those trials out, these error rates are wrong")
	}
	return t, err
}

// areUneven reports whether the models of some fold differ in their numbers of claims.
func areUneven(claims map[pair]int) bool {
	ofFold := map[int32]int{}
	for of, n := range claims {
		if other, seen := ofFold[of[0]]; seen && other != n {
			return true
		}
		ofFold[of[0]] = n
	}
	return false
}
