package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"earmark/harness/audio"
	"earmark/harness/internal/base/lfs"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/store/codec"
	"earmark/harness/internal/store/staging"
	"earmark/harness/setting"
)

// A model file is an archive of a [pipeline.Model]. The manual specifies it.
const (
	modelFormat   = 3
	modelDocument = "model.json"
	// MaxModelBytes bounds a model file.
	MaxModelBytes = 1 << 30
)

// Settings are stored as the text of an experiment, with every default spelt out.
func init() {
	codec.RegisterForm(setting.Key[pipeline.FrontSettings], readSettings[pipeline.FrontSettings])
	codec.RegisterForm(setting.Key[audio.RawFormat], readSettings[audio.RawFormat])
	codec.RegisterForm(storeCutting, restoreCutting)
}

func storeCutting(c source.Cutting) *string {
	if c.At == "" {
		return nil
	}
	return new(setting.Key(c))
}

func restoreCutting(text *string) (source.Cutting, error) {
	if text == nil {
		return source.Cutting{}, nil
	}
	return readSettings[source.Cutting](*text)
}

func readSettings[T any](text string) (T, error) {
	settings, err := setting.Read[T](text, setting.Source{Name: "the model's settings"})
	if err != nil {
		return *new(T), err
	}
	return *settings, nil
}

// isModel also holds for a model that is damaged.
func isModel(file []byte) bool {
	isZip := bytes.HasPrefix(file, []byte("PK\x03\x04"))
	return isZip && bytes.Contains(file, []byte(modelDocument)) || bytes.HasPrefix(file, []byte(format1Magic))
}

func readModelFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxModelBytes || !info.Mode().IsRegular() {
		return nil, nil // which is no model
	}
	return os.ReadFile(path)
}

// CheckModelPath refuses a path at which something other than a model lies.
func CheckModelPath(path string) error {
	file, err := readModelFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && !isModel(file) {
		return fmt.Errorf("%s is not a model file, and would be overwritten; choose another with --out", path)
	}
	return err
}

// SaveModel writes the model, whole or not at all, and reports whether it took the place of an earlier one.
func SaveModel(path string, m *pipeline.Model) (replaced bool, err error) {
	file, err := encodeArchive(modelDocument, modelFormat, m)
	if err != nil {
		return false, fmt.Errorf("the system cannot be stored; a classifier needs classifier.RegisterStored "+
			"for that: %w", err)
	}
	if len(file) > MaxModelBytes {
		return false, fmt.Errorf("the model would be past the limit of %d MB", MaxModelBytes>>20)
	}
	release, err := staging.Hold(path)
	if err != nil {
		return false, err
	}
	defer release()
	if err := CheckModelPath(path); err != nil {
		return false, err
	}
	replaced = staging.Exists(path)
	if err := staging.ReplacePrivate(path, file); err != nil {
		return false, fmt.Errorf("cannot write %s: %w", path, staging.Cause(err))
	}
	return replaced, nil
}

// OpenModel reads a model file of this release or an earlier one.
func OpenModel(path string) (*pipeline.Model, error) {
	file, err := readModelFile(path)
	if err != nil {
		return nil, err
	}
	if lfs.IsPointer(file) {
		return nil, fmt.Errorf("%s: %w", path, lfs.ErrPointer)
	}
	m, err := parseModel(file)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return m, nil
}

func parseModel(file []byte) (*pipeline.Model, error) {
	if !isModel(file) {
		return nil, fmt.Errorf(`is not a model file, which has at most %d MB; "earmark enroll" writes one`,
			MaxModelBytes>>20)
	}
	parse := parseArchive
	if bytes.HasPrefix(file, []byte(format1Magic)) {
		parse = parseFormat1
	}
	m, err := parse(file)
	if err == nil && !m.IsWhole() {
		return nil, errors.New("is damaged: its parts do not fit together")
	}
	return m, err
}

func parseArchive(file []byte) (*pipeline.Model, error) {
	m, err := decodeArchive[*pipeline.Model](file, modelDocument, modelFormat)
	switch {
	case err == nil || errors.As(err, &laterFormat{}):
		return m, err
	case errors.As(err, &codec.UnknownType{}) || errors.As(err, &setting.Problems{}):
		return nil, foreignModel(err)
	}
	return nil, fmt.Errorf("is damaged: %w", err)
}

func foreignModel(err error) error {
	return fmt.Errorf("cannot be read; was it made by a program with features or classifiers of its own? %w", err)
}
