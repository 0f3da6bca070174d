package exchange

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/metric"
)

// trials holds the columns of a file. Those that its scheme lacks are empty.
type trials struct {
	scheme                        scheme
	format                        string // for people, where the scheme does not say it all
	lookalikes                    string // what the format itself says of users such as Ann and ann
	names                         *allNames
	scores                        []float64
	labels                        []label
	models, users, tests, attacks []int32        // numbers in names; attack 0 is none
	byKind                        *metric.Scores // in place of the columns, where each kind came in a file of its own
}

// allNames are shared by files that are read together.
type allNames struct{ people, tests, attacks names }

func newNames() *allNames {
	all := &allNames{}
	all.attacks.of(nil)
	return all
}

// gatherer fills trials line by line.
type gatherer struct {
	*file
	scheme                        scheme
	names                         *allNames
	scores                        list[float64]
	labels                        list[label]
	models, users, tests, attacks list[int32]
	test                          []byte
}

func (f *file) readTrials(l scheme, names *allNames) (*trials, error) {
	g := &gatherer{file: f, scheme: l, names: names}
	err := f.eachLine(l, g.addLine)
	return g.trials(), err
}

func (g *gatherer) trials() *trials {
	return &trials{
		scheme: g.scheme, names: g.names, scores: g.scores.all(), labels: g.labels.all(),
		models: g.models.all(), users: g.users.all(), tests: g.tests.all(), attacks: g.attacks.all(),
	}
}

func (g *gatherer) addLine(fields [][]byte) error {
	roles := g.scheme.roles
	switch {
	case g.scheme.scoreLast:
		if (len(fields) == 1) != (g.firstWidth == 1) {
			return g.errorf("some lines hold only a score and others more; " +
				"remove any title, total or space within a number")
		}
		if err := g.addScore(fields[len(fields)-1]); err != nil || len(fields) <= len(roles) {
			return err
		}
	case roles[0] == scoresRole:
		for _, field := range fields {
			if err := g.addScore(field); err != nil {
				return err
			}
		}
		return nil
	}
	g.test = g.test[:0]
	for i, r := range roles {
		if err := g.addField(r, fields[i]); err != nil {
			return err
		}
	}
	if len(g.test) > 0 {
		g.tests.add(g.names.tests.of(g.test[:len(g.test)-1]))
	}
	return nil
}

func (g *gatherer) addField(r role, field []byte) error {
	if len(field) == 0 && (r == modelRole || r == userRole) {
		return g.errorf("the %s is empty", r)
	}
	switch r {
	case scoreRole:
		return g.addScore(field)
	case labelRole:
		l := labelOf(field)
		if l == noLabel {
			return g.errorf("%.40q is not a label such as target, nontarget, 1 or 0; "+
				"if the columns are not %s, name them with --columns", field, g.scheme)
		}
		g.labels.add(l)
	case modelRole:
		g.models.add(g.names.people.of(field))
	case userRole:
		g.users.add(g.names.people.of(field))
	case testRole:
		g.test = append(append(g.test, field...), '\t')
	case attackRole:
		if string(field) == "-" || bytes.EqualFold(field, []byte("none")) || labelOfWord(field) == genuineLabel {
			field = nil
		}
		g.attacks.add(g.names.attacks.of(field))
	}
	return nil
}

func (g *gatherer) addScore(field []byte) error {
	value, err := g.score(numberText(field, g.scheme.separator))
	g.scores.add(value)
	return err
}

// testsAsLabels is nil unless the tests' names are labels, such as 1 and 0, of more than one kind.
func (t *trials) testsAsLabels() []label {
	words := t.names.tests.words
	return bothKindsOrNil(t.tests, func(test int32) label { return labelOf([]byte(words[test])) })
}

func numbersAsLabels(scores []float64, negated bool) []label {
	return bothKindsOrNil(scores, func(value float64) label {
		if negated {
			value = -value
		}
		return labelOfNumber(value)
	})
}

func bothKindsOrNil[T any](items []T, labelOf func(T) label) []label {
	if slices.ContainsFunc(items, func(item T) bool { return labelOf(item) == noLabel }) {
		return nil
	}
	labels := slice.Map(items, labelOf)
	if len(labels) == 0 || slices.Min(labels) == slices.Max(labels) {
		return nil
	}
	return labels
}

func isFraction(value float64) bool { return value != math.Trunc(value) }

func genuineThenImpostor(genuine, impostor *trials) *trials {
	byKind := &metric.Scores{Genuine: genuine.scores, Impostor: impostor.scores}
	return &trials{format: "genuine and then impostor scores", byKind: byKind}
}

// attackOf returns the kind of attack that a trial is, or nothing.
func (t *trials) attackOf(i int) string {
	switch {
	case len(t.attacks) > 0 && t.attacks[i] > 0:
		return t.names.attacks.words[t.attacks[i]]
	case len(t.labels) > 0 && t.labels[i] == spoofLabel:
		return "spoof"
	}
	return ""
}

// unnamed sorts labelled scores by kind. A countermeasure has no impostors but its spoofs.
func (t *trials) unnamed() metric.Scores {
	if t.byKind != nil {
		return *t.byKind
	}
	hasImpostors := slices.Contains(t.labels, impostorLabel)
	s := metric.Scores{Attacks: map[string][]float64{}}
	// The honest trials stay in the scores' own memory: the genuine ones before the others.
	genuine, honest := 0, 0
	for i, value := range t.scores {
		attack := t.attackOf(i)
		if attack != "" && hasImpostors {
			s.Attacks[attack] = append(s.Attacks[attack], value)
			continue
		}
		t.scores[honest] = value
		if attack == "" && t.labels[i] == genuineLabel {
			t.scores[genuine], t.scores[honest] = value, t.scores[genuine]
			genuine++
		}
		honest++
	}
	s.Genuine, s.Impostor = t.scores[:genuine:genuine], t.scores[genuine:honest]
	return s
}

// expandHistogram turns the count on each line into that many scores: 0 for the first line, then 1, and so on.
func (t *trials) expandHistogram(f *file, distances bool) error {
	const most = 100_000_000
	var scores []float64
	for line, count := range t.scores {
		if count < 0 || isFraction(count) || float64(len(scores))+count > most {
			return fmt.Errorf("%s is no histogram: each line needs a whole number, and all together at most %d",
				f.name, most)
		}
		if distances {
			line = -line
		}
		scores = append(scores, slices.Repeat([]float64{float64(line)}, int(count))...)
	}
	t.scores = scores
	return nil
}
