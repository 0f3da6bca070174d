package exchange

import (
	"bytes"
	"math"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/metric"
)

// trials holds the columns of a file. Those that its scheme lacks are empty.
type trials struct {
	*file
	scheme                        scheme
	format                        string // for people, where the scheme does not say it all
	lookalikes                    string // what the format itself says of users such as Ann and ann
	names                         *allNames
	scores                        []float64
	labels                        []label
	models, users, tests, attacks []int32        // numbers in names
	byKind                        *metric.Scores // in place of the columns, where each kind came in a file of its own
	test                          []byte         // the name that is being put together
}

// names numbers the words of a file in order of appearance.
type names struct {
	words  []string
	number map[string]int32
	last   int32 // files often repeat a name on many lines in a row
}

func (n *names) of(word []byte) int32 {
	if len(n.words) > 0 && n.words[n.last] == string(word) {
		return n.last
	}
	number, ok := n.number[string(word)]
	if !ok {
		if n.number == nil {
			n.number = map[string]int32{}
		}
		number, n.words = int32(len(n.words)), append(n.words, string(word))
		n.number[n.words[number]] = number
	}
	n.last = number
	return number
}

// allNames are shared by files that are read together.
type allNames struct{ people, tests, attacks names }

func (f *file) readTrials(l scheme, names *allNames) (*trials, error) {
	t := &trials{file: f, scheme: l, names: names}
	return t, f.eachLine(l, t.addLine)
}

// extend makes a column as long as its file seems to be, which saves copying millions of values as it grows.
func extend[T any](f *file, column *[]T, value T) {
	if *column == nil {
		*column = make([]T, 0, f.expectedLines)
	}
	*column = append(*column, value)
}

func (t *trials) addLine(fields [][]byte) error {
	roles := t.scheme.roles
	switch {
	case t.scheme.scoreLast:
		if (len(fields) == 1) != (t.firstWidth == 1) {
			return t.errorf("some lines hold only a score and others more; " +
				"remove any title, total or space within a number")
		}
		if err := t.addScore(fields[len(fields)-1]); err != nil || len(fields) <= len(roles) {
			return err
		}
	case roles[0] == scoresRole:
		for _, field := range fields {
			if err := t.addScore(field); err != nil {
				return err
			}
		}
		return nil
	}
	t.test = t.test[:0]
	for i, r := range roles {
		if err := t.addField(r, fields[i]); err != nil {
			return err
		}
	}
	if len(t.test) > 0 {
		extend(t.file, &t.tests, t.names.tests.of(t.test[:len(t.test)-1]))
	}
	return nil
}

func (t *trials) addField(r role, field []byte) error {
	if len(field) == 0 && (r == modelRole || r == userRole) {
		return t.errorf("the %s is empty", r)
	}
	switch r {
	case scoreRole:
		return t.addScore(field)
	case labelRole:
		l := labelOf(field)
		if l == noLabel {
			return t.errorf("%.40q is not a label such as target, nontarget, 1 or 0; "+
				"if the columns are not %s, name them with --columns", field, t.scheme)
		}
		extend(t.file, &t.labels, l)
	case modelRole:
		extend(t.file, &t.models, t.names.people.of(field))
	case userRole:
		extend(t.file, &t.users, t.names.people.of(field))
	case testRole:
		t.test = append(append(t.test, field...), '\t')
	case attackRole:
		if string(field) == "-" || bytes.EqualFold(field, []byte("none")) || labelOfWord(field) == genuineLabel {
			field = nil
		}
		extend(t.file, &t.attacks, t.names.attacks.of(field))
	}
	return nil
}

func (t *trials) addScore(field []byte) error {
	value, err := t.score(numberText(field, t.scheme.separator))
	extend(t.file, &t.scores, value)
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
	case len(t.attacks) > 0 && t.names.attacks.words[t.attacks[i]] != "":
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
