package feature

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"codeberg.org/sbinet/npyio/npy"
)

// maxFileSize bounds one take's features, in bytes. An hour of 1,024 float32 every 20 ms is a third of it.
const maxFileSize = 1 << 31

// ReadFile reads a take's features from a NumPy .npy file (a vector, or frames by values)
// or from an HTK parameter file. The content, not the name, tells which it is.
func ReadFile(path string) (Matrix, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		return Matrix{}, fmt.Errorf("%s: larger than the %d GiB that one take's features may fill", path,
			maxFileSize>>30)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Matrix{}, err
	}
	m, err := decode(data)
	if err != nil {
		return Matrix{}, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func decode(data []byte) (Matrix, error) {
	parse := parseHTK
	switch {
	case bytes.HasPrefix(data, npy.Magic[:]):
		parse = parseNPY
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return Matrix{}, errors.New("an archive, as numpy.savez and torch.save write; save one array with numpy.save")
	}
	m, err := parse(data)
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
