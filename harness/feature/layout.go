package feature

import (
	"fmt"

	"earmark/harness/internal/base/slice"
	"earmark/harness/setting"
)

// Layout says which axis of a .npy file's matrix is time. The empty one is read as [FramesByValues].
type Layout string

// The layouts. librosa and torchaudio return the second.
const (
	FramesByValues Layout = "frames-by-values"
	ValuesByFrames Layout = "values-by-frames"
)

// Check makes sure that a dataset's files, if no layout is stated, can be taken for frames by values.
// Their numbers never choose the layout; they only decide whether the user has to. Matrices that
// all have one shape never settle it for certain, so the warning says how they were read.
func (l Layout) Check(paths []string) (warning string, err error) {
	const sampled = 16
	if l != "" {
		return "", nil
	}
	var first Matrix
	var times, values []axis
	for i, path := range slice.Sample(paths, sampled) {
		m, isMatrix := readNPYMatrix(path)
		if i == 0 {
			first = m
		}
		if !isMatrix || m.Frames != first.Frames && m.Width == first.Width {
			return "", nil // HTK files know their frames, and only time varies in length
		}
		if m.Width != first.Width {
			return "", setting.Errorf("features.layout", "%s has %d values a frame, but %s has %d; "+
				"if those are frames, set it to values-by-frames", path, m.Width, paths[0], first.Width)
		}
		if m.Frames > 1 && m.Width > 1 {
			down, across := axesOf(m)
			times, values = append(times, down), append(values, across)
		}
	}
	if first.Frames <= 1 {
		return "", nil
	}
	if first.Width == 1 || !looksRight(times, values) {
		return "", setting.Errorf("features.layout", "arrays of the shape (%d, %d), as in %s, "+
			"can be read in two ways; set it to values-by-frames, as librosa has it, or to frames-by-values",
			first.Frames, first.Width, paths[0])
	}
	return fmt.Sprintf("%s and the other files are read as %d frames of %d values; confirm that with "+
		"features.layout: frames-by-values, or set values-by-frames", paths[0], first.Frames, first.Width), nil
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
