package metric

import (
	"errors"
	"math"

	"earmark/harness/score"
)

// Threshold is a threshold for a chosen FAR, with the rates on the trials that set it.
type Threshold struct {
	Score     float64 // accept at or above it; always finite
	FAR, FRR  Estimate
	Supported bool    // whether the chosen FAR is at least LeastFAR
	LeastFAR  float64 // the lowest that so many users and trials can show
}

// Thresholds serve a working system.
type Thresholds struct {
	Claim    Threshold // for a take's score against the user whom it claims to be
	Identify Threshold // for its best score, when it may be a stranger's
}

// ThresholdFor sets thresholds for a FAR. For identification every test also plays a
// stranger, whose score is the best of all other users' models.
func ThresholdFor(set *score.Set, far float64) (Thresholds, error) {
	return ThresholdForStrangers(set, nil, far)
}

// ThresholdForStrangers is [ThresholdFor] for a system that has learnt from the set's impostors. The strangers
// are the same users and takes, scored by models that were trained without them. The FAR holds for both
// sets, and is reported for the strangers. They may be nil.
func ThresholdForStrangers(set, strangers *score.Set, far float64) (Thresholds, error) {
	return ThresholdsAtLeast(set, strangers, far, lowest, lowest)
}

// ThresholdsAtLeast is [ThresholdForStrangers] with a least value for each threshold.
func ThresholdsAtLeast(set, strangers *score.Set, far, claim, identification float64) (Thresholds, error) {
	claims, identities := trialsOf(set, score.AnyTest), identify(set, score.AnyTest, true)
	found := Thresholds{Threshold{Score: claim}, Threshold{Score: identification}}
	tighten := func() error {
		claim, open := claims.curve(), identities.curve()
		if claim == nil || open == nil {
			return errors.New("a threshold needs tests of at least two users, scored against every model")
		}
		found = Thresholds{claim.thresholdFor(far, found.Claim.Score), open.thresholdFor(far, found.Identify.Score)}
		return nil
	}
	err := tighten()
	if err == nil && strangers != nil {
		claims.impostor, claims.spans = trialsOf(strangers, score.AnyTest).impostor, nil
		identities.strangers = identify(strangers, score.AnyTest, true).strangers
		err = tighten()
	}
	return found, err
}

// thresholdFor lies midway in the gap where the FAR falls to the target, or else at the floor.
func (c *curve) thresholdFor(target, floor float64) Threshold {
	p := c.atFAR(target)
	threshold := min(p.Threshold, math.MaxFloat64)
	if refused, ok := c.before(p); ok {
		threshold = justAbove(refused.Threshold)
		if !math.IsInf(p.Threshold, 1) {
			threshold = max(threshold, refused.Threshold/2+p.Threshold/2)
		}
	}
	threshold = max(threshold, floor)
	far, frr := c.rates(threshold)
	least := c.impostor.leastRate()
	return Threshold{threshold, far.estimate("far"), frr.estimate("frr"), target >= least, least}
}

func justAbove(value float64) float64 { return math.Nextafter(value, math.MaxFloat64) }
