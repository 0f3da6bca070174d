package setting

import (
	"encoding"
	"fmt"
	"reflect"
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

func (f field) oneOf() []string { return strings.Fields(f.Tag.Get("oneof")) }
func (f field) required() bool  { return f.Tag.Get("required") == "true" }

// variants lists what a Choice field can name.
func (f field) variants() []variant { return variants[f.Type.Field(1).Type] }

var knownFields sync.Map // reflect.Type to []field

func fieldsOf(settings reflect.Type) []field {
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
	case t.Kind() == reflect.Pointer:
		return optional
	case isText(t):
		return scalar
	case t.Implements(reflect.TypeFor[interface{ isMap() }]()):
		return named
	case t.Implements(reflect.TypeFor[interface{ isChoice() }]()):
		return choice
	case t.Kind() == reflect.Slice:
		return list
	case t.Kind() == reflect.Struct:
		return section
	}
	return scalar
}

func setDefaults(settings reflect.Value) {
	for _, f := range fieldsOf(settings.Type()) {
		value := settings.FieldByIndex(f.Index)
		switch text, shape := f.Tag.Get("default"), shapeOf(f.Type); {
		case shape == section:
			setDefaults(value)
		case text != "" && shape == scalar:
			mustParse(text, value, f)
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
