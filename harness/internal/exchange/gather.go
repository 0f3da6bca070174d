package exchange

import "slices"

// list gathers millions of values in blocks, which saves copying them as they grow.
type list[T comparable] struct {
	full [][]T
	last []T

	like   []T // values that the list may well repeat; nothing is stored while it does
	repeat int // how many of them it starts with
}

func (l *list[T]) add(value T) {
	if l.last == nil && l.repeat < len(l.like) && value == l.like[l.repeat] {
		l.repeat++
		return
	}
	if len(l.last) == cap(l.last) {
		l.full, l.last = append(l.full, l.last), make([]T, 0, min(2*len(l.last)+16, 1<<16))
	}
	l.last = append(l.last, value)
}

// all empties the list.
func (l *list[T]) all() []T {
	gathered := *l
	*l = list[T]{}
	repeated := gathered.like[:gathered.repeat]
	if gathered.last == nil {
		return repeated
	}
	gathered.full[0] = repeated // add leaves the first block empty
	return slices.Concat(append(gathered.full, gathered.last)...)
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
