package codec

import (
	"reflect"

	"earmark/harness/internal/store/npy"
)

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
