package setting

import (
	"encoding/json"
	"reflect"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema describes the settings T as a JSON Schema, for editors. It requires no key,
// since a sweep may supply any of them.
func Schema[T any](title string) *jsonschema.Schema {
	s := schemer{}
	root := s.object(defaultsOf(reflect.TypeFor[T]()))
	root.Schema, root.Title, root.Defs = "https://json-schema.org/draft/2020-12/schema", title, s
	return root
}

// schemer holds each section's schema by its type's name, which lets sections recur.
type schemer map[string]*jsonschema.Schema

var anyScalar = []string{"string", "number", "boolean"}

func (s schemer) of(t reflect.Type, f field) *jsonschema.Schema {
	switch shapeOf(t) {
	case raw:
		return &jsonschema.Schema{}
	case optional, patch:
		return s.of(innerType(t), f)
	case list:
		items := &jsonschema.Schema{Type: "array", Items: s.of(t.Elem(), f)}
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{items, s.of(t.Elem(), f)}}
	case named:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: s.of(innerType(t), f)}
	case section:
		if name := t.String(); s[name] == nil {
			s[name] = &jsonschema.Schema{}
			*s[name] = *s.object(defaultsOf(t))
		}
		return &jsonschema.Schema{Ref: "#/$defs/" + t.String()}
	}
	return scalarSchema(t, f)
}

func scalarSchema(t reflect.Type, f field) *jsonschema.Schema {
	schema := &jsonschema.Schema{}
	for _, word := range f.oneOf() {
		schema.Enum = append(schema.Enum, word)
		if number, err := strconv.ParseFloat(word, 64); err == nil {
			schema.Enum = append(schema.Enum, number)
		}
	}
	bound := func(tag string) *float64 {
		if number, err := ParseNumber(f.Tag.Get(tag)); err == nil {
			return &number
		}
		return nil
	}
	switch {
	case schema.Enum != nil:
	case isText(t) || t.Kind() == reflect.String:
		schema.Types = anyScalar
	case t == durationType:
		schema.Types, schema.Pattern = []string{"string", "integer"}, `^[-+]?([0-9.]+ ?[a-zµ]+)+$`
	case t.Kind() == reflect.Bool:
		schema.Type = "boolean"
	case t.Kind() == reflect.Int:
		schema.Type, schema.Minimum, schema.Maximum = "integer", bound("min"), bound("max")
	default:
		schema.Types, schema.Pattern = []string{"number", "string"}, `^[-+0-9.eE]+ ?(%|`+f.Tag.Get("unit")+`)?$`
		schema.Minimum, schema.Maximum = bound("min"), bound("max")
	}
	return schema
}

// object admits a section's own keys, and those of the variant that it names.
func (s schemer) object(defaults reflect.Value) *jsonschema.Schema {
	object := s.properties(defaults)
	object.Types = []string{"object", "null"}
	object.UnevaluatedProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	for _, f := range fieldsOf(defaults.Type()) {
		if shapeOf(f.Type) != choice {
			continue
		}
		for _, v := range f.variants() {
			chosen := &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{f.key: {Enum: []any{v.name}}}}
			if v.name != f.Tag.Get("default") {
				chosen.Required = []string{f.key}
			}
			object.AllOf = append(object.AllOf, &jsonschema.Schema{If: chosen, Then: s.properties(v.defaults.Elem())})
		}
	}
	return object
}

func (s schemer) properties(defaults reflect.Value) *jsonschema.Schema {
	object := &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{}}
	for _, f := range fieldsOf(defaults.Type()) {
		property := s.of(f.Type, f)
		property.Description = f.Tag.Get("help")
		if value := defaultOf(defaults, f); value != nil {
			property.Default = json.RawMessage(value.json())
		}
		object.Properties[f.key] = property
	}
	return object
}

// defaultOf returns a plain setting's default, or nil where it has none.
func defaultOf(defaults reflect.Value, f field) *Node {
	value, shape := defaults.FieldByIndex(f.Index), shapeOf(f.Type)
	if shape == choice && !value.IsZero() {
		return encode(value.Field(0))
	}
	unset := value.IsZero() && f.Tag.Get("default") == "" && f.Type.Kind() != reflect.Bool
	if unset || shape != scalar && shape != list {
		return nil
	}
	return encode(value)
}
