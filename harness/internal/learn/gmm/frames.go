package gmm

import (
	"earmark/harness/feature"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/kernel"
)

// Frames holds training frames in tiles, by column for scoring and by row for accumulating.
type Frames struct {
	width, stride int
	places        []int32   // each frame's index among all frames of the takes
	columns       []float32 // for each tile and dimension, a value of each frame
	rows          []float32 // stride values for each frame: its own, a 1, and padding
}

// newFrames leaves the rows of its frames for the caller to fill.
func newFrames(width int, places []int32) *Frames {
	f := &Frames{width: width, stride: kernel.Stride(width + 1), places: places}
	padded := f.tiles() * kernel.Tile
	values := memory.Samples(padded * (width + f.stride))
	f.columns, f.rows = values[:padded*width], values[padded*width:]
	clear(f.rows[len(places)*f.stride:])
	return f
}

// Recycle lets later frames reuse the memory. Nothing may refer to these any more.
func (f *Frames) Recycle() { memory.Recycle(f.columns) }

// NewFrames joins the frames of the takes. Columns beyond the width are ignored.
func NewFrames(takes []feature.Matrix, width int) *Frames {
	n := 0
	for _, take := range takes {
		n += take.Frames
	}
	f := newFrames(width, countTo(nil, n))
	clear(f.rows)
	at := 0
	for _, take := range takes {
		kernel.Transpose(f.rows[at*f.stride:], f.stride, take.Data, take.Frames, width, take.Frames)
		for end := at + take.Frames; at < end; at++ {
			f.row(at)[width] = 1
		}
	}
	for tile := range f.tiles() {
		f.transpose(tile)
	}
	return f
}

// pick copies the frames that have those places.
func (f *Frames) pick(places []int32) *Frames {
	var last int32
	for _, place := range f.places {
		last = max(last, place)
	}
	positions := make([]int32, last+1)
	for at, place := range f.places {
		positions[place] = int32(at)
	}
	picked := newFrames(f.width, places)
	for tile := range picked.tiles() {
		for t, place := range placesIn(places, tile) {
			copy(picked.row(tile*kernel.Tile+t), f.row(int(positions[place])))
		}
		picked.transpose(tile)
	}
	return picked
}

// Len returns the number of frames.
func (f *Frames) Len() int { return len(f.places) }

func (f *Frames) tiles() int { return (f.Len() + kernel.Tile - 1) / kernel.Tile }

func (f *Frames) row(at int) []float32 { return f.rows[at*f.stride:][:f.stride] }

func (f *Frames) tile(i int) []float32 { return f.columns[i*kernel.Tile*f.width:] }

func (f *Frames) rowsOf(tile int) []float32 { return f.rows[tile*kernel.Tile*f.stride:] }

func (f *Frames) transpose(tile int) {
	kernel.Transpose(f.tile(tile), kernel.Tile, f.rowsOf(tile), f.stride, kernel.Tile, f.width)
}

// placesIn returns the places of a tile's frames.
func placesIn(places []int32, tile int) []int32 {
	return places[tile*kernel.Tile : min((tile+1)*kernel.Tile, len(places))]
}
