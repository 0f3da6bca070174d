// Package quality judges recordings before any classifier sees them.
//
// [Measure] notes the [Facts] of one take. [Learn] finds what is typical of the training takes, and its
// [Limits] say which takes lack the sound: those are failures to acquire. [Scale] and [Band] refuse
// sets of takes that cannot be compared. A [Guard] lets a stored model refuse sounds that are unlike
// all its users.
package quality

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
)

const (
	levelStep  = 3  // dB between the entries of Facts.Louder
	levelSteps = 24 // they reach from above the take's level to far below it
	stepsAbove = 4

	clickBlocks  = 2   // so many of the loudest blocks may be a click, and do not count for the level
	floorShare   = 0.1 // of the blocks lie at or below the floor
	soundRange   = 12  // dB under a take's level down to which a block holds its sound
	audibleRange = 18
)

// Facts describe one channel of a whole take. Levels are in dB against full scale, of blocks of 10 ms.
type Facts struct {
	Rate      int32
	Seconds   float32
	Span      float32 // seconds from the beginning of its sound to the end
	Peak      float32 // the largest absolute sample of the loudest block, or any that nears full scale
	Clipped   bool
	Level     float32 // of the loudest blocks, apart from a click
	Floor     float32 // of the quietest blocks, apart from digital silence
	Contrast  float32 // dB by which its sound stands out from its background; 0 for mere noise
	Bandwidth float32 // Hz above which the take is empty; half the rate if it fills the whole band

	Louder [levelSteps]float32 // seconds above each of a ladder of levels
	Bands  [bandCount]float32  // the spectrum of its sound: dB per Hz, in mel bands

	HasPauses bool
	Pauses    [bandCount]float32 // the spectrum of its quietest frames, if they are pauses
}

// Measure reads each sample once, and takes the spectrum of a few short frames.
func Measure(s audio.Signal) Facts {
	facts := Facts{Rate: int32(s.Rate), Seconds: float32(s.Duration().Seconds()), Level: silence, Floor: silence}
	if len(s.Samples) == 0 {
		return facts
	}
	e := newEnvelope(s)
	facts.Level, facts.Floor, facts.Peak = e.level, e.floor, e.peak()
	facts.Clipped = isClipped(s.Samples, facts.Peak)
	if facts.Silent() {
		return facts
	}
	facts.Contrast, facts.Span = e.contrast(), e.span()
	for _, level := range e.levels {
		step := int(math.Ceil(float64(e.level-level)/levelStep)) + stepsAbove
		if step < levelSteps {
			facts.Louder[max(step, 0)] += facts.Seconds / float32(len(e.levels))
		}
	}
	f32.CumulativeSum(facts.Louder[:], facts.Louder[:])
	sound := e.spectrum(e.sounding(), fewFrames)
	facts.Bands, facts.Bandwidth = sound.bands(), e.bandwidth(sound)
	if pauses := e.pauses(); len(pauses) > 0 {
		facts.HasPauses, facts.Pauses = true, e.spectrum(pauses, fewFrames).bands()
		facts.discountRumble()
	}
	return facts
}

// discountRumble takes back the contrast if the loud and the quiet frames differ only below the bands.
func (f *Facts) discountRumble() {
	const leastRise = 4 // dB, in the mean band
	pauses := f.PauseSpectrum()
	if f32.Mean(f.Bands[:len(pauses)])-f32.Mean(pauses) < leastRise {
		f.Contrast = 0
	}
}

// PauseSpectrum returns the bands of Pauses that the rate reaches.
func (f *Facts) PauseSpectrum() []float32 { return f.Pauses[:bandsAt(int(f.Rate))] }

// Silent reports whether the take has no samples, or only one value.
func (f *Facts) Silent() bool { return f.Level <= silence }

// secondsAbove returns how long the take is at least as loud as a level, to the nearest step.
func (f *Facts) secondsAbove(level float32) float32 {
	step := int(math.Round(float64(f.Level-level)/levelStep)) + stepsAbove
	if step < 0 {
		return 0
	}
	return f.Louder[min(step, levelSteps-1)]
}

// sounding returns how long the take's own sound lasts, in seconds.
func (f *Facts) sounding() float32 { return f.secondsAbove(f.Level - soundRange) }

// audible also counts the sound's fainter parts, as where a sweep passes through a notch.
func (f *Facts) audible() float32 { return f.secondsAbove(f.Level - audibleRange) }

// isClipped looks for a flat top at full scale, or for many samples there. One alone is a normalised peak.
func isClipped(samples []float32, peak float32) bool {
	const fullScale, flatTop, many = 0.99, 3, 10
	if peak < fullScale {
		return false
	}
	run, all := 0, 0
	for _, sample := range samples {
		if max(sample, -sample) < peak*(1-1.0/(1<<14)) {
			run = 0
			continue
		}
		run++
		all++
		if run == flatTop || all == many {
			return true
		}
	}
	return false
}

// quantile returns the value that has this share of the values below it. It leaves their order as it is.
func quantile(values []float32, share float64) float32 {
	return ranked(slices.Clone(values), min(int(share*float64(len(values))), len(values)-1))
}

// ranked returns what values[rank] would be after sorting. It reorders the values (Hoare's Find).
func ranked(values []float32, rank int) float32 {
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[low+rand.IntN(high-low+1)], low, high // no order of the values is slow
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < rank {
			low = i
		}
		if rank < i {
			high = j
		}
	}
	return values[rank]
}
