package store

import (
	"fmt"
	"os"
	"path/filepath"
)

// ObservationsName is the archive of what a run saw besides its scores. The manual specifies it.
const ObservationsName = "observations.zip"

const (
	observationsFormat   = Format // it was 1 in folders of format 2
	observationsDocument = "observations.json"
)

// EncodeObservations stores a struct's fields under the names in their tags.
func EncodeObservations[T any](observations T) (File, error) {
	data, err := encodeArchive(nil, observationsDocument, observationsFormat, observations)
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
