package setting

import (
	"reflect"
	"slices"
)

// Encode writes a struct of settings with its defaults spelt out, in a form that
// [Decode] reads back. Equal settings give equal trees.
func Encode[T any](settings T) *Node {
	return encode(reflect.ValueOf(settings))
}

// Key is the canonical text of settings, for telling which work can be shared.
func Key[T any](settings T) string { return Encode(settings).json() }

func encode(v reflect.Value) *Node {
	node := &Node{Kind: Mapping}
	switch shapeOf(v.Type()) {
	case scalar:
		return Text(formatScalar(v), Position{})
	case raw:
		return v.Interface().(*Node)
	case optional:
		if v.IsNil() {
			return &Node{}
		}
		return encode(v.Elem())
	case list:
		node.Kind = List
		for i := range v.Len() {
			node.Values = append(node.Values, encode(v.Index(i)))
		}
	case named:
		for i := range v.Len() {
			node.add(Text(v.Index(i).Field(0).String(), Position{}), encode(v.Index(i).Field(1)))
		}
	case patch:
		for _, f := range fieldsOf(v.Field(0).Type()) {
			if slices.Contains(v.Field(1).Interface().([]string), f.key) {
				node.add(Text(f.key, Position{}), encode(v.Field(0).FieldByIndex(f.Index)))
			}
		}
	default:
		encodeKeys(node, v, defaultsOf(v.Type()))
	}
	return node
}

// encodeKeys leaves out only the keys that are unset and have no default.
func encodeKeys(into *Node, v, defaults reflect.Value) {
	for _, f := range fieldsOf(v.Type()) {
		value := v.FieldByIndex(f.Index)
		hasDefault := f.Tag.Get("default") != "" || !defaults.FieldByIndex(f.Index).IsZero()
		switch {
		case value.IsZero() && !hasDefault && !f.required():
		case shapeOf(f.Type) == choice:
			name := value.Field(0).String()
			into.add(Text(f.key, Position{}), Text(name, Position{}))
			if i := slices.Index(f.oneOf(), name); i >= 0 {
				encodeKeys(into, value.Field(1).Elem().Elem(), f.variants()[i].defaults.Elem())
			}
		default:
			into.add(Text(f.key, Position{}), encode(value))
		}
	}
}
