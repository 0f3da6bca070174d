package exchange

import (
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/internal/base/slice"
)

// known is a scheme that is certain wherever the columns hold these contents.
type known struct {
	roles   string
	columns []content
}

var (
	labelledScores = []known{
		{"score,label", []content{numeric, labelWord}},
		{"score,label", []content{fraction, binary}},
		{"label,score", []content{labelWord, numeric}},
		{"label,score", []content{binary, fraction}},
		{"-,label,score", []content{anyName, labelWord, numeric}},            // ASVspoof's speaker verification
		{"-,-,label,score", []content{anyName, anyName, labelWord, numeric}}, // ASVspoof's countermeasures
		{"-,-,score,label", []content{anyName, anyName, numeric, labelWord}}, // Kaldi
		{"-,-,score,label", []content{word, word, fraction, binary}},
		{"label,-,-,score", []content{labelWord, anyName, anyName, numeric}}, // VoxCeleb's list with its scores
		{"label,-,-,score", []content{binary, word, word, whole | fraction}},
	}
	bobColumns = []known{
		{"model,user,test,score", []content{anyName, anyName, anyName, numeric}},
		{"model,-,user,test,score", []content{anyName, anyName, anyName, anyName, numeric}},
	}
	keys = []known{
		{"label", []content{labelWord}},
		{"test,label", []content{word, labelWord}},
		{"model,test,label", []content{anyName, anyName, labelWord}},               // Kaldi
		{"label,model,test", []content{binary | labelWord, word, word}},            // VoxCeleb
		{"-,test,-,-,label", []content{word, word, anything, anything, labelWord}}, // ASVspoof 2019, then 2021
		{"-,test,-,-,-,label,-,subset", []content{word, word, anything, anything, anything, labelWord, word, word}},
	}
	scoresOfKeys = []known{
		{"score", []content{numeric}},
		{"test,score", []content{anyName, numeric}},
		{"model,test,score", []content{anyName, anyName, numeric}},
		{"score,model,test", []content{whole | fraction, word, word}},
	}
)

func (s sample) find(schemes []known) (scheme, bool) {
	i := slices.IndexFunc(schemes, func(k known) bool { return s.fits(k.columns...) })
	if i < 0 {
		return scheme{}, false
	}
	l := s.scheme(schemes[i].roles)
	if i := s.first(subsetWord); i >= 0 && l.roles[i] == skipRole && !l.has(subsetRole) {
		l.roles[i] = subsetRole
	}
	// Under a header whose names are unknown, ones and zeros could be anything.
	numberedLabels := l.has(labelRole) && s.columns[slices.Index(l.roles, labelRole)] == binary
	return l, !numberedLabels || !s.titled
}

// checkHeader refuses a header in which several columns could be the same thing.
func (f *file) checkHeader() error {
	l := schemeOfHeader(f.findHeader())
	for _, r := range []role{scoreRole, labelRole, modelRole, userRole, subsetRole} {
		if l.repeats(r) {
			return f.unknownScheme(fmt.Sprintf("several of its columns could be the %s", r))
		}
	}
	return nil
}

// schemeFrom takes a file's scheme from its header or, if it has none, from among the known ones.
func (f *file) schemeFrom(schemes ...[]known) (scheme, bool) {
	header := f.findHeader()
	if header.Cells == nil {
		return f.sample().find(slices.Concat(schemes...))
	}
	l := schemeOfHeader(header)
	return l, l.has(modelRole) || !l.has(userRole)
}

// schemeGiven finds the separator that gives the columns of --columns.
func (f *file) schemeGiven(columns string) (scheme, error) {
	roles, err := parseColumns(columns)
	if err != nil {
		return scheme{}, err
	}
	header := f.findHeader()
	if len(header.Cells) == len(roles) {
		return scheme{roles: roles, heads: header.Cells, separator: byte(header.Separator), header: header.Line}, nil
	}
	for _, s := range []sample{f.sample(), f.sampleAt(';'), f.sampleAt(','), f.sampleAt('\t'), f.sampleAt('|')} {
		if len(s.columns) == len(roles) || roles[0] == scoresRole || s.lines == 0 {
			return scheme{roles: roles, separator: s.separator, header: s.title}, nil
		}
	}
	return scheme{}, fmt.Errorf("%s does not have the %d columns that --columns names; its first line is %.200q",
		f.name, len(roles), f.firstLine)
}

// unknownScheme is the error for a file that could be read in several ways, or in none.
func (f *file) unknownScheme(why string) error {
	return fmt.Errorf("%s: %s. Its first line is %.200q. Name its columns with --columns, "+
		"such as --columns model,test,label,score", f.name, why, f.firstLine)
}

// readOne reads a file that holds both the scores and their kinds.
func readOne(f *file) (*trials, error) {
	l, ok := f.schemeFrom(labelledScores, bobColumns, keys)
	switch {
	case f.firstLine == "":
		return nil, fmt.Errorf("%s holds no scores", f.name)
	case ok && l.isKey():
		return nil, f.unknownScheme("it lists trials, but no scores; give the file of their scores too")
	case !ok || !l.tellsKind():
		return nil, f.unknownScheme("it does not say for certain which scores are genuine; " +
			"give a second file if its impostor scores or its key lie there")
	}
	t, err := f.readTrials(l, new(allNames))
	if err != nil || !l.has(userRole) || l.heads != nil {
		return t, err
	}
	return t, t.confirmBobColumns()
}

// confirmBobColumns tells `CLAIMED REAL TEST SCORE` from SpeechBrain's `ENROL TEST 1|0 SCORE`,
// and from other lists of pairs of recordings, some of which may meet themselves.
func (t *trials) confirmBobColumns() error {
	labels := t.testsAsLabels()
	claimed, genuine := map[int32]bool{}, map[int32]bool{}
	agree := true
	people := slice.Map(t.names.people.words, norm.NFC.String)
	for i, model := range t.models {
		same := people[model] == people[t.users[i]]
		claimed[model] = true
		if same {
			genuine[model] = true
		}
		if labels != nil && same && labels[i] == impostorLabel {
			labels = nil // no list calls a recording its own impostor
		}
		agree = agree && (labels == nil || same == (labels[i] == genuineLabel))
	}
	switch {
	case labels != nil && !agree && !t.scheme.has(skipRole):
		t.labels, t.users, t.scheme.roles = labels, nil, rolesOf("-,-,label,score")
	case 2*len(genuine) < len(claimed) || labels != nil && !agree:
		return t.unknownScheme("it does not say for certain which scores are genuine")
	}
	for i, name := range t.names.people.words {
		t.names.people.words[i] = unescape(name)
	}
	return nil
}
