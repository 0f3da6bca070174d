package feature

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"earmark/harness/internal/kernel"
	"earmark/harness/setting"
)

// scale maps Hz to a pitch, and back. Only ratios of its distances matter.
type scale struct{ pitch, hz func(float64) float64 }

var scales = map[string]scale{
	"linear": {identity, identity},
	"mel":    logarithmicAbove(700),
	"erb":    logarithmicAbove(1000 / 4.37),
	"slaney": {
		func(hz float64) float64 { return 3*min(hz, 1000)/200 + 27*math.Log(max(hz, 1000)/1000)/math.Log(6.4) },
		func(mel float64) float64 { return 200 * min(mel, 15) / 3 * math.Pow(6.4, (max(mel, 15)-15)/27) },
	},
}

func identity(x float64) float64 { return x }

func logarithmicAbove(corner float64) scale {
	return scale{
		func(hz float64) float64 { return math.Log1p(hz / corner) },
		func(pitch float64) float64 { return corner * math.Expm1(pitch) },
	}
}

// bank is a row of triangles. Filter j rises from edge j to edge j+1, and falls to edge j+2.
type bank struct {
	rate     float64   // as the filters see it
	edges    []float64 // in Hz
	centres  []float64 // all edges but the two outer ones
	gains    []float64
	straight func(hz float64) float64 // along which the sides are straight

	gammatone *gammatone // in place of each triangle, unless it is nil
}

func (f *FrontEnd) bank(rate int) (bank, error) {
	nyquist := float64(rate) / 2
	if f.High > nyquist {
		return bank{}, setting.Errorf("high",
			"%g Hz is above the %g Hz that audio at %d Hz holds; lower it, or set it to 0", f.High, nyquist, rate)
	}
	if f.Low >= nyquist {
		return bank{}, setting.Errorf("low", "%g Hz is not below the %g Hz that audio at %d Hz holds; lower it", f.Low,
			nyquist, rate)
	}
	s := scales[f.Scale]
	b := bank{rate: float64(rate), straight: s.pitch, gains: slices.Repeat([]float64{1}, f.Filters)}
	if f.Slopes == "hz" {
		b.straight = identity
	}
	if f.Slopes == "gammatone" {
		b.gammatone = &gammatone{magnitude: f.Spectrum == "magnitude", unitArea: f.FilterGain == "area"}
	}
	if f.HTKCompatible {
		b.rate = htkTicks / float64(max(htkTicks/rate, 1))
	}
	low, high := s.pitch(f.Low), s.pitch(cmp.Or(f.High, b.rate/2))
	for i := range f.Filters + 2 {
		b.edges = append(b.edges, s.hz(low+(high-low)*float64(i)/float64(f.Filters+1)))
	}
	b.centres = b.edges[1 : f.Filters+1]
	if f.FilterGain == "area" {
		for j := range b.gains {
			b.gains[j] = 2 / (b.edges[j+2] - b.edges[j])
		}
	}
	return b, nil
}

// bins returns the range of bins that lie from one edge to the next.
func (b bank) bins(edge, fft int) (first, end int) {
	at := func(hz float64) int { return min(int(math.Ceil(hz*float64(fft)/b.rate)), fft/2+1) }
	return at(b.edges[edge]), at(b.edges[edge+1])
}

// rise climbs from 0 at one edge to 1 at the next.
func (b bank) rise(edge, bin, fft int) float64 {
	from, to := b.straight(b.edges[edge]), b.straight(b.edges[edge+1])
	return min(max((b.straight(float64(bin)*b.rate/float64(fft))-from)/(to-from), 0), 1)
}

// emptyFilters counts the filters that cover no bin.
func (b bank) emptyFilters(fft int) (count int) {
	const margin = 1e-6 // a bin on a triangle's foot has no weight, however it rounds
	perHz := float64(fft) / b.rate
	for j := range b.gains {
		low, high := b.edges[j], b.edges[j+2]
		if centre := b.centres[j]; b.gammatone != nil {
			low, high = centre-gammatoneWidth(centre), centre+gammatoneWidth(centre)
		}
		if math.Floor(low*perHz+margin)+1 > high*perHz-margin {
			count++
		}
	}
	return count
}

func emptyFiltersError(b bank, fft, rate int) error {
	remedy := "lower filters, or widen the range from low to high"
	for larger := 2 * fft; larger <= maxFFT; larger *= 2 {
		if b.emptyFilters(larger) == 0 {
			remedy = fmt.Sprintf("set fft: %d or lower filters", larger)
			break
		}
	}
	return setting.Errorf("filters", "%d of the %d filters would cover no bin of an FFT of %d at %d Hz; %s",
		b.emptyFilters(fft), len(b.gains), fft, rate, remedy)
}

// filters returns the weights for an FFT that leaves no filter empty.
func (b bank) filters(fft int) []kernel.Filter {
	filters := make([]kernel.Filter, len(b.gains))
	for j, gain := range b.gains {
		if b.gammatone != nil {
			filters[j] = b.gammatone.filter(b.centres[j], b.rate, fft)
			continue
		}
		first, peak := b.bins(j, fft)
		_, end := b.bins(j+1, fft)
		weights := make([]float32, end-first)
		for bin := first; bin < peak; bin++ {
			weights[bin-first] = float32(gain * b.rise(j, bin, fft))
		}
		for bin := peak; bin < end; bin++ {
			weights[bin-first] = float32(gain * (1 - b.rise(j+1, bin, fft)))
		}
		filters[j] = kernel.Filter{First: first, Weights: weights}
	}
	return filters
}
