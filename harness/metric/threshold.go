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

// ThresholdsAtLeast sets thresholds for a FAR, no lower than those given. For identification every test also plays
// a stranger, whose score is the best of all other users' models.
//
// The strangers are nil unless the system has learnt from the set's impostors. They are the same users and takes,
// scored by models that were trained without them. The FAR holds for both sets, and is reported for the strangers.
func ThresholdsAtLeast(set, strangers *score.Set, far, leastClaim, leastIdentify float64) (Thresholds, error) {
	claims, identities := newCurve(trialsOf(set, score.AnyTest)), identify(set, score.AnyTest, true)
	found := Thresholds{Threshold{Score: leastClaim}, Threshold{Score: leastIdentify}}
	tighten := func() error {
		open := identities.curve()
		if claims == nil || open == nil {
			return errors.New("a threshold needs tests of at least two users, scored against every model")
		}
		found = Thresholds{claims.thresholdFor(far, found.Claim.Score), open.thresholdFor(far, found.Identify.Score)}
		return nil
	}
	err := tighten()
	if err == nil && strangers != nil {
		_, impostor, _ := trialsOf(strangers, score.AnyTest)
		claims = newCurve(claims.genuine, impostor, nil)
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
