package exchange

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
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
	subsetRole role = "subset" // of trials that are evaluated apart, such as dev and eval
)

// scheme says how to read a file.
type scheme struct {
	roles     []role
	heads     []string // the columns' own names, if they have any
	separator byte     // 0 for blanks
	header    int      // the line, from 1, up to which there are no trials
	scoreLast bool     // lines may differ in width, and end in the score
}

func (l scheme) has(r role) bool { return slices.Contains(l.roles, r) }

// tellsKind reports whether each line says if its trial is genuine.
func (l scheme) tellsKind() bool { return l.has(labelRole) || l.has(userRole) }

func (l scheme) isKey() bool { return l.tellsKind() && !l.has(scoreRole) }

func (l scheme) isScores() bool { return !l.tellsKind() && (l.has(scoreRole) || l.has(scoresRole)) }

func (l scheme) String() string {
	names := make([]string, len(l.roles))
	for i, r := range l.roles {
		names[i] = string(r)
		if r != skipRole && len(l.heads) == len(l.roles) && !strings.EqualFold(l.heads[i], names[i]) {
			names[i] += "=" + l.heads[i]
		}
	}
	return strings.Join(names, ",")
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
	l := scheme{roles: rolesOf(list)}
	all := []role{modelRole, testRole, labelRole, scoreRole, userRole, attackRole, subsetRole, skipRole, scoresRole}
	for _, r := range l.roles {
		switch {
		case !slices.Contains(all, r):
			return nil, requestErrorf("--columns: %q is not a column; choose from %s", r, scheme{roles: all})
		case r == scoresRole && len(l.roles) > 1, r != skipRole && r != testRole && l.repeats(r):
			return nil, requestErrorf("--columns %s: only test and - may be repeated, and scores stands alone", list)
		case r == userRole && !l.has(modelRole):
			return nil, requestErrorf("--columns %s: user needs model, the user who is claimed", list)
		}
	}
	return l.roles, nil
}

func (l scheme) repeats(r role) bool {
	return l.has(r) && slices.Contains(l.roles[slices.Index(l.roles, r)+1:], r)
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
