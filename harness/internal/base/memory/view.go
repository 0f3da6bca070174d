package memory

import "unsafe"

type number interface {
	uint8 | int16 | int32 | uint32 | float32 | float64
}

// View reads bytes as numbers in place, which spares copies of all samples, features and scores.
// Every supported processor is little-endian.
func View[T number](bytes []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/int(unsafe.Sizeof(T(0))))
}

// Bytes is the reverse of [View].
func Bytes[T number](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}
