package setting

import (
	"encoding"
	"fmt"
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
// It panics if the name is taken, or if a setting has a type that cannot be read.
func Register[T any](name, help string, defaults T) {
	settings := reflect.TypeOf(defaults)
	if settings == nil || settings.Kind() != reflect.Pointer || settings.Elem().Kind() != reflect.Struct {
		panic(fmt.Sprintf("setting: the defaults of %s are a %v, not a pointer to a struct", name, settings))
	}
	checkFields(settings.Elem(), map[reflect.Type]bool{})
	kind := reflect.TypeFor[T]()
	at, taken := slices.BinarySearchFunc(variants[kind], name, func(v variant, name string) int {
		return strings.Compare(v.name, name)
	})
	if taken {
		panic("setting: " + name + " is registered twice")
	}
	variants[kind] = slices.Insert(variants[kind], at, variant{name, help, reflect.ValueOf(defaults)})
}

// checkFields panics at the first setting that cannot be read. Sections may recur, so it notes those it has seen.
func checkFields(settings reflect.Type, seen map[reflect.Type]bool) {
	seen[settings] = true
	for _, f := range fieldsOf(settings) {
		switch t := heldType(f.Type); {
		case !f.IsExported():
			panic(fmt.Sprintf("setting: the field %v.%s has a key, so it must be exported", settings, f.Name))
		case shapeOf(t) == section && !seen[t]:
			checkFields(t, seen)
		// A variant's keys stand beside its Choice, so that can only be a field.
		case shapeOf(t) == choice && t != f.Type, shapeOf(t) == scalar && !isScalar(t):
			panic(fmt.Sprintf("setting: the field %v.%s has the unsupported type %v; go doc earmark/harness/setting "+
				"lists the supported ones", settings, f.Name, f.Type))
		}
	}
}

func isScalar(t reflect.Type) bool {
	if isText(t) {
		return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextMarshaler]())
	}
	plain := []reflect.Kind{reflect.Bool, reflect.Int, reflect.Float64, reflect.String}
	return t == durationType || slices.Contains(plain, t.Kind())
}
