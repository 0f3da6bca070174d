package study

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// tilted is a spectrum of two bands, in which the first lies so many decibels above their mean level.
func tilted(user string, tilt, level float64) Spectrum {
	return Spectrum{User: user, Density: []float64{math.Pow(10, (level+tilt)/10), math.Pow(10, (level-tilt)/10)}}
}

// By hand: with the level removed, the first band holds 1 and 3 dB for one user and 7 and 9 for
// the other. The means 2 and 8 have a variance of 18, and each user's own is 2.
func TestSeparation(t *testing.T) {
	silent := Spectrum{User: "c", Density: []float64{0, 0}}
	sounds := Sounds{Hz: []float64{0, 1}, Spectra: []Spectrum{
		tilted("a", 1, -40), tilted("b", 7, -10), tilted("a", 3, -60), tilted("b", 9, 0), silent,
	}}
	if _, got := sounds.Separation(2); !floats.EqualApprox(got, []float64{9, 9}, 1e-9) {
		t.Errorf("got %v, want 9 in both bands", got)
	}
	sounds.Spectra = sounds.Spectra[:2]
	if _, got := sounds.Separation(2); !math.IsNaN(got[0]) {
		t.Errorf("got %v from one session each", got)
	}
}

// Above 8 kHz there is only rounding, at about -140 dB, or a recorder's hiss. It differs between the users.
func TestEmptyBandsAreLeftOut(t *testing.T) {
	for _, floor := range []float64{4e-15, 4e-12} {
		sounds := Sounds{Hz: []float64{0, 4000, 8000, 12000, 16000, 20000}}
		for i, user := range []string{"a", "a", "b", "b"} {
			noise := floor * float64(1+i/2*2)
			density := []float64{1e-7, 1e-7 * float64(i+1), 1e-8, noise, noise, noise}
			sounds.Spectra = append(sounds.Spectra, Spectrum{User: user, Density: density})
		}
		if centres, _ := sounds.Separation(96); !floats.Equal(centres, sounds.Hz[:3]) {
			t.Errorf("over a floor of %g, the bands lie at %v", floor, centres)
		}
	}
}

// The sound loses 1 dB a bin from 50 dB above the floor, so it adds less than 1.5 dB from bin 54 on.
func TestASoundThatFadesEndsAtItsFloor(t *testing.T) {
	density := make([]float64, 100)
	for bin := range density {
		density[bin] = 1 + math.Pow(10, float64(50-bin)/10)
	}
	if edge := upperEdge(density); edge != 54 {
		t.Errorf("it ends at %d", edge)
	}
	if edge := upperEdge(density[:40]); edge != 40 {
		t.Errorf("without a floor it ends at %d", edge)
	}
}
