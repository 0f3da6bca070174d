package feature

import (
	"fmt"

	"earmark/harness/internal/slice"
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
	var down, across float64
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
		rows, columns := roughness(m)
		down, across = down+rows, across+columns
	}
	if first.Frames <= 1 {
		return "", nil
	}
	// Neighbouring frames are more alike than a frame's neighbouring values, and there are usually many more of them.
	allowed := 0.5
	if first.Frames >= 2*first.Width {
		allowed = 2
	}
	if first.Width == 1 || down > allowed*across {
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

// roughness is the mean squared step from row to row, and from column to column.
func roughness(m Matrix) (down, across float64) {
	square := func(x float32) float64 { return float64(x) * float64(x) }
	for j := range m.Width {
		for frame := range m.Frames {
			if frame > 0 {
				down += square(m.At(frame, j) - m.At(frame-1, j))
			}
			if j > 0 {
				across += square(m.At(frame, j) - m.At(frame, j-1))
			}
		}
	}
	return down / float64(max(1, (m.Frames-1)*m.Width)), across / float64(max(1, m.Frames*(m.Width-1)))
}
