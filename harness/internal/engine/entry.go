package engine

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"math"
	"slices"
	"unsafe"

	"earmark/harness/internal/engine/cache"
)

// A cache entry is a description in gob, and then the bulk of its numbers, for which gob is too slow.
// The numbers start at a multiple of 8 bytes, so that scores can be used where they lie.
// Only the program that wrote an entry can find it, and a checksum vouches for it.

func putEntry[T any](store *cache.Store, key cache.Key, description T, numbers []byte) error {
	var entry bytes.Buffer
	if err := gob.NewEncoder(&entry).Encode(description); err != nil {
		return err
	}
	return store.Put(key, entry.Bytes(), make([]byte, padding(entry.Len())), numbers)
}

func getEntry[T any](store *cache.Store, key cache.Key) (description T, numbers []byte, ok bool) {
	entry, ok := store.Get(key)
	rest := bytes.NewBuffer(entry)
	ok = ok && gob.NewDecoder(rest).Decode(&description) == nil
	rest.Next(padding(len(entry) - rest.Len()))
	return description, rest.Bytes(), ok
}

func padding(length int) int { return (8 - length%8) % 8 }

// bytesOfScores and scoresOfBytes share the memory that they are given, which may be gigabytes.
func bytesOfScores(scores []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(scores))), 8*len(scores))
}

func scoresOfBytes(b []byte) []float64 {
	if len(b) == 0 {
		return []float64{}
	}
	return unsafe.Slice((*float64)(unsafe.Pointer(&b[0])), len(b)/8)
}

// appendFloats and readFloats are four times as fast as encoding/binary's own.
func appendFloats(b []byte, values []float32) []byte {
	start := len(b)
	b = slices.Grow(b, 4*len(values))[:start+4*len(values)]
	for i, value := range values {
		binary.LittleEndian.PutUint32(b[start+4*i:], math.Float32bits(value))
	}
	return b
}

func readFloats(b []byte, into []float32) (rest []byte) {
	for i := range into {
		into[i] = math.Float32frombits(binary.LittleEndian.Uint32(b[4*i:]))
	}
	return b[4*len(into):]
}
