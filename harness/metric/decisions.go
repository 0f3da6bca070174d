package metric

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// decisions counts the claims to be one user, and those that were decided wrongly.
type decisions struct{ genuine, impostor, falseRejects, falseAccepts float64 }

func (d decisions) recall() float64 { return 1 - d.falseRejects/d.genuine }

func (d decisions) balancedAccuracy() float64 {
	return (d.recall() + 1 - d.falseAccepts/d.impostor) / 2
}

// precision is 0 if nothing is accepted.
func (d decisions) precision() float64 {
	trueAccepts := d.genuine - d.falseRejects
	if trueAccepts <= 0 {
		return 0
	}
	return trueAccepts / (trueAccepts + d.falseAccepts)
}

func (d decisions) f1() float64 {
	trueAccepts := d.genuine - d.falseRejects
	return 2 * trueAccepts / (2*trueAccepts + d.falseRejects + d.falseAccepts)
}

// formulas are those measures of decisions, by the names of their metrics.
var formulas = map[string]func(decisions) float64{
	BalancedAccuracy: decisions.balancedAccuracy, Precision: decisions.precision,
	Recall: decisions.recall, F1: decisions.f1,
}

func (c *curve) decideAt(threshold float64) decisions {
	p := c.at(threshold)
	return decisions{c.genuine.total, c.impostor.total, p.FalseRejects, p.FalseAccepts}
}

// decide also counts the false accepts by who made the claim.
func (c *curve) decide(thresholds *heldOutThresholds, byImpostor []Share) decisions {
	d := decisions{genuine: c.genuine.total, impostor: c.impostor.total}
	thresholds.eachError(c, func(p pair) {
		byImpostor[p.user].Errors++
		d.falseAccepts++
	}, func(pair) { d.falseRejects++ })
	return d
}

// addDeletions adds how far a formula moves when each impostor is deleted.
func (d decisions) addDeletions(formula func(decisions) float64, byImpostor []Share, deletions []float64) {
	term := formula(d)
	for user, gone := range byImpostor {
		// The remaining impostors stand for as many trials as before, since precision depends on that number.
		if left := d.impostor - gone.Trials; gone.Trials > 0 && left > 0 {
			without := d
			without.falseAccepts = (d.falseAccepts - gone.Errors) / left * d.impostor
			deletions[user] += formula(without) - term
		}
	}
}

// meanDecision averages a formula over the claimed users. Deleting a user removes their own
// term, and their claims from the other terms.
func (a *Analysis) meanDecision(name string) *measurement {
	users := a.claimedUsers()
	if users.thresholds == nil || len(users.all) == 0 {
		return nil
	}
	formula, terms := formulas[name], map[int]float64{}
	for _, u := range users.all {
		terms[u.user] = formula(u.heldOut)
	}
	f := meanOverUsers(terms, len(a.set.Users))
	floats.AddScaled(f.deletions, 1/max(float64(f.users-1), 1), users.inDecisions[name])
	independent := users.asPooledRates(formula)
	f.trials, f.binomial, f.unseenUser = independent.trials, independent.binomial, independent.unseenUser

	lenient, strict, n := 0.0, 0.0, float64(len(users.all))
	for _, u := range users.all {
		lenient += formula(u.lenient)
		strict += formula(u.strict)
	}
	return users.thresholds.allowFor(f, lenient/n, strict/n)
}

// asPooledRates approximates a formula by a weighted sum of the pooled FAR and FRR.
func (users *claimedUsers) asPooledRates(formula func(decisions) float64) *measurement {
	// One right and one wrong decision of each kind keep the weights finite and above zero.
	pooled := decisions{genuine: 2, impostor: 2, falseRejects: 1, falseAccepts: 1}
	for _, u := range users.all {
		pooled.genuine += u.heldOut.genuine
		pooled.impostor += u.heldOut.impostor
		pooled.falseRejects += u.heldOut.falseRejects
		pooled.falseAccepts += u.heldOut.falseAccepts
	}
	oneMoreAccept, oneMoreReject := pooled, pooled
	oneMoreAccept.falseAccepts++
	oneMoreReject.falseRejects++
	perFAR := math.Abs(formula(oneMoreAccept)-formula(pooled)) * pooled.impostor
	perFRR := math.Abs(formula(oneMoreReject)-formula(pooled)) * pooled.genuine
	return mix(perFAR, users.thresholds.far, perFRR, users.thresholds.frr)
}
