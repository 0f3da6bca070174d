package feature

// Matrix holds a take's features: Width values for each of its frames. It is stored
// column by column, so that SIMD lanes run along time. With one frame, Data is
// simply the take's vector. A matrix without frames is a failure to acquire.
type Matrix struct {
	Frames int       `stored:"frames"`
	Width  int       `stored:"width"`
	Data   []float32 `stored:"columns"`
	// Variances holds that of each value's error, laid out like Data. It is nil where that is not known,
	// as after any step that mixes values.
	Variances []float32 `stored:"variances"`
	// Notes are what a feature keeps of the take for [Traits].Revise. A classifier never sees them.
	Notes []float32 `stored:"-"`
	// Widths are those of the sets that were joined, or nil.
	Widths []int `stored:"-"`
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(frames, width int) Matrix {
	return Matrix{Frames: frames, Width: width, Data: make([]float32, frames*width)}
}

// Vector returns a matrix of one frame that shares the values.
func Vector(values []float32) Matrix { return Matrix{Frames: 1, Width: len(values), Data: values} }

// Column returns one value's course over the frames. It shares the matrix's memory.
func (m Matrix) Column(i int) []float32 { return m.Data[i*m.Frames : (i+1)*m.Frames] }

// At returns value i of a frame.
func (m Matrix) At(frame, i int) float32 { return m.Data[i*m.Frames+frame] }
