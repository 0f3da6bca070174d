package quality

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/slice"
)

// Guard knows what kinds of sound a model's users make. A classifier only asks which user a sound is
// most like, and may rate a hum higher than any real take; the guard refuses such a sound first.
// The zero value admits everything.
type Guard struct {
	Spectra Region `stored:"spectra"`
	Traits  Region `stored:"traits"`
}

// Region holds all that lies within a Euclidean distance of one of its points.
type Region struct {
	Points [][]float32 `stored:"points"`
	Radius float32     `stored:"radius"`
}

// Example is a good take of a real person.
type Example struct {
	User, Session string
	Profile
}

// NewGuard learns from examples that have one rate.
func NewGuard(examples []Example) Guard {
	const (
		mostExamples = 1000
		// A radius is so many times the typical gap between takes, and at least so large.
		spectrumGaps, leastSpectrumRadius = 1.9, 2.5 // dB
		traitGaps, leastTraitRadius       = 2.2, 3
	)
	examples = slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return e.Rate == 0 })
	examples = slice.Sample(examples, mostExamples)
	if len(examples) < 2 {
		return Guard{}
	}
	return Guard{
		Spectra: newRegion(examples, Example.spectrum, spectrumGaps, leastSpectrumRadius),
		Traits:  newRegion(examples, Example.traits, traitGaps, leastTraitRadius),
	}
}

// Admits reports whether both the spectrum and the traits of a sound are like those of some example.
func (g *Guard) Admits(p Profile) bool {
	return g.Spectra.holds(p.spectrum()) && g.Traits.holds(p.traits())
}

func (p Profile) spectrum() []float32 { return shape(p.Bands, int(p.Rate)) }
func (p Profile) traits() []float32   { return p.Traits[:] }

func (r Region) holds(point []float32) bool {
	return len(r.Points) == 0 || nearest(point, r.Points) <= r.Radius
}

// newRegion measures how far each example lies from those of other sittings, as a new take will.
// The radius follows the typical gap. Where gaps vary widely, it grows a little to hold nearly all.
func newRegion(examples []Example, pointOf func(Example) []float32, gaps, leastRadius float32) Region {
	const (
		nearlyAll, margin, mostGrowth = 0.99, 1.2, 1.5
		nextSitting                   = 2 // times as far as within one, for a user who has had only one
	)
	takes, sittings, sittingOf := map[string]int{}, map[string]int{}, make([]int, len(examples))
	numbers := map[[2]string]int{}
	for i, e := range examples {
		sitting := [2]string{e.User, e.Session}
		if numbers[sitting] == 0 {
			numbers[sitting] = i + 1
			sittings[e.User]++
		}
		sittingOf[i] = numbers[sitting]
		takes[e.User]++
	}
	points := slice.Map(examples, pointOf)
	toAny := slices.Repeat([]float32{math.MaxFloat32}, len(points))
	toNext := slices.Clone(toAny)
	for i := range points {
		for j := range i {
			distance := f32.EuclideanDistance(points[i], points[j])
			toAny[i], toAny[j] = min(toAny[i], distance), min(toAny[j], distance)
			if sittingOf[i] == sittingOf[j] {
				if sittings[examples[i].User] > 1 {
					continue
				}
				distance *= nextSitting
			}
			toNext[i], toNext[j] = min(toNext[i], distance), min(toNext[j], distance)
		}
	}
	usual := max(gaps*slice.Median(toNext), leastRadius)
	region := Region{Radius: min(max(margin*quantile(toNext, nearlyAll), usual), mostGrowth*usual)}

	// An example that is like no other is a bad take, and must not open the guard to sounds like it.
	for i, point := range points {
		if toAny[i] <= region.Radius || takes[examples[i].User] < 3 {
			region.Points = append(region.Points, point)
		}
	}
	return region
}
