package metric

import (
	"math"

	"earmark/harness/score"
)

// sketchSize is how many trials of each kind are drawn to find roughly where the EER lies.
const sketchSize = 4096

// quickEER finds the exact EER of many trials in one pass, by sorting only those near the
// threshold of a sketch's EER. It reports false if they are few, or the sketch misleads.
func quickEER(trials score.Trials) (float64, bool) {
	if len(trials.Genuine) == 0 || len(trials.Impostor) == 0 || len(trials.Genuine)+len(trials.Impostor) < 8*sketchSize {
		return 0, false
	}
	rough := curve{genuine: sketch(trials.Genuine), impostor: sketch(trials.Impostor)}
	x, _ := rough.cross()
	margin := 4*math.Sqrt(2*x.rate()*(1-x.rate())/sketchSize) + 16.0/sketchSize
	low, _ := rough.before(rough.first(func(p Point) bool { return p.FRR-p.FAR >= -margin }))
	high := rough.first(func(p Point) bool { return p.FRR-p.FAR >= margin })

	near := curve{
		genuine:  window(trials.Genuine, low.Threshold, high.Threshold),
		impostor: window(trials.Impostor, low.Threshold, high.Threshold),
	}
	x, ok := near.cross()
	return x.rate(), ok && x.to.FRR >= x.to.FAR
}

// sketch steps by the golden ratio, which no regular order of trials keeps time with.
func sketch(trials []score.Trial) side {
	drawn := make([]score.Trial, sketchSize)
	for i := range drawn {
		_, place := math.Modf(float64(i) * math.Phi)
		drawn[i] = trials[int(place*float64(len(trials)))]
	}
	return plainSide(sortTrials(drawn))
}

// window is a side that gives true rates only for thresholds from low to just above high.
func window(trials []score.Trial, low, high float64) side {
	var inside []score.Trial
	under := 0
	for _, trial := range trials {
		// Counting without branches keeps the pass as fast as memory.
		below, notAbove := bit(trial.Score < low), bit(trial.Score <= high)
		under += below
		if notAbove > below {
			inside = append(inside, trial)
		}
	}
	s := plainSide(sortTrials(inside))
	s.total, s.under = float64(len(trials)), under
	return s
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
