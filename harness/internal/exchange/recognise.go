package exchange

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/internal/slice"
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
	if header := f.findHeader(); isPlainHeader(header.Cells) {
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
	if err != nil || !l.has(userRole) || l.separator != 0 {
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

// readTwo reads a key and its scores in either order, or genuine and then impostor scores.
func readTwo(files [2]*file) (*trials, error) {
	for i, f := range files {
		l, ok := f.layoutFrom(keys)
		if !ok || !l.tellsKind() || l.has(scoreRole) {
			continue
		}
		other, ok := files[1-i].layoutFrom(scoresOfKeys)
		if !ok || !other.has(scoreRole) {
			return nil, files[1-i].unknownLayout("it should hold the scores of the trials in " + f.name)
		}
		return readKeyAndScores(f, files[1-i], l, other)
	}
	// A key of 1 and 0 looks like scores until all of it has been read.
	endsInBinary := func(f *file) bool { return strings.HasSuffix(f.sample().kinds, "B") }
	mayBeKey := endsInBinary(files[0]) != endsInBinary(files[1])
	names := newNames()
	var both [2]*trials
	for i, f := range files {
		l, ok := f.layoutFrom(scoresOfKeys)
		var err error
		if !ok || !mayBeKey || f.sample().ragged {
			l, err = f.layoutOfOneKind()
		}
		if err != nil {
			return nil, err
		}
		if both[i], err = f.readTrials(l, names); err != nil {
			return nil, err
		}
		if l.scoreLast && both[i].holdsBothKinds() {
			return nil, f.holdsBothKinds()
		}
	}
	return joinIfKey(files, both)
}

// layoutOfOneKind is that of a file of only genuine or only impostor scores, as PyEER reads them. Columns
// that could show it to hold both kinds are read too.
func (f *file) layoutOfOneKind() (layout, error) {
	if l, ok := f.layoutFrom(); ok {
		if l.tellsKind() || !l.has(scoreRole) {
			return l, f.holdsBothKinds()
		}
		return l, nil
	}
	s := f.sample()
	switch {
	case strings.Contains(s.kinds, "L"):
		return layout{}, f.holdsBothKinds()
	case strings.Contains(strings.TrimSuffix(s.kinds, "F"), "F"), s.matches("[BI]{4,}"),
		s.matches("[BI]{2,}") && s.lines == 1:
		return layout{}, f.unknownLayout("several of its columns could be scores; " +
			"if all are, as in a row or a matrix, pass --columns scores")
	}
	l := layout{separator: s.separator, header: s.title, scoreLast: true}
	if s.ragged || s.lines == 0 {
		return l, nil
	}
	l.roles = slices.Repeat([]role{skipRole}, len(s.kinds)-1)
	if s.matches("WW.[BIF]") {
		l.roles[0], l.roles[1] = modelRole, userRole
	}
	if i := strings.Index(s.kinds[:len(l.roles)], "B"); i >= 0 {
		l.roles[i] = testRole
	}
	return l, nil
}

// holdsBothKinds looks for a column of 1 and 0, and for Bob's two kinds of trial.
func (t *trials) holdsBothKinds() bool {
	same := 0
	for i, user := range t.users {
		if user == t.models[i] {
			same++
		}
	}
	return t.testsAsLabels() != nil || 0 < same && same < len(t.users)
}

func (f *file) holdsBothKinds() error {
	return f.unknownLayout("it seems to say which trials are genuine, and must then be given by itself")
}

// joinIfKey takes a file of both 1 and 0, and nothing else, for the key of another file's fractions.
func joinIfKey(files [2]*file, both [2]*trials) (*trials, error) {
	for i, t := range both {
		other, labels := both[1-i], numbersAsLabels(t.scores, files[i].distances)
		if labels == nil {
			continue
		}
		byName := t.layout.has(testRole) && other.layout.has(testRole)
		fractions := slices.ContainsFunc(other.scores, isFraction)
		switch {
		case t.layout.scoreLast || other.layout.scoreLast:
		case fractions && len(t.scores) == len(other.scores), byName && len(other.tests) > 0 &&
			t.name(0) == other.name(0):
			t.labels, t.layout.roles[len(t.layout.roles)-1] = labels, labelRole
			return join(files[i], files[1-i], t, other)
		}
		if fractions || len(t.scores) == len(other.scores) {
			return nil, files[i].unknownLayout("it holds only 1 and 0, which could be scores or a key; " +
				"a key needs a line for each score. Give --columns once for each file")
		}
	}
	first, second := strings.Fields(files[0].firstLine), strings.Fields(files[1].firstLine)
	if files[0].sample().matches("WW.") && len(first) == 3 && len(second) == 3 && isNumber([]byte(first[2])) &&
		slices.Equal(first[:2], second[:2]) {
		return nil, files[0].unknownLayout("it has the same trial as " + files[1].name + ", but neither is a key")
	}
	return genuineThenImpostor(both[0], both[1]), nil
}
