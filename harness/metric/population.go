package metric

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// A growth says how accuracy falls as more users enrol. A test beats one rival with the chance Phi(a + bZ),
// where Z is normal over the tests, and it is right if it beats them all. The measured accuracy gives a.
type growth struct {
	enrolled float64 // at which the accuracy was measured
	acquired float64 // the share of the tests that did not fail; the others are wrong among any number
	spread   float64 // b: the more the tests differ, the more of them stay right
}

const (
	usualSpread = 1.2 // of the real ears and the CMU timings
	usualWeight = 10  // the number of independent errors that count as much as usualSpread
	spreadDoubt = 1.3 // the factor by which an interval lets the spread be wrong
)

// growth fits the spread to the accuracy among all users and that among two, which follows from the ranks.
// It needs known tests.
func (id *identification) growth() growth {
	var acquired, right, rivalsBeaten float64
	for _, k := range id.known {
		if k.own() >= lowest {
			acquired += k.folds
			right += k.right(1)
			rivalsBeaten += k.folds * (1 - (float64(k.better)+float64(k.tied)/2)/float64(max(len(k.row())-1, 1)))
		}
	}
	enrolled, _ := id.enrolledAndChance()
	g := growth{enrolled: max(enrolled, 2), acquired: acquired / id.total, spread: usualSpread}
	if right == 0 || right >= acquired || enrolled < 3 || id.set.WinnerOnly {
		return g
	}
	amongTwo := distuv.UnitNormal.Quantile(min(rivalsBeaten/acquired, 1))
	fitted := crossingOf(0.3, 5, func(b float64) bool {
		return winsAmong(enrolled, amongTwo*math.Hypot(1, b), b) > right/acquired
	})
	errors := (acquired - right) / id.total * id.effective()
	g.spread *= math.Pow(fitted/usualSpread, errors/(errors+usualWeight))
	return g
}

// among turns an accuracy among the enrolled users into that among another number.
func (g growth) among(users, accuracy float64) float64 {
	if accuracy <= 0 || accuracy >= g.acquired {
		return accuracy
	}
	a := crossingOf(-40, 40, func(a float64) bool { return g.acquired*winsAmong(g.enrolled, a, g.spread) > accuracy })
	return g.acquired * min(winsAmong(users, a, g.spread), 1)
}

// winsAmong is the mean of Phi(a + bZ)^(users - 1).
func winsAmong(users, a, b float64) float64 {
	const reach, step = 6, 0.1
	sum := 0.0
	for z := -reach + step/2; z < reach; z += step {
		sum += step * distuv.UnitNormal.Prob(z) * math.Pow(distuv.UnitNormal.CDF(a+b*z), users-1)
	}
	return sum
}

// crossingOf finds by bisection where a test turns true between two limits.
func crossingOf(low, high float64, passes func(float64) bool) float64 {
	for high-low > 1e-5 {
		if middle := (low + high) / 2; passes(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// accuracyAmong predicts the accuracy among that many users. Its interval joins two doubts: that of the measured
// accuracy, and that of the spread.
func (id *identification) accuracyAmong(users int) *measurement {
	accuracy := id.rank(1)
	if accuracy == nil || id.set.WinnerOnly {
		return nil
	}
	g, measured := id.growth(), accuracy.estimate("")
	predict := func(accuracy, spreadFactor float64) float64 {
		return growth{g.enrolled, g.acquired, g.spread * spreadFactor}.among(float64(users), accuracy)
	}
	value := predict(measured.Value, 1)
	alike, unlike := predict(measured.Value, 1/spreadDoubt), predict(measured.Value, spreadDoubt)
	low := value - math.Hypot(value-predict(measured.Low, 1), value-min(alike, unlike))
	high := value + math.Hypot(predict(measured.High, 1)-value, max(alike, unlike)-value)
	limits := func() (float64, float64) { return max(low, 0), min(high, 1) }
	return &measurement{value: value, trials: measured.Trials, note: Predicted, limits: limits}
}
