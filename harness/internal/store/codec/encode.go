package codec

import (
	"fmt"
	"math"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/store/npy"
)

// Document is a tree of JSON's maps, lists and scalars.
type Document = any

// Encoder gathers the arrays of the documents that it makes.
type Encoder struct {
	Arrays map[string][]byte // .npy files by name
}

// Encode returns the document of a value that lies at that path.
func (e Encoder) Encode(v reflect.Value, at string) (Document, error) {
	if f, ok := formOf(v.Type()); ok {
		stored, err := f.store(v)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", at, err)
		}
		return e.Encode(stored, at)
	}
	switch kind := v.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil():
		return nil, nil
	case kind == reflect.Pointer:
		return e.Encode(v.Elem(), at)
	case kind == reflect.Interface:
		return e.encodeInterface(v.Elem(), at)
	case kind == reflect.Struct:
		object := map[string]Document{}
		return object, storedFields(v, math.MaxInt, func(name string, field reflect.Value) (err error) {
			object[name], err = e.Encode(field, path.Join(at, name))
			return err
		})
	case kind == reflect.Slice || kind == reflect.Array:
		return e.encodeList(v, at)
	case kind == reflect.Map:
		return e.encodeList(sortedPairs(v), at)
	case v.CanFloat() && !(math.Abs(v.Float()) <= math.MaxFloat64):
		return fmt.Sprint(v.Float()), nil // JSON has no number for these
	case v.CanFloat() || v.CanInt() || v.CanUint() || kind == reflect.Bool || kind == reflect.String:
		return v.Interface(), nil
	}
	return nil, fmt.Errorf("%s: a %s cannot be stored", at, v.Type())
}

func (e Encoder) encodeInterface(v reflect.Value, at string) (Document, error) {
	for name, t := range Types {
		if t == v.Type() || reflect.PointerTo(t) == v.Type() || t == reflect.PointerTo(v.Type()) {
			value, err := e.Encode(v, at)
			return map[string]Document{"type": name, "value": value}, err
		}
	}
	return nil, fmt.Errorf("the type %s is not registered", v.Type())
}

func (e Encoder) encodeList(v reflect.Value, at string) (Document, error) {
	if array, ok := encodeArray(v); ok {
		e.Arrays[at+".npy"] = array
		return at + ".npy", nil
	}
	list := make([]Document, v.Len())
	for i := range list {
		var err error
		if list[i], err = e.Encode(v.Index(i), path.Join(at, strconv.Itoa(i))); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func sortedPairs(v reflect.Value) reflect.Value {
	pairs := reflect.MakeSlice(pairsOf(v.Type()), v.Len(), v.Len())
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	for i, key := range keys {
		pairs.Index(i).Field(0).Set(key)
		pairs.Index(i).Field(1).Set(v.MapIndex(key))
	}
	return pairs
}

// encodeArray returns the .npy file of a slice of numbers, or of equal rows of them. Others stay lists.
func encodeArray(v reflect.Value) ([]byte, bool) {
	switch values := v.Interface().(type) {
	case []float32:
		return npy.Encode(values, len(values)), len(values) > 0
	case []float64:
		return npy.Encode(values, len(values)), len(values) > 0
	case []int32:
		return npy.Encode(values, len(values)), len(values) > 0
	case []byte:
		return npy.Encode(values, len(values)), len(values) > 0
	case [][]float32:
		return npy.EncodeRows(values)
	case [][]float64:
		return npy.EncodeRows(values)
	}
	return nil, false
}
