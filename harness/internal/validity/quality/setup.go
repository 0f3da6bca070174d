package quality

import (
	"cmp"
	"fmt"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
)

const (
	beyondScale = 16          // a peak that no recording in the usual scale reaches
	scaleGap    = 300         // peaks that differ by this factor are in different scales
	oneStep     = 1.0 / 32768 // of 16-bit sound
)

// SetUp refuses takes that cannot be compared by features that reach up to top Hz. All have one rate by now.
func SetUp(takes []Take, top float64) error {
	return cmp.Or(Scale(takes), recordedRates(takes, top), Band(takes, top))
}

// recordedRates refuses features that reach above the band of those takes that were recorded
// at the lowest of several rates. Resampling does not fill that band.
func recordedRates(takes []Take, top float64) error {
	byRate := func(a, b Take) int { return a.Recorded.Rate - b.Recorded.Rate }
	lowest, highest := slices.MinFunc(takes, byRate), slices.MaxFunc(takes, byRate)
	rate := lowest.Recorded.Rate
	if rate == highest.Recorded.Rate || 2*top <= float64(rate) {
		return nil
	}
	return fmt.Errorf("the features reach up to %.0f Hz, but only some takes do: %s was recorded at %d Hz and "+
		"%s at %d Hz; set audio.rate to the lowest, %d, or features.high to %d",
		top, lowest.Place, rate, highest.Place, highest.Recorded.Rate, rate, rate/2)
}

// Scale refuses a mixture of takes in the usual scale, where full scale is 1, and takes with
// float samples that are far larger, as when 16-bit counts are stored as floats, or far smaller.
func Scale(takes []Take) error {
	var usual []float32
	for _, t := range takes {
		if !t.Silent() && t.Peak <= beyondScale {
			usual = append(usual, t.Peak)
		}
	}
	if len(usual) == 0 {
		return nil
	}
	return cmp.Or(scaleLike(takes, slice.Median(usual)), shrunkSessions(takes))
}

// shrunkSessions refuses sessions whose sound lies within one 16-bit step, and far under the other takes'.
// Single takes, and sessions of mere noise, are left to fail as silence.
func shrunkSessions(takes []Take) error {
	takes = Heard(takes)
	usual := slice.Filter(takes, func(t Take) bool { return t.Peak > oneStep })
	if len(usual) == 0 {
		return nil
	}
	highest := min(oneStep, slice.Median(slice.Map(usual, func(t Take) float32 { return t.Peak }))/scaleGap)
	isLarger := func(t Take) bool { return t.Peak > highest }
	holdsSound := func(t Take) bool { return t.Contrast >= soundRange || isUneven(t.shape()) }
	var places []string
	for _, session := range bySession(takes) {
		if !slices.ContainsFunc(session, isLarger) && slices.ContainsFunc(session, holdsSound) {
			places = append(places, slice.Map(session, func(t Take) string { return t.Place })...)
		}
	}
	if places == nil {
		return nil
	}
	return fmt.Errorf("the samples of %s stay within one 16-bit step, far under those of the other takes: %s; "+
		"if they were divided by 32768 twice, multiply them by it, or else list them under dataset.exclude",
		wording.Count(len(places), "take"), wording.Some(places))
}

func bySession(takes []Take) [][]Take {
	return slice.GroupBy(takes, func(t Take) [2]string { return [2]string{t.User, t.Session} })
}

// CheckScale is [Scale] for one take beside the training takes.
func (l *Limits) CheckScale(t Take) error {
	if l.Peak == 0 || l.Peak > beyondScale {
		return nil
	}
	return scaleLike([]Take{t}, l.Peak)
}

// scaleLike refuses takes whose samples are far beyond full scale, and far beyond a typical peak.
func scaleLike(takes []Take, typicalPeak float32) error {
	var places []string
	var highest float32
	for _, t := range takes {
		if t.Peak > max(beyondScale, scaleGap*typicalPeak) {
			places, highest = append(places, t.Place), max(highest, t.Peak)
		}
	}
	if places == nil {
		return nil
	}
	return fmt.Errorf("the samples of %s reach %.0f, while other takes stay within full scale, which is 1: %s; "+
		"if they count 16-bit steps, divide them by 32768",
		wording.Count(len(places), "take"), highest, wording.Some(places))
}

// Band refuses features that reach up to top Hz, if some sessions are empty over a part of that band
// where other takes hold sound. The features would then tell recorders apart, not users.
// All takes have one rate.
func Band(takes []Take, top float64) error {
	const margin = 0.8 // an edge above this share of the top leaves too little empty to matter
	isNarrow := func(t Take) bool { return !t.Silent() && float64(t.Bandwidth) < margin*top }
	var narrow []Take
	for _, session := range bySession(takes) {
		own := slices.DeleteFunc(slices.Clone(session), func(t Take) bool { return !isNarrow(t) })
		if 2*len(own) >= len(session) {
			narrow = append(narrow, own...)
		}
	}
	if len(narrow) == 0 {
		return nil
	}
	slices.SortStableFunc(narrow, func(a, b Take) int { return int(a.Bandwidth - b.Bandwidth) })
	// Groups may end at several frequencies. The lowest edge that is no stray estimate counts.
	edge := narrow[len(narrow)/20].Bandwidth
	narrow = slices.DeleteFunc(narrow, func(t Take) bool { return t.Bandwidth > 1.1*edge })
	wide := fillingAbove(takes, narrow, edge)
	if len(wide) == 0 {
		return nil
	}
	places := slice.Map(narrow, func(t Take) string { return t.Place })
	rate := rateWithin(float64(edge))
	err := fmt.Errorf("the features reach up to %.0f Hz, but only some takes do: %s holds sound there, while there "+
		"is none above %.0f Hz in %s (%s); set audio.rate to %d, or features.high to %.0f", top, wide[0].Place,
		edge, wording.Count(len(places), "take"), wording.Some(places), rate, edge)
	return BandError{err, rate}
}

// BandError is the error of [Band].
type BandError struct {
	error
	Rate int // at which all takes fill the band
}

// fillingAbove returns the takes that clearly hold sound just above the edge of the narrow takes.
func fillingAbove(takes, narrow []Take, edge float32) []Take {
	const leastExcess = 20 // dB
	band, _ := slices.BinarySearch(bandEdges[:], 1.1*float64(edge))
	band = min(band, max(bandsAt(int(narrow[0].Rate))-1, 0))
	empty := quantile(slice.Map(narrow, func(t Take) float32 { return t.Bands[band] }), 0.9)
	return slices.DeleteFunc(slices.Clone(takes), func(t Take) bool {
		return t.Silent() || t.Bandwidth < 1.2*edge || t.Bands[band] < empty+leastExcess
	})
}

// rateWithin returns the highest usual sample rate whose band a take that ends at edge Hz about fills.
func rateWithin(edge float64) int {
	for _, rate := range []int{96000, 48000, 44100, 32000, 24000, 22050, 16000, 11025, 8000} {
		if edge >= 0.45*float64(rate) {
			return rate
		}
	}
	return int(2 * edge)
}
