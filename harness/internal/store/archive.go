package store

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"earmark/harness/internal/store/codec"
)

// An archive is an uncompressed zip of one JSON document, and of the .npy arrays that it names.
// Package codec specifies both. The document is an object, and its entry "format" is its version.

// laterFormat is the error of a file that a later release wrote.
type laterFormat struct{ found, known int }

func (l laterFormat) Error() string {
	return fmt.Sprintf("has format %d, from a later earmark; this one reads up to format %d", l.found, l.known)
}

// encodeArchive stores a struct, whose interfaces may hold those types. The same value gives the same bytes.
func encodeArchive[T any](types map[string]reflect.Type, name string, format int, value T) ([]byte, error) {
	encoder := codec.Encoder{Types: types, Arrays: map[string][]byte{}}
	document, err := encoder.Encode(reflect.ValueOf(value), "")
	if err != nil {
		return nil, err
	}
	document.(map[string]codec.Document)["format"] = format
	text, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	err = storeEntry(archive, name, text)
	for _, array := range slices.Sorted(maps.Keys(encoder.Arrays)) {
		err = errors.Join(err, storeEntry(archive, array, encoder.Arrays[array]))
	}
	err = errors.Join(err, archive.Close())
	return file.Bytes(), err
}

// decodeArchive reads what [encodeArchive] wrote, in a format up to the given one.
func decodeArchive[T any](file []byte, name string, format int) (value T, err error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return value, err
	}
	entries := map[string]*zip.File{}
	for _, entry := range archive.File {
		entries[entry.Name] = entry
	}
	room := uint64(MaxModelBytes) // another program may have compressed the entries
	read := func(name string) ([]byte, error) {
		entry := entries[name]
		if entry == nil {
			return nil, fmt.Errorf("the entry %s is missing", name)
		}
		if entry.UncompressedSize64 > room {
			return nil, fmt.Errorf("the entry %s is past the limit of %d MB", name, MaxModelBytes>>20)
		}
		room -= entry.UncompressedSize64
		content, err := entry.Open()
		if err != nil {
			return nil, err
		}
		// With room for the whole entry, a long probe is copied only once.
		whole := bytes.NewBuffer(make([]byte, 0, min(int(entry.UncompressedSize64), len(file))+bytes.MinRead))
		_, err = whole.ReadFrom(content) // which tests the checksum
		return whole.Bytes(), err
	}
	text, err := read(name)
	if err != nil {
		return value, err
	}
	var document map[string]codec.Document
	parser := json.NewDecoder(bytes.NewReader(text))
	parser.UseNumber()
	if err := parser.Decode(&document); err != nil {
		return value, fmt.Errorf("%s: %w", name, err)
	}
	decoder := codec.Decoder{Array: read}
	var version struct {
		Format int `stored:"format"`
	}
	if err := decoder.Decode(document, reflect.ValueOf(&version).Elem(), ""); err != nil {
		return value, err
	}
	if version.Format > format {
		return value, laterFormat{version.Format, format}
	}
	decoder.Format = version.Format
	err = decoder.Decode(document, reflect.ValueOf(&value).Elem(), "")
	return value, err
}
