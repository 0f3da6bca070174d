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
	values, _, err := decode[T](file, 1)
	return values, err
}

// DecodeRows reads a matrix.
func DecodeRows[T Number](file []byte) ([][]T, error) {
	values, width, err := decode[T](file, 2)
	return slices.Collect(slices.Chunk(values, max(width, 1))), err
}

func decode[T Number](file []byte, dimensions int) (values []T, width int, err error) {
	_, rest, _ := bytes.Cut(file, []byte("'shape': ("))
	sizes, _, _ := bytes.Cut(rest, []byte(",)"))
	shape, count := []int{}, 1
	for text := range bytes.SplitSeq(sizes, []byte(",")) {
		if width, err = strconv.Atoi(string(text)); err != nil || width < 1 || width > len(file)/count {
			return nil, 0, errOther
		}
		shape, count = append(shape, width), count*width
	}
	data, ok := bytes.CutPrefix(file, header[T](shape...))
	if !ok || len(shape) != dimensions || len(data) != count*binary.Size(T(0)) {
		return nil, 0, errOther
	}
	values = make([]T, count)
	_, err = binary.Decode(data, binary.LittleEndian, values)
	return values, width, err
}
