package setting

import (
	"reflect"
	"slices"
	"strings"
)

// Choice is a key whose value names a registered variant of the interface T. The
// variant's own keys stand beside it, as in {type: knn, k: 3}.
type Choice[T any] struct {
	Name  string // empty when the key is left out
	Value T
}

func (Choice[T]) isChoice() {}

type variant struct {
	name, help string
	defaults   reflect.Value // a pointer to a struct of settings
}

var variants = map[reflect.Type][]variant{}

// Register adds a variant of the interface T. Its defaults, a pointer to a struct
// of settings, are copied for each use. Call it from an init function.
func Register[T any](name, help string, defaults T) {
	kind := reflect.TypeFor[T]()
	at, taken := slices.BinarySearchFunc(variants[kind], name, func(v variant, name string) int {
		return strings.Compare(v.name, name)
	})
	if taken {
		panic("setting: " + name + " is registered twice")
	}
	variants[kind] = slices.Insert(variants[kind], at, variant{name, help, reflect.ValueOf(defaults)})
}
