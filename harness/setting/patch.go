package setting

import (
	"reflect"
	"slices"
)

// Patch is a section that overrides another of the same type, key by key.
type Patch[T any] struct {
	Value T
	Keys  []string // the ones that were given
}

func (Patch[T]) isPatch() {}

// Over returns base with the patch's keys in place of its own.
func (p Patch[T]) Over(base T) T {
	from, into := reflect.ValueOf(p.Value), reflect.ValueOf(&base).Elem()
	for _, f := range fieldsOf(from.Type()) {
		if slices.Contains(p.Keys, f.key) {
			into.FieldByIndex(f.Index).Set(from.FieldByIndex(f.Index))
		}
	}
	return base
}

// Then returns the patch that has the effect of p followed by later.
func (p Patch[T]) Then(later Patch[T]) Patch[T] {
	return Patch[T]{later.Over(p.Value), slices.Concat(p.Keys, later.Keys)}
}
