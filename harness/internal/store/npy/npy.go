// Package npy writes arrays in NumPy's .npy format, and reads back the ones that it wrote.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Number is a type of which arrays are written.
type Number interface {
	float32 | float64 | int32 | byte
}

var descriptions = map[string]string{"float32": "<f4", "float64": "<f8", "int32": "<i4", "uint8": "|u1"}

func header[T Number](shape ...int) []byte {
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	sizes := ""
	for _, size := range shape {
		sizes += strconv.Itoa(size) + ","
	}
	description := descriptions[fmt.Sprintf("%T", T(0))]
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", description, sizes)
	text += strings.Repeat(" ", alignment-1-(len(magic)+2+len(text))%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...)
}

// Encode returns the file of values that fill the shape row by row.
func Encode[T Number](values []T, shape ...int) []byte {
	file, _ := binary.Append(header[T](shape...), binary.LittleEndian, values) // numbers always encode
	return file
}

// EncodeRows returns the file of a matrix. It reports false if the rows are empty or differ in length.
func EncodeRows[T Number](rows [][]T) ([]byte, bool) {
	uneven := func(row []T) bool { return len(row) == 0 || len(row) != len(rows[0]) }
	if len(rows) == 0 || slices.ContainsFunc(rows, uneven) {
		return nil, false
	}
	return Encode(slices.Concat(rows...), len(rows), len(rows[0])), true
}

var errOther = errors.New("it is not an array of the expected type and shape")

// Decode reads a vector.
func Decode[T Number](file []byte) ([]T, error) {
	values, shape, err := decode[T](file)
	if err == nil && len(shape) != 1 {
		err = errOther
	}
	return values, err
}

// DecodeRows reads a matrix.
func DecodeRows[T Number](file []byte) ([][]T, error) {
	values, shape, err := decode[T](file)
	if err != nil || len(shape) != 2 {
		return nil, errOther
	}
	return slices.Collect(slices.Chunk(values, shape[1])), nil
}

func decode[T Number](file []byte) (values []T, shape []int, err error) {
	_, rest, _ := bytes.Cut(file, []byte("'shape': ("))
	sizes, _, _ := bytes.Cut(rest, []byte(",)"))
	count := 1
	for text := range bytes.SplitSeq(sizes, []byte(",")) {
		size, err := strconv.Atoi(string(text))
		if err != nil || size < 1 || size > len(file)/count {
			return nil, nil, errOther
		}
		shape, count = append(shape, size), count*size
	}
	data, ok := bytes.CutPrefix(file, header[T](shape...))
	if !ok || len(data) != count*binary.Size(T(0)) {
		return nil, nil, errOther
	}
	values = make([]T, count)
	_, err = binary.Decode(data, binary.LittleEndian, values)
	return values, shape, err
}
