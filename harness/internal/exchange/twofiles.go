package exchange

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// readTwo reads a key and its scores in either order, or genuine and then impostor scores.
func readTwo(files [2]*file) (*trials, error) {
	names := new(allNames)
	for i, f := range files {
		l, ok := f.schemeFrom(keys)
		if !ok || !l.isKey() {
			continue
		}
		other, ok := files[1-i].schemeFrom(scoresOfKeys)
		if !ok || !other.has(scoreRole) {
			return nil, files[1-i].unknownScheme("it should hold the scores of the trials in " + f.name)
		}
		key, keyErr := f.readTrials(l, names)
		scored, err := files[1-i].readTrials(other, names)
		if err = cmp.Or(keyErr, err); err != nil {
			return nil, err
		}
		return join(key, scored)
	}
	// A key of 1 and 0 looks like scores until all of it has been read.
	mayBeKey := files[0].sample().endsIn(binary) != files[1].sample().endsIn(binary)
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
			return nil, f.notOneKind()
		}
	}
	return joinIfKey(both)
}

// schemeOfOneKind is that of a file of only genuine or only impostor scores, as PyEER reads them. Columns
// that could show it to hold both kinds are read too.
func (f *file) schemeOfOneKind() (scheme, error) {
	if l, ok := f.schemeFrom(); ok {
		if !l.isScores() {
			return l, f.notOneKind()
		}
		return l, nil
	}
	s := f.sample()
	onlyWhole := s.first(anything&^(binary|whole)) < 0
	firstFraction, last := s.first(fraction), len(s.columns)-1
	switch {
	case s.endsIn(labelWord):
		return scheme{}, f.notOneKind()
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

func (f *file) notOneKind() error {
	return f.unknownScheme("it seems to say which trials are genuine, and must then be given by itself")
}

// joinIfKey takes a file of both 1 and 0, and nothing else, for the key of another file's fractions.
func joinIfKey(both [2]*trials) (*trials, error) {
	for i, t := range both {
		other, labels := both[1-i], numbersAsLabels(t.scores, t.distances)
		if labels == nil {
			continue
		}
		byName := t.scheme.has(testRole) && other.scheme.has(testRole)
		fractions := slices.ContainsFunc(other.scores, isFraction)
		switch {
		case t.scheme.scoreLast || other.scheme.scoreLast:
		case fractions && len(t.scores) == len(other.scores), byName && len(other.tests) > 0 &&
			t.trialName(0) == other.trialName(0):
			t.labels, t.scheme.roles[len(t.scheme.roles)-1] = labels, labelRole
			return join(t, other)
		}
		if fractions || len(t.scores) == len(other.scores) {
			return nil, t.unknownScheme("it holds only 1 and 0, which could be scores or a key; " +
				"a key needs a line for each score. Give --columns once for each file")
		}
	}
	first, second := strings.Fields(both[0].firstLine), strings.Fields(both[1].firstLine)
	if both[0].sample().fits(word, word, anything) && len(first) == 3 && len(second) == 3 &&
		isNumber([]byte(first[2])) && slices.Equal(first[:2], second[:2]) {
		return nil, both[0].unknownScheme("it has the same trial as " + both[1].name + ", but neither is a key")
	}
	return genuineThenImpostor(both[0], both[1]), nil
}

// pair is a model or user, and a test. Their names are never joined, so `1 23` is not `12 3`.
type pair [2]int32

// join gives the key's trials their scores: by name where both files name the tests, and else line by line.
func join(key, scored *trials) (*trials, error) {
	key.format = fmt.Sprintf("a key with the columns %s, and scores with the columns %s", key.scheme, scored.scheme)
	withModels := len(key.models) > 0 && len(scored.models) > 0
	inOrder := slices.Equal(key.tests, scored.tests) && (!withModels || slices.Equal(key.models, scored.models))
	if inOrder || len(key.tests) == 0 || len(scored.tests) == 0 {
		key.scores = scored.scores
		if lines := max(len(key.labels), len(key.users)); lines != len(key.scores) {
			return nil, fmt.Errorf("%s has %d trials, but %s has %d scores; "+
				"without names they are matched line by line", key.name, lines, scored.name, len(key.scores))
		}
		return key, nil
	}
	pairOf := func(t *trials, i int) pair {
		if withModels {
			return pair{t.models[i], t.tests[i]}
		}
		return pair{0, t.tests[i]}
	}
	place, unused := make(map[pair]int, len(scored.tests)), make([]bool, len(scored.tests))
	for i := range scored.tests {
		if earlier, ok := place[pairOf(scored, i)]; !ok {
			place[pairOf(scored, i)], unused[i] = i, true
		} else if scored.scores[earlier] != scored.scores[i] {
			return nil, fmt.Errorf("%s gives the trial %.100q two different scores; keep one",
				scored.name, scored.trialName(i))
		}
	}
	for i := range key.tests {
		at, ok := place[pairOf(key, i)]
		if !ok {
			return nil, fmt.Errorf("%s has no score for the trial %.100q; score it, or write nan if it failed",
				scored.name, key.trialName(i))
		}
		extend(key.file, &key.scores, scored.scores[at])
		unused[at] = false
	}
	if n := len(slices.DeleteFunc(unused, func(left bool) bool { return !left })); n > 0 && key.subset == "" {
		scored.warnf("%d of the scores belong to no trial, and were left out", n)
	}
	return key, nil
}

// trialName describes a trial whose test has a name.
func (t *trials) trialName(i int) string {
	name := strings.ReplaceAll(t.names.tests.words[t.tests[i]], "\t", " ")
	if len(t.models) > 0 {
		return t.names.people.words[t.models[i]] + " " + name
	}
	return name
}

// readHistogram turns the count on each line into that many impostor scores: 0 for the first line, then 1, and so on.
func readHistogram(genuineFile, histogram *file) (*trials, error) {
	const most = 100_000_000
	l, err := genuineFile.schemeOfOneKind()
	if err != nil {
		return nil, err
	}
	histogram.distances = false
	genuine, genuineErr := genuineFile.readTrials(l, new(allNames))
	counts, err := histogram.readTrials(histogram.sampleAt(0).scheme("score"), new(allNames))
	var impostor trials
	for line, count := range counts.scores {
		if count < 0 || isFraction(count) || float64(len(impostor.scores))+count > most {
			return nil, fmt.Errorf("%s is no histogram: each line needs a whole number, and all together at most %d",
				histogram.name, most)
		}
		if genuineFile.distances {
			line = -line
		}
		impostor.scores = append(impostor.scores, slices.Repeat([]float64{float64(line)}, int(count))...)
	}
	return genuineThenImpostor(genuine, &impostor), cmp.Or(genuineErr, err)
}
