package exchange

import (
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/internal/base/slice"
)

// known is a layout that is certain wherever the columns have these kinds; see [sample].
type known struct{ kinds, columns string }

// Names may look like anything but fractions, which could be the scores.
var (
	labelledScores = []known{
		{"[BIF]L|FB", "score,label"},
		{"L[BIF]|BF", "label,score"},
		{"[^F]L[BIF]", "-,label,score"},              // ASVspoof's speaker verification
		{"[^F]{2}L[BIF]", "-,-,label,score"},         // ASVspoof's countermeasures
		{"[^F]{2}[BIF]L|WWFB", "-,-,score,label"},    // Kaldi
		{"L[^F]{2}[BIF]|BWW[IF]", "label,-,-,score"}, // VoxCeleb's list with its scores
	}
	bobColumns = []known{
		{"[^F]{3}[BIF]", "model,user,test,score"},
		{"[^F]{4}[BIF]", "model,-,user,test,score"},
	}
	keys = []known{
		{"L", "label"},
		{"WL", "test,label"},
		{"[^F]{2}L", "model,test,label"}, // Kaldi
		{"[BL]WW", "label,model,test"},   // VoxCeleb
		{"WW..L", "-,test,-,-,label"},    // ASVspoof 2019
		{"WW...LWW", "-,test,-,-,-,label,-,-"},
	}
	scoresOfKeys = []known{
		{"[BIF]", "score"},
		{"[^F][BIF]", "test,score"},
		{"[^F]{2}[BIF]", "model,test,score"},
		{"[IF]WW", "score,model,test"},
	}
)

func (s sample) find(layouts []known) (layout, bool) {
	i := slices.IndexFunc(layouts, func(k known) bool { return s.matches(k.kinds) })
	if i < 0 {
		return layout{}, false
	}
	l := s.layout(layouts[i].columns)
	// Under a header whose names are unknown, ones and zeros could be anything.
	numberedLabels := l.has(labelRole) && s.kinds[slices.Index(l.roles, labelRole)] == 'B'
	return l, !numberedLabels || !s.titled
}

// layoutFrom takes a file's layout from its header or, if it has none, from among the known ones.
func (f *file) layoutFrom(layouts ...[]known) (layout, bool) {
	header := f.findHeader()
	if header.Cells == nil {
		return f.sample().find(slices.Concat(layouts...))
	}
	l := layoutOfHeader(header)
	unique := !slices.ContainsFunc([]role{scoreRole, labelRole, modelRole}, l.repeats)
	return l, unique && (l.has(modelRole) || !l.has(userRole))
}

// layoutGiven finds the separator that gives the columns of --columns.
func (f *file) layoutGiven(roles []role) (layout, error) {
	header := f.findHeader()
	if len(header.Cells) == len(roles) {
		return layout{roles: roles, separator: byte(header.Separator), header: header.Line}, nil
	}
	for _, s := range []sample{f.sample(), f.sampleAt(';'), f.sampleAt(','), f.sampleAt('\t'), f.sampleAt('|')} {
		if len(s.kinds) == len(roles) || roles[0] == scoresRole || s.lines == 0 {
			return layout{roles: roles, separator: s.separator, header: s.title}, nil
		}
	}
	return layout{}, fmt.Errorf("%s does not have the %d columns that --columns names; its first line is %.200q",
		f.name, len(roles), f.firstLine)
}

// unknownLayout is the error for a file that could be read in several ways, or in none.
func (f *file) unknownLayout(why string) error {
	return fmt.Errorf("%s: %s. Its first line is %.200q. Name its columns with --columns, "+
		"such as --columns model,test,label,score", f.name, why, f.firstLine)
}

// readOne reads a file that holds both the scores and their kinds.
func readOne(f *file) (*trials, error) {
	header := f.findHeader()
	if isPlainHeader(header.Cells) {
		return f.readPlainCSV(header)
	}
	l, ok := f.layoutFrom(labelledScores, bobColumns, keys)
	switch {
	case f.firstLine == "":
		return nil, fmt.Errorf("%s holds no scores", f.name)
	case ok && l.tellsKind() && !l.has(scoreRole):
		return nil, f.unknownLayout("it lists trials, but no scores; give the file of their scores too")
	case !ok || !l.tellsKind():
		return nil, f.unknownLayout("it does not say for certain which scores are genuine; " +
			"give a second file if its impostor scores or its key lie there")
	}
	t, err := f.readTrials(l, newNames())
	if err != nil || !l.has(userRole) || header.Cells != nil {
		return t, err
	}
	return t, t.confirmBobColumns(f)
}

// confirmBobColumns tells `CLAIMED REAL TEST SCORE` from SpeechBrain's `ENROL TEST 1|0 SCORE`,
// and from other lists of pairs of recordings, some of which may meet themselves.
func (t *trials) confirmBobColumns(f *file) error {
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
	case labels != nil && !agree && !t.layout.has(skipRole):
		t.labels, t.users, t.layout.roles = labels, nil, rolesOf("-,-,label,score")
	case 2*len(genuine) < len(claimed) || labels != nil && !agree:
		return f.unknownLayout("it does not say for certain which scores are genuine")
	}
	for i, name := range t.names.people.words {
		t.names.people.words[i] = unescape(name)
	}
	return nil
}
