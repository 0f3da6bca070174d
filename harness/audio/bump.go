package audio

import (
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
)

// Lengths count blocks of [onsetBlock].
const (
	bumpSearch     = 4 * time.Second // after a bump, the take's own sound begins within this time
	sustainedSpan  = 10              // a sound is sustained where it holds its power for so long
	sustainedRange = 30              // within this factor, which a knock dies away by sooner
	pauseSpan      = 3               // the shortest pause after a bump
	sustainedShare = 0.4             // of the energy of a probe or of speech; typing has far less
	bumpShortness  = 3               // the take's own sound lasts this many times as long as the bumps
)

// pauseAfterBump returns where a pause begins, if the signal opens with a bump before a sustained sound,
// such as a click before a probe. It returns 0 if the signal opens with its own sound: if that is
// sustained itself, or if what follows it is impulsive too, as typing is.
func pauseAfterBump(s Signal) int {
	b := newBlocks(s.Samples[:min(len(s.Samples), Samples(bumpSearch, s.Rate))], s.Rate)
	if b.count() < pauseSpan+sustainedSpan || isSteady(b.powers(sustainedSpan), onsetContrast) {
		return 0
	}
	powers := b.powers(b.count())
	held := sustained(powers)
	audible := slices.Max(held) / onsetContrast
	sound := slices.IndexFunc(held, func(power float64) bool { return power >= audible })
	pause := findPause(powers[:sound], audible)
	if pause == 0 ||
		floats.Sum(held[sound:]) < sustainedShare*floats.Sum(powers[sound:]) ||
		countAbove(held, audible) < bumpShortness*countAbove(powers[:sound], audible) {
		return 0
	}
	return pause * b.size
}

func (b blocks) powers(count int) []float64 {
	powers := make([]float64, count)
	for i := range powers {
		powers[i] = b.power(i)
	}
	return powers
}

func isSteady(powers []float64, factor float64) bool {
	return floats.Max(powers) <= factor*floats.Min(powers)
}

// sustained returns, for each block, the highest power that is held for a whole span around it.
// It is 0 where the sound is nowhere steady for so long.
func sustained(powers []float64) []float64 {
	held := make([]float64, len(powers))
	for first := range len(powers) - sustainedSpan + 1 {
		span := powers[first : first+sustainedSpan]
		if !isSteady(span, sustainedRange) {
			continue
		}
		least := floats.Min(span)
		for i := first; i < first+sustainedSpan; i++ {
			held[i] = max(held[i], least)
		}
	}
	return held
}

// findPause returns where the quietest stretch of the blocks begins, if it lies well below both what
// came before it and the audible power. Otherwise it returns 0.
func findPause(powers []float64, audible float64) int {
	pause, quietest := 0, audible
	for first := 1; first+pauseSpan <= len(powers); first++ {
		power := floats.Max(powers[first : first+pauseSpan])
		if power < quietest {
			pause, quietest = first, power
		}
	}
	if pause == 0 || floats.Max(powers[:pause]) < onsetContrast*quietest {
		return 0
	}
	return pause
}

func countAbove(powers []float64, least float64) int {
	return floats.Count(func(power float64) bool { return power >= least }, powers)
}
