package engine

import (
	"bytes"
	"encoding/gob"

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
