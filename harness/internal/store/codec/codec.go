// Package codec turns a Go value into one JSON document and named NumPy arrays, and back.
//
// A struct is an object of its exported fields, each under the name in its `stored` tag. A slice of
// numbers, or of equal rows of them, is an array, and the document holds that array's name. An
// interface is {"type": its registered name, "value": ...}. Decoding refuses a missing entry.
// A field with the tag `stored:"-"` is left out, and one with `since:"3"` is not read from a file of an earlier format.
package codec

import (
	"cmp"
	"encoding"
	"encoding/gob"
	"reflect"
	"strconv"
)

// Types are the registered types by name.
var Types = map[string]reflect.Type{}

// Register lets values of a type be stored within an interface. Call it from an init function.
func Register[T any](name string, zero T) {
	if Types[name] != nil {
		panic("the stored type " + name + " is registered twice")
	}
	Types[name] = reflect.TypeOf(zero)
}

// form is another type that stands for a type in files.
type form struct {
	stored  reflect.Type
	store   func(reflect.Value) (reflect.Value, error)
	restore func(stored, into reflect.Value) error
}

var forms = map[reflect.Type]form{}

// RegisterForm has every T stored as an S. Call it from an init function.
func RegisterForm[T, S any](store func(T) S, restore func(S) (T, error)) {
	forms[reflect.TypeFor[T]()] = form{
		stored: reflect.TypeFor[S](),
		store:  func(v reflect.Value) (reflect.Value, error) { return reflect.ValueOf(store(v.Interface().(T))), nil },
		restore: func(stored, into reflect.Value) error {
			value, err := restore(stored.Interface().(S))
			into.Set(reflect.ValueOf(value))
			return err
		},
	}
}

type binaryCoder interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

type gobCoder interface {
	gob.GobEncoder
	gob.GobDecoder
}

// formOf also gives a type that writes its own bytes, as gonum's matrices do, the form of those bytes.
func formOf(t reflect.Type) (form, bool) {
	if f, ok := forms[t]; ok {
		return f, true
	}
	switch reflect.Zero(reflect.PointerTo(t)).Interface().(type) {
	case binaryCoder, gobCoder:
		return form{reflect.TypeFor[[]byte](), ownBytes, fromOwnBytes}, true
	}
	return form{}, false
}

func ownBytes(v reflect.Value) (reflect.Value, error) {
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	if value, ok := pointer.Interface().(encoding.BinaryMarshaler); ok {
		data, err := value.MarshalBinary()
		return reflect.ValueOf(data), err
	}
	data, err := pointer.Interface().(gob.GobEncoder).GobEncode()
	return reflect.ValueOf(data), err
}

func fromOwnBytes(stored, into reflect.Value) error {
	if value, ok := into.Addr().Interface().(encoding.BinaryUnmarshaler); ok {
		return value.UnmarshalBinary(stored.Bytes())
	}
	return into.Addr().Interface().(gob.GobDecoder).GobDecode(stored.Bytes())
}

// storedFields calls visit for each exported field of a struct, with the name under which it is stored
// in that format.
func storedFields(v reflect.Value, format int, visit func(name string, field reflect.Value) error) error {
	for field, value := range v.Fields() {
		since, _ := strconv.Atoi(field.Tag.Get("since")) // 0 without the tag
		if !field.IsExported() || field.Tag.Get("stored") == "-" || since > format {
			continue
		}
		if err := visit(cmp.Or(field.Tag.Get("stored"), field.Name), value); err != nil {
			return err
		}
	}
	return nil
}

// pairsOf is the type in which a map is stored: a list of its keys and values.
func pairsOf(t reflect.Type) reflect.Type {
	return reflect.SliceOf(reflect.StructOf([]reflect.StructField{
		{Name: "Key", Type: t.Key(), Tag: `stored:"key"`},
		{Name: "Value", Type: t.Elem(), Tag: `stored:"value"`},
	}))
}
