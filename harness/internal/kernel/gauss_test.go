package kernel_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"earmark/harness/internal/kernel"
	"earmark/harness/internal/kernel/kerneltest"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// gaussCase is a random mixture of equal weights and a tile of frames near its means.
type gaussCase struct {
	packed           kernel.Gaussians
	means, variances [][]float32
	tile             []float32
	rows             []float32
	list             []int32
}

func newGaussCase(width, count int, deviation float64) gaussCase {
	random := rand.New(rand.NewPCG(uint64(width), uint64(count)))
	stride := kernel.Stride(width)
	c := gaussCase{
		packed: kernel.Gaussians{Width: width},
		tile:   make([]float32, width*kernel.Tile),
		rows:   make([]float32, kernel.Tile*stride),
	}
	for g := range count {
		means, variances := make([]float32, width), make([]float32, width)
		for i := range means {
			means[i] = float32(3 + deviation*random.NormFloat64()/2)
			variances[i] = float32(deviation * deviation * (0.5 + random.Float64()))
		}
		c.packed.Append(1/float64(count), means, variances)
		c.means, c.variances, c.list = append(c.means, means), append(c.variances, variances), append(c.list, int32(g))
	}
	for i := range c.packed.Width {
		for t := range kernel.Tile {
			c.tile[i*kernel.Tile+t] = float32(3 + deviation*random.NormFloat64())
			c.rows[t*stride+i] = c.tile[i*kernel.Tile+t]
		}
	}
	return c
}

func (c gaussCase) logDensities(frame int, list []int32) []float64 {
	logs := make([]float64, len(list))
	for row, g := range list {
		logs[row] = -math.Log(float64(len(c.means)))
		for i := range c.packed.Width {
			normal := distuv.Normal{Mu: float64(c.means[g][i]), Sigma: math.Sqrt(float64(c.variances[g][i]))}
			logs[row] += normal.LogProb(float64(c.tile[i*kernel.Tile+frame]))
		}
	}
	return logs
}

func (c gaussCase) checkScore(t *testing.T, frames int, list []int32, tolerance float64) {
	t.Helper()
	var got, total kernel.Lanes
	shares := make([]kernel.Lanes, len(list)+1)
	c.packed.Score(&got, &total, shares, c.tile, frames, list)
	if shares[len(list)] != (kernel.Lanes{}) {
		t.Fatal("wrote past the shares")
	}
	for frame := range frames {
		logs := c.logDensities(frame, list)
		want := floats.LogSumExp(logs)
		if !(math.Abs(float64(got[frame])-want) < tolerance) {
			t.Fatalf("width %d, list %v, frame %d of %d: got %v, want %v",
				c.packed.Width, list, frame, frames, got[frame], want)
		}
		for row := range list {
			if p := shares[row][frame] / total[frame]; !(math.Abs(float64(p)-math.Exp(logs[row]-want)) < tolerance) {
				t.Fatalf("posterior %d of frame %d: got %v, want %v", row, frame, p, math.Exp(logs[row]-want))
			}
		}
	}
}

func TestGaussianScoresMatchFloat64(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		for _, width := range []int{1, 2, 13, 39, 100} {
			c := newGaussCase(width, 11, 1)
			for _, frames := range []int{1, 8, 9, 16, 17, 24, 25, 32} {
				for _, list := range [][]int32{{10}, {7, 0, 3}, {9, 2, 4, 5}, c.list} {
					c.checkScore(t, frames, list, 2e-4)
				}
			}
		}
	})
}

// The form multiplied out in float32 is wrong by about 0.3 here.
func TestSmallVariancesKeepTheirPrecision(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		c := newGaussCase(39, 8, 0.01)
		c.checkScore(t, kernel.Tile, c.list, 1e-3)
	})
}

func TestFarFramesScoreFinitely(t *testing.T) {
	kerneltest.EachPath(t, func(t *testing.T) {
		c := newGaussCase(3, 5, 0.01)
		copy(c.tile, []float32{1e6, -1e20, math.MaxFloat32})
		var got, total kernel.Lanes
		c.packed.Score(&got, &total, make([]kernel.Lanes, 5), c.tile, 3, c.list)
		for _, score := range got[:3] {
			if !(score < -1e15 && score >= kernel.LeastLogLikelihood) {
				t.Errorf("got %v", score)
			}
		}
	})
}

func (c gaussCase) moments() kernel.Moments {
	stride := kernel.Stride(c.packed.Width)
	size := len(c.means) * stride
	m := kernel.Moments{Columns: c.packed.Width, Centres: make([]float32, size), Sums: make([]float32, 2*size)}
	for g, means := range c.means {
		copy(m.Centres[g*stride:], means)
	}
	return m
}

func TestMomentsMatchFloat64(t *testing.T) {
	const least, calls = 0.3, 2
	random := rand.New(rand.NewPCG(1, 2))
	list, shares := []int32{4, 0, 2}, make([]kernel.Lanes, 3) // the last has no frames
	var scale kernel.Lanes
	for frame := range scale {
		scale[frame], shares[0][frame], shares[1][frame] = 0.5+random.Float32(), random.Float32(), 1
	}
	kerneltest.EachPath(t, func(t *testing.T) {
		for _, width := range []int{1, 8, 9, 17, 32, 33, 40, 41, 48, 49, 81, 130} {
			c, stride := newGaussCase(width, 5, 1), kernel.Stride(width)
			m, masks := c.moments(), []uint32{1, 1, 1}
			for range calls {
				m.Accumulate(masks, c.rows, shares, &scale, least, list)
			}
			want := make([]float64, len(m.Sums))
			for row, g := range list {
				for frame := range kernel.Tile {
					p := shares[row][frame] * scale[frame]
					if counted := masks[row]>>frame&1 == 1; counted != (p > least) {
						t.Fatalf("width %d: bit %d of mask %d is wrong", width, frame, row)
					}
					for i := 0; i < width && p > least; i++ {
						d := float64(c.tile[i*kernel.Tile+frame]) - float64(c.means[g][i])
						want[2*int(g)*stride+i] += calls * float64(p) * d
						want[(2*int(g)+1)*stride+i] += calls * float64(p) * d * d
					}
				}
			}
			for i, got := range m.Sums {
				if !(math.Abs(float64(got)-want[i]) < 1e-4) {
					t.Fatalf("width %d, sum %d: got %v, want %v", width, i, got, want[i])
				}
			}
		}
	})
}

func BenchmarkGaussians(b *testing.B) {
	const count = 256
	c, shares := newGaussCase(39, count, 1), make([]kernel.Lanes, count)
	var logLikelihood, total kernel.Lanes
	run := func(b *testing.B, name string, frames int, body func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				body()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*frames*count), "ns/frame/Gaussian")
		})
	}
	kerneltest.EachPath(b, func(b *testing.B) {
		for _, frames := range []int{8, 16, kernel.Tile} {
			run(b, fmt.Sprint("score", frames), frames, func() {
				c.packed.Score(&logLikelihood, &total, shares, c.tile, frames, c.list)
			})
		}
		for t := range total {
			total[t] = 1 / total[t]
		}
		m, masks := c.moments(), make([]uint32, count)
		run(b, "accumulate", kernel.Tile, func() { m.Accumulate(masks, c.rows, shares, &total, 0, c.list) })
	})
}
