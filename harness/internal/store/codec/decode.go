package codec

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"strconv"

	"earmark/harness/internal/store/npy"
)

// Decoder reads documents, which were parsed with [json.Decoder.UseNumber].
type Decoder struct {
	Array  func(name string) ([]byte, error) // returns a .npy file
	Format int                               // of the file
}

// UnknownType is the error of a document that holds a type which this program has not registered.
type UnknownType struct{ Name string }

func (u UnknownType) Error() string { return fmt.Sprintf("the type %q is unknown", u.Name) }

// Decode sets a value from the document that lies at that path.
func (d Decoder) Decode(document Document, into reflect.Value, at string) error {
	if f, ok := formOf(into.Type()); ok {
		stored := reflect.New(f.stored).Elem()
		if err := d.Decode(document, stored, at); err != nil {
			return err
		}
		return locate(at, f.restore(stored, into))
	}
	object, _ := document.(map[string]Document)
	switch kind := into.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Interface) && document == nil:
		return nil
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return d.Decode(document, into.Elem(), at)
	case kind == reflect.Interface:
		return d.decodeInterface(object, into, at)
	case kind == reflect.Struct:
		return storedFields(into, d.Format, func(name string, field reflect.Value) error {
			return d.decodeEntry(object, name, field, path.Join(at, name))
		})
	case kind == reflect.Slice || kind == reflect.Array:
		return d.decodeList(document, into, at)
	case kind == reflect.Map:
		return d.decodeMap(document, into, at)
	}
	return locate(at, decodeScalar(document, into))
}

func locate(at string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", at, err)
}

var errKind = errors.New("it holds another kind of value")

func (d Decoder) decodeEntry(object map[string]Document, name string, into reflect.Value, at string) error {
	entry, ok := object[name]
	if !ok {
		return fmt.Errorf("the entry %s is missing", at)
	}
	return d.Decode(entry, into, at)
}

func (d Decoder) decodeInterface(object map[string]Document, into reflect.Value, at string) error {
	name, named := object["type"].(string)
	switch {
	case !named:
		return fmt.Errorf("the entry %s/type is missing", at)
	case Types[name] == nil:
		return UnknownType{name}
	case !Types[name].AssignableTo(into.Type()) && !reflect.PointerTo(Types[name]).AssignableTo(into.Type()):
		return locate(at, errKind)
	}
	value := reflect.New(Types[name])
	err := d.decodeEntry(object, "value", value.Elem(), at)
	if Types[name].AssignableTo(into.Type()) {
		value = value.Elem()
	}
	into.Set(value)
	return err
}

func (d Decoder) decodeList(document Document, into reflect.Value, at string) error {
	if name, ok := document.(string); ok {
		array, err := d.Array(name)
		if err != nil {
			return err
		}
		return locate(name, decodeArray(array, into))
	}
	list, ok := document.([]Document)
	if !ok || into.Kind() == reflect.Array && into.Len() != len(list) {
		return locate(at, errKind)
	}
	if into.Kind() == reflect.Slice && len(list) > 0 {
		into.Set(reflect.MakeSlice(into.Type(), len(list), len(list)))
	}
	for i, item := range list {
		if err := d.Decode(item, into.Index(i), path.Join(at, strconv.Itoa(i))); err != nil {
			return err
		}
	}
	return nil
}

func (d Decoder) decodeMap(document Document, into reflect.Value, at string) error {
	pairs := reflect.New(pairsOf(into.Type())).Elem()
	err := d.decodeList(document, pairs, at)
	into.Set(reflect.MakeMap(into.Type()))
	for _, pair := range pairs.Seq2() {
		into.SetMapIndex(pair.Field(0), pair.Field(1))
	}
	return err
}

func decodeScalar(document Document, into reflect.Value) error {
	if text, ok := document.(string); ok && into.CanFloat() {
		value, err := strconv.ParseFloat(text, 64)
		into.SetFloat(value)
		return err
	}
	text, err := json.Marshal(document)
	if err != nil || document == nil || json.Unmarshal(text, into.Addr().Interface()) != nil {
		return errKind
	}
	return nil
}

func decodeArray(file []byte, into reflect.Value) (err error) {
	switch values := into.Addr().Interface().(type) {
	case *[]float32:
		*values, err = npy.Decode[float32](file)
	case *[]float64:
		*values, err = npy.Decode[float64](file)
	case *[]int32:
		*values, err = npy.Decode[int32](file)
	case *[]byte:
		*values, err = npy.Decode[byte](file)
	case *[][]float32:
		*values, err = npy.DecodeRows[float32](file)
	case *[][]float64:
		*values, err = npy.DecodeRows[float64](file)
	default:
		err = errKind
	}
	return err
}
