package exchange

import (
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// The columns of Bob's CSV.
const (
	bobTemplate = "probe_template_id"
	bobKey      = "probe_key"
	bobUser     = "probe_subject_id"
	bobModel    = "bio_ref_subject_id"
	bobAttack   = "probe_attack_type"
)

var (
	// headerNames are those of Bob, NIST SRE and ASVspoof 5, and the usual ones of a table.
	headerNames = map[role][]string{
		scoreRole:  {"score", "scores", "llr"},
		labelRole:  {"label", "labels", "targettype"},
		modelRole:  {bobModel, "model", "modelid", "enrol", "enroll", "enrolment", "enrollment"},
		testRole:   {bobTemplate, bobKey, "test", "segment", "segmentid", "side", "filename"},
		userRole:   {bobUser},
		attackRole: {bobAttack},
		subsetRole: {"subset", "split", "partition", "phase"},
	}
	// personWords name who gave the test, beside a column of who is claimed.
	personWords = strings.Fields("speaker spk user subject participant person true real actual")
)

func roleOfHeader(name string) role {
	for r, names := range headerNames {
		if slices.Contains(names, strings.ToLower(name)) {
			return r
		}
	}
	return skipRole
}

// rolesOfHeader gives a name such as asv-score or claimed_id its role where no column has the plain name.
// So several such columns all get it, and the file is refused.
func rolesOfHeader(header []string) []role {
	roles := slice.Map(header, roleOfHeader)
	fill := func(r role, wanted ...string) (filled bool) {
		if slices.Contains(roles, r) {
			return false
		}
		for i, name := range header {
			if roles[i] == skipRole && hasWord(name, wanted) {
				roles[i], filled = r, true
			}
		}
		return filled
	}
	fill(scoreRole, headerNames[scoreRole]...)
	if !slices.Contains(roles, userRole) {
		fill(labelRole, headerNames[labelRole]...)
	}
	if fill(modelRole, "claim", "claimed") && !slices.Contains(roles, labelRole) {
		fill(userRole, personWords...)
	}
	return roles
}

func hasWord(name string, wanted []string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return strings.ContainsRune("-_ ", c) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// countKnown counts the names that a header would give roles. A line of data is no header.
func countKnown(cells []string) int {
	known := 0
	for i, r := range rolesOfHeader(cells) {
		if strings.Contains(cells[i], ".") && isNumber([]byte(cells[i])) {
			return 0
		}
		if r != skipRole || slices.Contains(plainHeads[:slices.Index(plainHeads, "genuine")], cells[i]) {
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

func schemeOfHeader(header sheet.Header) scheme {
	return scheme{
		roles: rolesOfHeader(header.Cells), heads: header.Cells, separator: byte(header.Separator), header: header.Line,
	}
}
