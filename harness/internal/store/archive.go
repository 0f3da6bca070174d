package store

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"earmark/harness/internal/store/codec"
)

// An archive is an uncompressed zip of one JSON document, and of the .npy arrays that it names.
// Package codec specifies both. The document is an object, and its entry "format" is its version.

// laterFormat is the error of a file that a later release wrote.
type laterFormat struct{ found, known int }

func (l laterFormat) Error() string {
	return fmt.Sprintf("has format %d, from a later earmark; this one reads up to format %d", l.found, l.known)
}

// encodeArchive stores a struct. The same value gives the same bytes.
func encodeArchive[T any](name string, format int, value T) ([]byte, error) {
	encoder := codec.Encoder{Arrays: map[string][]byte{}}
	document, err := encoder.Encode(reflect.ValueOf(value), "")
	if err != nil {
		return nil, err
	}
	document.(map[string]codec.Document)["format"] = format
	text, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	entries := []File{{Name: name, Data: text}}
	for _, array := range slices.Sorted(maps.Keys(encoder.Arrays)) {
		entries = append(entries, File{Name: array, Data: encoder.Arrays[array]})
	}
	var file bytes.Buffer
	err = writeZip(&file, entries)
	return file.Bytes(), err
}

// writeZip compresses nothing. The same entries give the same bytes.
func writeZip(w io.Writer, entries []File) error {
	const firstOfJanuary1980 = 1<<5 | 1
	archive := zip.NewWriter(w)
	for _, file := range entries {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: file.Name, ModifiedDate: firstOfJanuary1980})
		if err != nil {
			return err
		}
		if err := file.write(entry); err != nil {
			return err
		}
	}
	return archive.Close()
}

// readEntry tests an entry's checksum, and refuses one that is longer than so many bytes.
func readEntry(archive *zip.Reader, name string, most int64) ([]byte, error) {
	info, err := fs.Stat(archive, name)
	if err != nil || info.Size() < 0 || info.Size() > most {
		return nil, fmt.Errorf("the entry %s is missing, or past the limit of its size", name)
	}
	return fs.ReadFile(archive, name)
}

// decodeArchive reads what [encodeArchive] wrote, in a format up to the given one.
func decodeArchive[T any](file []byte, name string, format int) (value T, err error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return value, err
	}
	room := int64(MaxModelBytes) // another program may have compressed the entries
	read := func(name string) ([]byte, error) {
		content, err := readEntry(archive, name, room)
		room -= int64(len(content))
		return content, err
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
	version, err := strconv.Atoi(fmt.Sprint(document["format"]))
	if err != nil {
		return value, errors.New("the entry format is missing")
	}
	if version > format {
		return value, laterFormat{version, format}
	}
	decoder := codec.Decoder{Array: read, Format: version}
	err = decoder.Decode(document, reflect.ValueOf(&value).Elem(), "")
	return value, err
}

// ObservationsName is the archive of what a run saw besides its scores. The manual specifies it.
const ObservationsName = "observations.zip"

const (
	observationsFormat   = Format // it was 1 in folders of format 2
	observationsDocument = "observations.json"
)

// EncodeObservations stores a struct's fields under the names in their tags.
func EncodeObservations[T any](observations T) (File, error) {
	data, err := encodeArchive(observationsDocument, observationsFormat, observations)
	return File{Name: ObservationsName, Data: data}, err
}

// ReadObservations reads them from a results folder.
func ReadObservations[T any](dir string, into *T) error {
	path := filepath.Join(dir, ObservationsName)
	file, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if *into, err = decodeArchive[T](file, observationsDocument, observationsFormat); err != nil {
		return fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return nil
}
