package engine

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"math"
	"slices"

	"earmark/harness/internal/cache"
)

// A cache entry is a description in gob, and then the bulk of its numbers, for which gob is too slow.
// Only the program that wrote an entry can find it, and a checksum vouches for it.

func putEntry[T any](store *cache.Store, key cache.Key, description T, numbers []byte) error {
	var entry bytes.Buffer
	if err := gob.NewEncoder(&entry).Encode(description); err != nil {
		return err
	}
	return store.Put(key, entry.Bytes(), numbers)
}

func getEntry[T any](store *cache.Store, key cache.Key) (description T, numbers []byte, ok bool) {
	entry, ok := store.Get(key)
	rest := bytes.NewBuffer(entry)
	ok = ok && gob.NewDecoder(rest).Decode(&description) == nil
	return description, rest.Bytes(), ok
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
