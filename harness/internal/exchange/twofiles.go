package exchange

import (
	"slices"
	"strings"
)

// readTwo reads a key and its scores in either order, or genuine and then impostor scores.
func readTwo(files [2]*file) (*trials, error) {
	for i, f := range files {
		l, ok := f.schemeFrom(keys)
		if !ok || !l.tellsKind() || l.has(scoreRole) {
			continue
		}
		other, ok := files[1-i].schemeFrom(scoresOfKeys)
		if !ok || !other.has(scoreRole) {
			return nil, files[1-i].unknownScheme("it should hold the scores of the trials in " + f.name)
		}
		return readKeyAndScores(f, files[1-i], l, other)
	}
	// A key of 1 and 0 looks like scores until all of it has been read.
	mayBeKey := files[0].sample().endsIn(binary) != files[1].sample().endsIn(binary)
	names := newNames()
	var both [2]*trials
	for i, f := range files {
		l, ok := f.schemeFrom(scoresOfKeys)
		var err error
		if !ok || !mayBeKey || f.sample().ragged {
			l, err = f.schemeOfOneKind()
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

// schemeOfOneKind is that of a file of only genuine or only impostor scores, as PyEER reads them. Columns
// that could show it to hold both kinds are read too.
func (f *file) schemeOfOneKind() (scheme, error) {
	if l, ok := f.schemeFrom(); ok {
		if l.tellsKind() || !l.has(scoreRole) {
			return l, f.holdsBothKinds()
		}
		return l, nil
	}
	s := f.sample()
	onlyWhole := s.first(anything&^(binary|whole)) < 0
	firstFraction, last := s.first(fraction), len(s.columns)-1
	switch {
	case s.endsIn(labelWord):
		return scheme{}, f.holdsBothKinds()
	case firstFraction >= 0 && firstFraction < last, onlyWhole && (last >= 3 || last >= 1 && s.lines == 1):
		return scheme{}, f.unknownScheme("several of its columns could be scores; " +
			"if all are, as in a row or a matrix, pass --columns scores")
	}
	l := scheme{separator: s.separator, header: s.title, scoreLast: true}
	if s.ragged || s.lines == 0 {
		return l, nil
	}
	l.roles = slices.Repeat([]role{skipRole}, last)
	if s.fits(word, word, anything, numeric) {
		l.roles[0], l.roles[1] = modelRole, userRole
	}
	if i := s.first(binary | labelWord); i >= 0 && i < last {
		l.roles[i] = testRole
	}
	return l, nil
}

// holdsBothKinds looks for a column of labels, and for Bob's two kinds of trial.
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
	return f.unknownScheme("it seems to say which trials are genuine, and must then be given by itself")
}

// joinIfKey takes a file of both 1 and 0, and nothing else, for the key of another file's fractions.
func joinIfKey(files [2]*file, both [2]*trials) (*trials, error) {
	for i, t := range both {
		other, labels := both[1-i], numbersAsLabels(t.scores, files[i].distances)
		if labels == nil {
			continue
		}
		byName := t.scheme.has(testRole) && other.scheme.has(testRole)
		fractions := slices.ContainsFunc(other.scores, isFraction)
		switch {
		case t.scheme.scoreLast || other.scheme.scoreLast:
		case fractions && len(t.scores) == len(other.scores), byName && len(other.tests) > 0 &&
			t.name(0) == other.name(0):
			t.labels, t.scheme.roles[len(t.scheme.roles)-1] = labels, labelRole
			return join(files[i], files[1-i], t, other)
		}
		if fractions || len(t.scores) == len(other.scores) {
			return nil, files[i].unknownScheme("it holds only 1 and 0, which could be scores or a key; " +
				"a key needs a line for each score. Give --columns once for each file")
		}
	}
	first, second := strings.Fields(files[0].firstLine), strings.Fields(files[1].firstLine)
	if files[0].sample().fits(word, word, anything) && len(first) == 3 && len(second) == 3 &&
		isNumber([]byte(first[2])) && slices.Equal(first[:2], second[:2]) {
		return nil, files[0].unknownScheme("it has the same trial as " + files[1].name + ", but neither is a key")
	}
	return genuineThenImpostor(both[0], both[1]), nil
}
