package feature

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"codeberg.org/sbinet/npyio/npy"

	"earmark/harness/internal/base/lfs"
	"earmark/harness/setting"
)

// maxFileSize bounds one take's features, in bytes. An hour of 1,024 float32 every 20 ms is a third of it.
const maxFileSize = 1 << 31

// ReadFile reads a take's features from a NumPy .npy file (a vector, or frames by values)
// or from an HTK parameter file. The content, not the name, tells which it is.
func ReadFile(path string) (Matrix, error) { return FramesByValues.ReadFile(path) }

// ReadFile is the function [ReadFile] for matrices of this layout.
func (l Layout) ReadFile(path string) (Matrix, error) {
	data, err := readBytes(path)
	if err != nil {
		return Matrix{}, err
	}
	m, err := decode(data, l)
	if err != nil {
		return Matrix{}, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func readBytes(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s: larger than the %d GiB that one take's features may fill", path, maxFileSize>>30)
	}
	return os.ReadFile(path)
}

func isNPY(data []byte) bool { return bytes.HasPrefix(data, npy.Magic[:]) }

func decode(data []byte, layout Layout) (m Matrix, err error) {
	switch {
	case isNPY(data):
		m, err = parseNPY(data, layout)
	case lfs.IsPointer(data):
		err = lfs.ErrPointer
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		err = errors.New("an archive, as numpy.savez and torch.save write; save one array with numpy.save")
	default:
		m, err = parseHTK(data)
	}
	if err != nil {
		return Matrix{}, err
	}
	if i := slices.IndexFunc(m.Data, notFinite); i >= 0 {
		return Matrix{}, fmt.Errorf("value %d of frame %d is %v; features must be finite as float32",
			i/m.Frames+1, i%m.Frames+1, m.Data[i])
	}
	return m, nil
}

func notFinite(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }

// fromRows returns the matrix whose values are listed frame by frame.
func fromRows(frames, width int, values []float32) Matrix {
	m := NewMatrix(frames, width)
	for frame := range frames {
		for i, x := range values[frame*width:][:width] {
			m.Data[i*frames+frame] = x
		}
	}
	return m
}

// Layout says which axis of a .npy file's matrix is time. The empty one is read as [FramesByValues].
type Layout string

// The layouts. librosa and torchaudio return the second.
const (
	FramesByValues Layout = "frames-by-values"
	ValuesByFrames Layout = "values-by-frames"
)

// Check asks for a layout, unless one is stated or the files' shapes settle it: only time varies in length.
func (l Layout) Check(paths []string) error {
	if l != "" {
		return nil
	}
	first, isMatrix := readNPYMatrix(paths[0])
	if !isMatrix || first.Frames <= 1 {
		return nil // HTK files know their frames, and a vector has one
	}
	for _, path := range paths[1:] {
		m, isMatrix := readNPYMatrix(path)
		if isMatrix && m.Width != first.Width {
			return setting.Errorf("features.layout", "%s has %d values a frame, but %s has %d; "+
				"if those are frames, set it to values-by-frames", path, m.Width, paths[0], first.Width)
		}
		if !isMatrix || m.Frames != first.Frames {
			return nil
		}
	}
	return setting.Errorf("features.layout", "arrays of the shape (%d, %d), as in %s, "+
		"can be read in two ways; set it to values-by-frames, as librosa has it, or to frames-by-values",
		first.Frames, first.Width, paths[0])
}

// readNPYMatrix passes over a damaged file, which is reported when it is read for its features.
func readNPYMatrix(path string) (m Matrix, ok bool) {
	data, err := readBytes(path)
	if err != nil || !isNPY(data) {
		return m, false
	}
	m, err = decode(data, FramesByValues)
	return m, err == nil
}
