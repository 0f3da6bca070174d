package classifier

import (
	"slices"
	"sync"

	"earmark/harness/feature"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/kernel"
)

// neighbours is a model that keeps its training takes.
type neighbours struct {
	Space    Transform        `stored:"space"` // of this user alone, already applied to Takes; may be nil
	Takes    []feature.Matrix `stored:"takes"`
	K        int              `stored:"k"`
	Distance distance         `stored:"distance"`
	Extends  bool             `stored:"extends"` // to all frames of the longer take; not so in format 1

	tiling sync.Once
	tiles  *kernel.Tiles // of the takes, where that is faster
}

func (m *neighbours) Score(test feature.Matrix) float64 {
	if m.Space != nil {
		test = m.Space.Apply(test)
	}
	m.tiling.Do(m.tile)
	nearest := make([]float64, 0, 8) // ascending
	if m.tiles != nil && test.Frames == 1 {
		nearest = m.nearestInTiles(nearest, test.Data)
	} else {
		nearest = m.nearestTakes(nearest, &test)
	}
	var sum float64
	for _, d := range nearest {
		sum += d
	}
	return bounded(-sum / float64(m.K))
}

// tilesPay reports whether so many vectors are faster compared with a test all at once than one by one.
func tilesPay(vectors, width int) bool {
	const fewest, widest = 8, 128
	return kernel.HasAssembly() && vectors >= fewest && width <= widest
}

func (m *neighbours) tile() {
	hasKernel := m.Distance == manhattan || m.Distance == euclidean
	hasFrames := func(take feature.Matrix) bool { return take.Frames > 1 }
	if hasKernel && tilesPay(len(m.Takes), m.Takes[0].Width) && !slices.ContainsFunc(m.Takes, hasFrames) {
		m.tiles = new(kernel.NewTiles(slice.Map(m.Takes, func(take feature.Matrix) []float32 { return take.Data })))
	}
}

func (m *neighbours) nearestInTiles(nearest []float64, test []float32) []float64 {
	distances := memory.Borrow(m.tiles.Len())
	defer distances.Return()
	if m.Distance == manhattan {
		m.tiles.Manhattan(distances.Values, test)
	} else {
		m.tiles.Euclidean(distances.Values, test)
	}
	for _, d := range distances.Values[:len(m.Takes)] {
		nearest = keepLeast(nearest, m.K, float64(d))
	}
	return nearest
}

func (m *neighbours) nearestTakes(nearest []float64, test *feature.Matrix) []float64 {
	for i := range m.Takes {
		d := m.Distance.between(test, &m.Takes[i])
		if m.Extends && test.Frames != m.Takes[i].Frames {
			d = m.Distance.extend(d, test, &m.Takes[i])
		}
		nearest = keepLeast(nearest, m.K, d)
	}
	return nearest
}

// keepLeast adds a value to an ascending list of the k least.
func keepLeast(least []float64, k int, value float64) []float64 {
	if len(least) == k {
		if value >= least[k-1] {
			return least
		}
		least = least[:k-1]
	}
	least = append(least, value)
	for at := len(least) - 1; at > 0 && value < least[at-1]; at-- {
		least[at], least[at-1] = least[at-1], value
	}
	return least
}
