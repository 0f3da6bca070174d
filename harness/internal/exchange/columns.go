package exchange

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// role is what a column holds, as --columns names it.
type role string

const (
	skipRole   role = "-"
	scoreRole  role = "score"
	scoresRole role = "scores" // by itself: every field of every line is a score
	labelRole  role = "label"  // whether the trial is genuine
	modelRole  role = "model"
	testRole   role = "test" // several columns may name a test together
	userRole   role = "user" // who gave the test; the model is then the claimed user
	attackRole role = "attack"
)

// layout says how to read a file.
type layout struct {
	roles     []role
	separator byte // 0 for blanks
	header    int  // the line, from 1, up to which there are no trials
	scoreLast bool // lines may differ in width, and end in the score
}

func (l layout) has(r role) bool { return slices.Contains(l.roles, r) }

// tellsKind reports whether each line says if its trial is genuine.
func (l layout) tellsKind() bool { return l.has(labelRole) || l.has(userRole) }

func (l layout) String() string {
	return strings.Join(slice.Map(l.roles, func(r role) string { return string(r) }), ",")
}

func rolesOf(list string) []role {
	var roles []role
	for name := range strings.SplitSeq(list, ",") {
		roles = append(roles, role(strings.ToLower(strings.TrimSpace(name))))
	}
	return roles
}

// parseColumns reads the value of --columns.
func parseColumns(list string) ([]role, error) {
	l := layout{roles: rolesOf(list)}
	all := []role{modelRole, testRole, labelRole, scoreRole, userRole, attackRole, skipRole, scoresRole}
	for _, r := range l.roles {
		switch {
		case !slices.Contains(all, r):
			return nil, requestErrorf("--columns: %q is not a column; choose from %s", r, layout{roles: all})
		case r == scoresRole && len(l.roles) > 1, r == scoreRole && l.repeats(r):
			return nil, requestErrorf("--columns %s: name one score or, if every field is one, write just scores", list)
		case r != skipRole && r != testRole && l.repeats(r):
			return nil, requestErrorf("--columns %s: only one column can be the %s", list, r)
		case r == userRole && !l.has(modelRole):
			return nil, requestErrorf("--columns %s: user needs model, the user who is claimed", list)
		}
	}
	return l.roles, nil
}

func (l layout) repeats(r role) bool {
	return l.has(r) && slices.Contains(l.roles[slices.Index(l.roles, r)+1:], r)
}

// The columns of Bob's CSV.
const (
	bobTemplate = "probe_template_id"
	bobKey      = "probe_key"
	bobUser     = "probe_subject_id"
	bobModel    = "bio_ref_subject_id"
	bobAttack   = "probe_attack_type"
)

// headerNames are those of Bob, NIST SRE and ASVspoof 5, and the usual ones of a table.
var headerNames = map[role][]string{
	scoreRole:  {"score", "scores", "llr", "cm-score"},
	labelRole:  {"label", "labels", "targettype", "cm-label"},
	modelRole:  {bobModel, "model", "modelid", "enrol", "enroll", "enrolment", "enrollment"},
	testRole:   {bobTemplate, bobKey, "test", "segmentid", "side", "filename"},
	userRole:   {bobUser},
	attackRole: {bobAttack},
}

func roleOfHeader(name string) role {
	for r, names := range headerNames {
		if slices.Contains(names, strings.ToLower(name)) {
			return r
		}
	}
	return skipRole
}

// countKnown counts the names that a header would give roles. A line with a number is no header.
func countKnown(cells []string) int {
	known := 0
	for _, cell := range cells {
		if strings.Contains(cell, ".") && isNumber([]byte(cell)) {
			return 0
		}
		if roleOfHeader(cell) != skipRole || slices.Contains(plainHeads[:plainGenuine], cell) {
			known++
		}
	}
	return known
}

// findHeader returns a line that names at least two columns, or the score's. It has no cells if there is none.
func (f *file) findHeader() sheet.Header {
	header := sheet.FindHeader(string(f.opening), countKnown)
	namesScore := slices.ContainsFunc(header.Cells, func(name string) bool { return roleOfHeader(name) == scoreRole })
	if known := countKnown(header.Cells); known > 1 || known == 1 && namesScore {
		return header
	}
	for number, fields := range f.openingLines(0) {
		cells := slice.Map(fields, func(field []byte) string { return string(field) })
		if slices.ContainsFunc(fields, isNumber) || slices.Contains(cells, "real") {
			break // Bob's columns, "claimed real label score", mean another thing by label
		}
		if countKnown(cells) > 1 {
			return sheet.Header{Row: sheet.Row{Line: number, Cells: cells}}
		}
	}
	return sheet.Header{}
}

func layoutOfHeader(header sheet.Header) layout {
	l := layout{separator: byte(header.Separator), header: header.Line}
	for _, name := range header.Cells {
		l.roles = append(l.roles, roleOfHeader(name))
	}
	return l
}

// label is what a file says of a trial.
type label uint8

const (
	noLabel label = iota
	genuineLabel
	impostorLabel
	spoofLabel // an attack, or an impostor in a file that has no others
)

const target, nontarget = "target", "nontarget"

var labelWords = map[string]label{
	target: genuineLabel, "tgt": genuineLabel, "genuine": genuineLabel, "bonafide": genuineLabel, "true": genuineLabel,
	"same": genuineLabel, nontarget: impostorLabel, "non-target": impostorLabel, "imp": impostorLabel,
	"impostor": impostorLabel, "imposter": impostorLabel, "false": impostorLabel, "different": impostorLabel,
	"spoof": spoofLabel,
}

func labelOfWord(field []byte) label {
	if l, ok := labelWords[string(field)]; ok {
		return l
	}
	return labelWords[string(bytes.ToLower(field))]
}

func labelOfNumber(value float64) label {
	switch value {
	case 1:
		return genuineLabel
	case 0, -1:
		return impostorLabel
	}
	return noLabel
}

func labelOf(field []byte) label {
	if len(field) > 0 && field[0] > '9' {
		return labelOfWord(field)
	}
	value, err := strconv.ParseFloat(string(field), 64)
	if err != nil {
		return noLabel
	}
	return labelOfNumber(value)
}
