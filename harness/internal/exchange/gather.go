package exchange

import (
	"slices"

	"earmark/harness/metric"
	"earmark/harness/score"
)

// list gathers millions of values in blocks, which saves copying them as they grow.
type list[T any] struct {
	full [][]T
	last []T
}

func (l *list[T]) add(value T) {
	if len(l.last) == cap(l.last) {
		l.full, l.last = append(l.full, l.last), make([]T, 0, min(2*len(l.last)+16, 1<<16))
	}
	l.last = append(l.last, value)
}

func (l *list[T]) all() []T { return slices.Concat(append(l.full, l.last)...) }

// scoreLists gathers the scores of trials that name no users.
type scoreLists struct{ genuine, impostor list[float64] }

func (l *scoreLists) add(genuine bool, value float64) {
	if genuine {
		l.genuine.add(value)
	} else {
		l.impostor.add(value)
	}
}

func (l *scoreLists) imported() *Imported {
	return &Imported{Set: &score.Set{}, Unnamed: metric.Scores{Genuine: l.genuine.all(), Impostor: l.impostor.all()}}
}

// names numbers the words of a file in order of appearance.
type names struct {
	words  []string
	number map[string]int32
}

func (n *names) of(word []byte) int32 {
	number, ok := n.number[string(word)]
	if !ok {
		if n.number == nil {
			n.number = map[string]int32{}
		}
		number, n.words = int32(len(n.words)), append(n.words, string(word))
		n.number[n.words[number]] = number
	}
	return number
}

// pair is a model and a test. Their names are never joined, so `1 23` is not `12 3`.
type pair [2]int32
