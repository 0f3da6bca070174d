// Package setting turns one declaration of a setting into its validation, its
// canonical form, its JSON Schema and its line in the manual.
//
// A setting is a tagged struct field:
//
//	K int `key:"k" default:"1" min:"1" max:"1000" help:"Neighbours to average."`
//
// The tags are key, help, default (YAML), unit, min and max (inclusive, written
// like a value), oneof (words separated by spaces) and required:"true". On a list,
// min, max and oneof apply to each element.
//
// A field is a bool, int, float64, string, [time.Duration] or [Path]; a type with
// MarshalText and UnmarshalText; a struct of settings; a [Choice], [Map] or [Patch];
// a slice of these; or a pointer to one, which stays nil when the key is left out.
// A *[Node] takes any YAML.
// The keys of an embedded struct count as those of the outer one. [Register] refuses any other type.
package setting

import (
	"fmt"
	"reflect"
	"slices"

	"earmark/harness/internal/base/slice"
)

// Path names a file or folder. Decoding makes it relative to the file that gave it.
type Path string

// Map is a mapping from the user's own names to values, in the order typed.
type Map[T any] []Entry[T]

// Entry is one pair of a [Map].
type Entry[T any] struct {
	Name  string
	Value T
}

func (Map[T]) isMap() {}

// Checker is a struct of settings with rules that span several keys. Check runs
// once every key is valid by itself; it returns [Errorf] values, joined by errors.Join.
type Checker interface {
	Check() error
}

// Describer is a struct of settings that has a sentence for the methods paragraph.
type Describer interface {
	// Describe returns the sentence in clauses, without its full stop. In a clause, {key} gives a setting's value,
	// {key:%} a percentage, {key:noun} a count of that noun, and {key:?} nothing. A clause is left out if one of
	// its settings is unset or switched off. Changed settings that no clause names are added in brackets.
	// A classifier may also write {others} for those whom it learns from, and {rivals} for those without the user.
	Describe() []string
}

// KeyError blames one key, so that the message can point at its line.
type KeyError struct {
	Key     string // dotted, relative to the struct that was checked
	Message string
}

func (e *KeyError) Error() string { return e.Key + ": " + e.Message }

// Errorf returns a [KeyError].
func Errorf(key, format string, args ...any) error {
	return &KeyError{key, fmt.Sprintf(format, args...)}
}

// New returns a struct of settings that holds its defaults.
func New[T any]() *T {
	settings := new(T)
	setDefaults(reflect.ValueOf(settings).Elem())
	return settings
}

// Keys lists the keys that a struct of settings declares.
func Keys[T any]() []string { return keysOf(reflect.TypeFor[T]()) }

func keysOf(t reflect.Type) []string {
	return slice.Map(fieldsOf(t), func(f field) string { return f.key })
}

// Has reports whether a struct of settings declares the key.
func Has[T any](key string) bool { return slices.Contains(Keys[T](), key) }

// HoldsText reports whether the path of keys leads to a setting whose value is one string.
func HoldsText[T any](path []string) bool {
	t := reflect.TypeFor[T]()
	for len(path) > 0 || shapeOf(t) == optional {
		switch shapeOf(t) {
		case optional, patch:
			t = innerType(t)
		case named:
			t, path = innerType(t), path[1:]
		default:
			i := slices.Index(keysOf(t), path[0])
			if i < 0 {
				return false
			}
			t, path = fieldsOf(t)[i].Type, path[1:]
		}
	}
	return t.Kind() == reflect.String
}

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

// Paths lists every [Path] that is set anywhere in a struct of settings, in the order of its fields.
// Whatever caches a result must key it by the content of these files.
func Paths[T any](settings T) (paths []Path) {
	walk(reflect.ValueOf(settings), pathType, func(v reflect.Value) { paths = append(paths, Path(v.String())) })
	return paths
}

// Each calls visit for every value of type V that is set anywhere in a struct of settings, and lets it change them.
func Each[T, V any](settings *T, visit func(*V)) {
	walk(reflect.ValueOf(settings).Elem(), reflect.TypeFor[V](), func(v reflect.Value) {
		visit(v.Addr().Interface().(*V))
	})
}

func walk(v reflect.Value, wanted reflect.Type, visit func(reflect.Value)) {
	if !v.IsValid() || v.IsZero() {
		return
	}
	if v.Type() == wanted {
		visit(v)
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		walk(v.Elem(), wanted, visit)
	case reflect.Slice:
		for i := range v.Len() {
			walk(v.Index(i), wanted, visit)
		}
	case reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			walk(v.FieldByIndex(f.Index), wanted, visit)
		}
		if v.Type().PkgPath() == pathType.PkgPath() { // a Choice, a Patch or an Entry
			walk(v.FieldByName("Value"), wanted, visit)
		}
	}
}
