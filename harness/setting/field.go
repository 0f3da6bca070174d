package setting

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"
)

// field is one declared setting.
type field struct {
	reflect.StructField
	key string
}

func (f field) required() bool { return f.Tag.Get("required") == "true" }

// oneOf lists the words that the field takes, if it takes only some.
func (f field) oneOf() []string {
	if f.Type == nil || shapeOf(f.Type) != choice {
		return strings.Fields(f.Tag.Get("oneof"))
	}
	var names []string
	for _, v := range f.variants() {
		names = append(names, v.name)
	}
	return names
}

func (f field) choices() string {
	if words := f.oneOf(); len(words) > 0 {
		return "; it is one of: " + strings.Join(words, ", ")
	}
	return ""
}

// variants lists what a Choice field can name.
func (f field) variants() []variant { return variants[f.Type.Field(1).Type] }

func (f field) someVariantHas(key string) bool {
	return slices.ContainsFunc(f.variants(), func(v variant) bool {
		return slices.Contains(keysOf(v.defaults.Type().Elem()), key)
	})
}

// choose sets a Choice to a fresh copy of the variant of that name, if there is one.
func (f field) choose(name string, into reflect.Value) bool {
	i := slices.Index(f.oneOf(), name)
	if i < 0 {
		return false
	}
	defaults := f.variants()[i].defaults.Elem()
	settings := reflect.New(defaults.Type())
	settings.Elem().Set(defaults)
	into.Field(0).SetString(name)
	into.Field(1).Set(settings)
	return true
}

var knownFields sync.Map // reflect.Type to []field

// fieldsOf is empty for a type that is no struct.
func fieldsOf(settings reflect.Type) []field {
	if settings.Kind() != reflect.Struct {
		return nil
	}
	if known, ok := knownFields.Load(settings); ok {
		return known.([]field)
	}
	var fields []field
	for _, f := range reflect.VisibleFields(settings) {
		if key := f.Tag.Get("key"); key != "" {
			fields = append(fields, field{f, key})
		}
	}
	knownFields.Store(settings, fields)
	return fields
}

// shape is how a Go type is written in YAML.
type shape int

const (
	scalar shape = iota
	optional
	list
	named
	choice
	patch
	raw
	section
)

var (
	durationType = reflect.TypeFor[time.Duration]()
	pathType     = reflect.TypeFor[Path]()
)

func isText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func shapeOf(t reflect.Type) shape {
	switch {
	case t == reflect.TypeFor[*Node]():
		return raw
	case t.Kind() == reflect.Pointer:
		return optional
	case isText(t):
		return scalar
	case t.Implements(reflect.TypeFor[interface{ isMap() }]()):
		return named
	case t.Implements(reflect.TypeFor[interface{ isChoice() }]()):
		return choice
	case t.Implements(reflect.TypeFor[interface{ isPatch() }]()):
		return patch
	case t.Kind() == reflect.Slice:
		return list
	case t.Kind() == reflect.Struct:
		return section
	}
	return scalar
}

// innerType returns the type that a pointer, list, [Map] or [Patch] holds.
func innerType(t reflect.Type) reflect.Type {
	switch shapeOf(t) {
	case named:
		return t.Elem().Field(1).Type
	case patch:
		return t.Field(0).Type
	}
	return t.Elem()
}

// heldType is [innerType], however deep the wrapping.
func heldType(t reflect.Type) reflect.Type {
	for slices.Contains([]shape{optional, list, named, patch}, shapeOf(t)) {
		t = innerType(t)
	}
	return t
}

func defaultsOf(settings reflect.Type) reflect.Value {
	defaults := reflect.New(settings).Elem()
	setDefaults(defaults)
	return defaults
}

// setDefaults does nothing to a value that is no section.
func setDefaults(settings reflect.Value) {
	for _, f := range fieldsOf(settings.Type()) {
		value := settings.FieldByIndex(f.Index)
		switch text, shape := f.Tag.Get("default"), shapeOf(f.Type); {
		case shape == section:
			setDefaults(value)
		case text != "" && shape == scalar:
			mustParse(text, value, f)
		case text != "" && shape == choice:
			f.choose(text, value)
		case text != "" && shape == list:
			var items []string
			if err := yaml.Unmarshal([]byte(text), &items); err != nil {
				panic(fmt.Sprintf("setting: the default of %s: %v", f.key, err))
			}
			value.Set(reflect.MakeSlice(f.Type, len(items), len(items)))
			for i, item := range items {
				mustParse(item, value.Index(i), f)
			}
		}
	}
}

// mustParse reads a value out of a tag, where a mistake is the programmer's.
func mustParse(text string, into reflect.Value, f field) {
	if err := parseScalar(text, into); err != nil {
		panic(fmt.Sprintf("setting: a tag of %s: %v", f.key, err))
	}
}
