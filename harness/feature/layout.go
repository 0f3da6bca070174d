package feature

import "earmark/harness/setting"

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
