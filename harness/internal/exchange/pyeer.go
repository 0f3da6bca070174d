package exchange

import (
	"bytes"

	"earmark/harness/score"
)

func readPyEER(genuine, impostor *file) (imported *Imported, err error) {
	imported = &Imported{Set: &score.Set{}}
	if imported.Unnamed.Genuine, err = genuine.readLastFields(); err != nil {
		return nil, err
	}
	imported.Unnamed.Impostor, err = impostor.readLastFields()
	return imported, err
}

// readLastFields refuses lines that cannot all be of one kind, whose last field would
// otherwise pass for a score: a title among bare scores, or both of Bob's kinds of trial.
func (f *file) readLastFields() ([]float64, error) {
	var trials list[float64]
	var bare, named, sameUser, otherUser bool
	err := f.eachLine(isNumber, func(fields [][]byte) error {
		if bare, named = bare || len(fields) == 1, named || len(fields) > 1; bare && named {
			return f.errorf("some lines hold only a score and others more; remove any title, " +
				"total or space within a number")
		}
		if len(fields) == 4 {
			same := bytes.Equal(fields[0], fields[1])
			sameUser, otherUser = sameUser || same, otherUser || !same
			if sameUser && otherUser && !isNumber(fields[2]) {
				return f.standsAlone()
			}
		}
		value, err := f.score(string(fields[len(fields)-1]))
		trials.add(value)
		return err
	})
	return trials.all(), err
}

var pyeerOutputs = []output{
	{"genuine.txt", func(e *export) { e.eachTrial(true, false, e.pairAndScore) }},
	{"impostor.txt", func(e *export) { e.eachTrial(false, true, e.pairAndScore) }},
}
