package feature

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
)

// maxWidth bounds the values of a frame, far above any embedding's.
const maxWidth = 1 << 24

// npyTypes decodes NumPy's real types, each named by its kind and its size in bytes.
var npyTypes = map[string]func(data []byte, order binary.ByteOrder) []float32{
	"f2": halves, "f4": numbers[float32], "f8": numbers[float64], "b1": numbers[uint8],
	"i1": numbers[int8], "i2": numbers[int16], "i4": numbers[int32], "i8": numbers[int64],
	"u1": numbers[uint8], "u2": numbers[uint16], "u4": numbers[uint32], "u8": numbers[uint64],
}

func parseNPY(data []byte, layout Layout) (Matrix, error) {
	header, body, err := splitNPY(data)
	if err != nil {
		return Matrix{}, err
	}
	name := strings.Trim(header.Descr.Type, "'<>|=")
	convert, known := npyTypes[name]
	if !known {
		return Matrix{}, fmt.Errorf("holds values of type %.40q, which are not real numbers; "+
			"save array.astype('float32')", name)
	}
	shape, timeRunsFastest := header.Descr.Shape, header.Descr.Fortran
	if last := len(shape) - 1; layout == ValuesByFrames && last > 0 {
		shape[last-1], shape[last] = shape[last], shape[last-1]
		timeRunsFastest = !timeRunsFastest
	}
	frames, width, err := npyShape(shape)
	if err != nil {
		return Matrix{}, err
	}
	if frameSize := width * int(name[1]-'0'); len(body)%frameSize != 0 || len(body)/frameSize != frames {
		return Matrix{}, fmt.Errorf("the header promises %d frames of %d bytes, but %d bytes follow; "+
			"save the file again", frames, frameSize, len(body))
	}
	var order binary.ByteOrder = binary.LittleEndian
	if strings.Contains(header.Descr.Type, ">") {
		order = binary.BigEndian
	}
	if timeRunsFastest {
		return Matrix{Frames: frames, Width: width, Data: convert(body, order)}, nil
	}
	return fromRows(frames, width, convert(body, order)), nil
}

// splitNPY shields the library, which allocates whatever length a header claims and
// panics on many a damaged one.
func splitNPY(data []byte) (header npy.Header, body []byte, err error) {
	damaged := errors.New("the .npy header is damaged; save the file again with numpy.save")
	defer func() {
		if recover() != nil {
			err = damaged
		}
	}()
	const version, length = 6, 8 // offsets
	if data[version] > 1 && int(binary.LittleEndian.Uint32(data[length:])) > len(data) {
		return header, nil, damaged
	}
	opening, rest := slices.Clone(data[:length]), bytes.NewBuffer(data[length:])
	if opening[version] == 3 {
		opening[version] = 2 // they differ only in that version 3 allows UTF-8 in the header
	}
	reader, err := npy.NewReader(io.MultiReader(bytes.NewReader(opening), rest))
	if err != nil {
		return header, nil, damaged
	}
	return reader.Header, rest.Bytes(), nil
}

// npyShape ignores leading axes of length 1, such as a neural network's batch of one.
func npyShape(shape []int) (frames, width int, err error) {
	axes := append([]int{1, 1}, shape...)
	for len(axes) > 2 && axes[0] == 1 {
		axes = axes[1:]
	}
	if len(axes) > 2 || axes[0] < 0 || axes[1] < 1 || axes[1] > maxWidth {
		return 0, 0, fmt.Errorf("an array of shape %v is neither a vector nor frames by values; reshape it", shape)
	}
	return axes[0], axes[1], nil
}

type number interface {
	float32 | float64 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// numbers converts as many values as the data holds.
func numbers[T number](data []byte, order binary.ByteOrder) []float32 {
	stored := make([]T, len(data)/binary.Size(T(0)))
	_, _ = binary.Decode(data, order, stored) // fails only on too little data
	values := make([]float32, len(stored))
	for i, x := range stored {
		values[i] = float32(x)
	}
	return values
}

// halves converts float16, whose subnormal numbers the library would lose.
func halves(data []byte, order binary.ByteOrder) []float32 {
	values := make([]float32, len(data)/2)
	for i := range values {
		half := uint32(order.Uint16(data[2*i:]))
		bits := half>>15<<31 | half&0x7fff<<13
		if half&0x7c00 == 0x7c00 { // infinite or NaN
			bits |= 0xff << 23
		}
		values[i] = math.Float32frombits(bits) * 0x1p112 // the exponents' biases differ by 112
	}
	return values
}
