package model

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"

	"github.com/zeebo/xxh3"

	"earmark/harness/feature"
	"earmark/harness/internal/stage"
)

// A model file is the magic line, the format and an XXH3 of the rest, both as big-endian
// 64-bit numbers, and a Model in encoding/gob.
const (
	magic       = "earmark model\n"
	headerBytes = len(magic) + 16

	// Format is the version of the model file.
	Format = 1
	// MaxBytes bounds a model file.
	MaxBytes = 1 << 30

	maxWidth = 1 << 24
)

// CheckPath refuses a path at which something other than a model lies.
func CheckPath(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if start, _ := io.ReadAll(io.LimitReader(file, int64(len(magic)))); string(start) != magic {
		return fmt.Errorf("%s is not a model file, and would be overwritten; choose another with --out", path)
	}
	return nil
}

// Save writes the model, whole or not at all, in place of any earlier one.
func (m *Model) Save(path string) error {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(m); err != nil {
		return fmt.Errorf("the system cannot be stored; a classifier needs classifier.RegisterStored for that: %w", err)
	}
	if content.Len() > MaxBytes-headerBytes {
		return fmt.Errorf("the model would be past the limit of %d MB", MaxBytes>>20)
	}
	if err := CheckPath(path); err != nil {
		return err
	}
	if err := stage.Replace(path, header(content.Bytes()), content.Bytes()); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, stage.Cause(err))
	}
	return nil
}

func header(content []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64([]byte(magic), Format), xxh3.Hash(content))
}

// Open reads a model file of this release or an earlier one.
func Open(path string) (*Model, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxBytes || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a model file, which is an ordinary file of at most %d MB", path, MaxBytes>>20)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return m, nil
}

func parse(file []byte) (*Model, error) {
	if len(file) < headerBytes || !bytes.HasPrefix(file, []byte(magic)) {
		return nil, errors.New(`is not a model file; "earmark enroll" writes one`)
	}
	if format := binary.BigEndian.Uint64(file[len(magic):]); format > Format {
		return nil, fmt.Errorf("has format %d, from a later earmark; this one reads up to format %d", format, Format)
	}
	content, m := file[headerBytes:], &Model{}
	if !bytes.HasPrefix(file, header(content)) {
		return nil, errors.New("is damaged: its checksum does not match")
	}
	if err := gob.NewDecoder(bytes.NewReader(content)).Decode(m); err != nil {
		return nil, fmt.Errorf("cannot be read; was it made by a program with classifiers of its own? %w", err)
	}
	if !m.fitsTogether() {
		return nil, errors.New("is damaged: its parts do not fit together")
	}
	return m, nil
}

// fitsTogether scores a made-up take, which reaches the inside of any classifier's models.
func (m *Model) fitsTogether() (fits bool) {
	defer func() { fits = recover() == nil && fits }()
	return len(m.Users) > 0 && len(m.Parts) > 0 && len(m.Fusion.Weights) == len(m.Parts) && !math.IsNaN(m.Claim+m.Identify) &&
		!slices.ContainsFunc(m.Parts, func(p Part) bool {
			return !slices.Contains([]Input{Audio, Files, Table}, p.Input) || p.Width < 1 || p.Width > maxWidth ||
				p.Input == Table && len(p.Columns) != p.Width ||
				len(p.Recogniser.Score(feature.NewMatrix(1, p.Width), everyone)) != len(m.Users)
		})
}

func everyone(int) bool { return true }
