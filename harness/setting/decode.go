package setting

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Decoder fills structs of settings from nodes, and collects every mistake.
type Decoder struct {
	Problems
	Paths map[*Node]string // where each node that was read as a Path leads
}

// Decode returns the defaults of T, overridden by the node, which stands under the dotted key.
func Decode[T any](d *Decoder, node *Node, key string) *T {
	settings := New[T]()
	d.value(node, reflect.ValueOf(settings).Elem(), field{}, key)
	return settings
}

// Read parses and decodes YAML that the user did not type, such as a stored system.
func Read[T any](text string, source Source) (*T, error) {
	node, problems := Parse([]byte(text), source)
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	var d Decoder
	settings := Decode[T](&d, node, "")
	return settings, d.Err()
}

func (d *Decoder) fail(at Position, key, message string) {
	if key != "" {
		message = key + ": " + message
	}
	d.Problems = append(d.Problems, Problem{at, message})
}

func join(outer, key string) string { return strings.Trim(outer+"."+key, ".") }

func (d *Decoder) value(n *Node, into reflect.Value, f field, key string) {
	switch shape := shapeOf(into.Type()); {
	case shape == raw:
		into.Set(reflect.ValueOf(n))
	case shape == optional:
		target := reflect.New(into.Type().Elem())
		if into.IsNil() {
			setDefaults(target.Elem())
		} else {
			target.Elem().Set(into.Elem())
		}
		d.value(n, target.Elem(), f, key)
		into.Set(target)
	case shape == scalar:
		d.scalar(n, into, f, key)
	case shape == list:
		d.list(n, into, f, key)
	case n.Kind == Scalar || n.Kind == List:
		d.fail(n.Position, key, "expected keys and values"+example(into.Type(), n))
	case shape == named:
		d.named(n, into, f, key)
	case shape == patch:
		setDefaults(into.Field(0))
		d.keys(n, into.Field(0), key)
		for _, given := range n.Keys {
			into.Field(1).Set(reflect.Append(into.Field(1), reflect.ValueOf(given.Text)))
		}
	default:
		d.section(n, into, key)
	}
}

// example shows how a section starts, for someone who typed "classifier: knn".
func example(t reflect.Type, typed *Node) string {
	if typed.Kind != Scalar || len(fieldsOf(t)) == 0 {
		return ""
	}
	return ", such as {" + fieldsOf(t)[0].key + ": " + typed.Text + "}" + fieldsOf(t)[0].choices()
}

func (d *Decoder) scalar(n *Node, into reflect.Value, f field, key string) {
	var err error
	switch n.Kind {
	case Null:
		err = errors.New("has no value")
	case List:
		err = errors.New("expected one value; a list of them belongs under sweep, as in --set sweep." + key + "=[...]")
	case Mapping:
		err = errors.New("expected one value; text that holds a colon or starts with { needs quotes around it")
	default:
		err = f.parse(n.Text, into)
	}
	if err != nil {
		d.fail(n.Position, key, err.Error())
	} else if into.Type() == pathType && n.Text != "" {
		if d.Paths == nil {
			d.Paths = map[*Node]string{}
		}
		d.Paths[n] = n.Resolve(n.Text)
		into.SetString(d.Paths[n])
	}
}

// list reads a single value as a list of one.
func (d *Decoder) list(n *Node, into reflect.Value, f field, key string) {
	items := n.Items()
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		setDefaults(into.Index(i))
		d.value(item, into.Index(i), f, key)
	}
}

func (d *Decoder) named(n *Node, into reflect.Value, f field, key string) {
	into.Set(reflect.MakeSlice(into.Type(), len(n.Keys), len(n.Keys)))
	for i, name := range n.Keys {
		into.Index(i).Field(0).SetString(name.Text)
		setDefaults(into.Index(i).Field(1))
		d.value(n.Values[i], into.Index(i).Field(1), f, join(key, name.Text))
	}
}

// section reads the keys, then applies the rules that span them.
func (d *Decoder) section(n *Node, into reflect.Value, key string) {
	before := len(d.Problems)
	parts := d.keys(n, into, key)
	for _, part := range parts {
		for _, f := range fieldsOf(part.Type()) {
			if f.required() && n.Get(f.key) == nil {
				d.fail(n.Position, join(key, f.key), "is missing"+f.choices())
			}
		}
	}
	if len(d.Problems) > before {
		return
	}
	for _, part := range parts {
		if checker, ok := part.Addr().Interface().(Checker); ok {
			d.Blame(n, key, checker.Check())
		}
	}
}

// keys reads a mapping into a struct and into the variants that it chooses, and returns them all.
func (d *Decoder) keys(n *Node, into reflect.Value, key string) []reflect.Value {
	parts := []reflect.Value{into}
	var valid []string
	var chooser field
	chosen, undecided := "", false // no variant is chosen, so the keys of any may follow
	for i := 0; i < len(parts); i++ {
		for _, f := range fieldsOf(parts[i].Type()) {
			valid = append(valid, f.key)
			given, target := n.Get(f.key), parts[i].FieldByIndex(f.Index)
			switch isChoice := shapeOf(f.Type) == choice; {
			case given != nil && !isChoice:
				d.value(given, target, f, join(key, f.key))
			case given != nil && !f.choose(given.Text, target):
				message := "unknown value " + strconv.Quote(given.String()) + "; " + Suggest(given.Text, f.oneOf())
				d.fail(given.Position, join(key, f.key), message)
				undecided = true
			case isChoice && target.IsZero():
				undecided = f.required()
			case isChoice:
				parts, chooser = append(parts, target.Field(1).Elem().Elem()), f
				chosen = f.key + " " + target.Field(0).String()
			}
		}
	}
	for _, given := range n.Keys {
		switch {
		case undecided || slices.Contains(valid, given.Text):
		case chosen != "" && chooser.someVariantHas(given.Text):
			d.fail(given.Position, key, fmt.Sprintf("%q does not apply to %s; remove it, or set the whole "+
				"section. The keys that apply are: %s", given.Text, chosen, strings.Join(valid, ", ")))
		default:
			d.fail(given.Position, key, fmt.Sprintf("unknown key %q; %s", given.Text, Suggest(given.Text, valid)))
		}
	}
	return parts
}

// IsKeyOfAnotherVariant reports whether the problem is a key that only another type or preset has.
func (p Problem) IsKeyOfAnotherVariant() bool {
	return strings.Contains(p.Message, `" does not apply to `)
}

// Blame reports a [Checker]'s errors, each at the deepest part of its key that was typed.
func (d *Decoder) Blame(n *Node, key string, err error) {
	var joined interface{ Unwrap() []error }
	var blamed *KeyError
	switch {
	case err == nil:
	case errors.As(err, &joined):
		for _, each := range joined.Unwrap() {
			d.Blame(n, key, each)
		}
	case errors.As(err, &blamed):
		d.fail(n.Nearest(blamed.Key).Position, join(key, blamed.Key), blamed.Message)
	default:
		d.fail(n.Position, key, err.Error())
	}
}
