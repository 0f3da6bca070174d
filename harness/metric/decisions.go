package metric

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/internal/slice"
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

// userDecisions are those on the claims to be one user, at held-out thresholds for equal errors.
type userDecisions struct {
	decisions
	*userEER
	byImpostor []impostorShare
}

// impostorShare is one other user's false accepts among their claims.
type impostorShare struct {
	user int
	Share
}

// decided is nil where there are too few users for a held-out threshold.
type decided struct {
	users      []userDecisions
	thresholds equalErrorRange
}

func (a *Analysis) decide() *decided {
	thresholds := a.verification().heldOutThresholds(forEqualErrors)
	if thresholds == nil || len(a.userEERs()) == 0 {
		return nil
	}
	all := &decided{thresholds: a.verification().equalErrorRange()}
	shares := make([]Share, len(a.set.Users))
	for i := range a.userEERs() {
		u := &a.userEERs()[i]
		d := userDecisions{decisions: decisions{genuine: u.genuine.total, impostor: u.impostor.total}, userEER: u}
		for _, trial := range u.genuine.trials {
			if !thresholds.accepts(trial) {
				d.falseRejects++
			}
		}
		clear(shares)
		for _, trial := range u.impostor.trials {
			shares[trial.User].add(thresholds.accepts(trial))
		}
		for user, share := range shares {
			if share.Trials > 0 {
				d.falseAccepts += share.Errors
				d.byImpostor = append(d.byImpostor, impostorShare{user, share})
			}
		}
		all.users = append(all.users, d)
	}
	return all
}

// meanDecision averages a formula over the claimed users. Deleting a user removes their own
// term, and their claims from the other terms.
func (a *Analysis) meanDecision(formula func(decisions) float64) *measurement {
	all := a.decided()
	if all == nil {
		return nil
	}
	terms := map[int]float64{}
	asImpostor := make([]float64, len(a.set.Users))
	for _, u := range all.users {
		terms[u.user] = formula(u.decisions)
		for _, gone := range u.byImpostor {
			// The remaining impostors stand for as many trials as before, since precision depends on that number.
			without := u.decisions
			if left := without.impostor - gone.Trials; left > 0 {
				without.falseAccepts = (without.falseAccepts - gone.Errors) / left * without.impostor
			}
			asImpostor[gone.user] += formula(without) - terms[u.user]
		}
	}
	f := meanOverUsers(terms, len(a.set.Users))
	floats.AddScaled(f.deletions, 1/max(float64(f.users-1), 1), asImpostor)
	independent := all.asPooledRates(formula)
	f.trials, f.binomial, f.unseenUser = independent.trials, independent.binomial, independent.unseenUser

	return all.thresholds.allowFor(f, func(threshold float64) float64 {
		return floats.Sum(slice.Map(all.users, func(u userDecisions) float64 {
			p := u.at(threshold)
			u.falseRejects, u.falseAccepts = p.FalseRejects, p.FalseAccepts
			return formula(u.decisions)
		})) / float64(len(all.users))
	})
}

// asPooledRates approximates a formula by a weighted sum of the pooled FAR and FRR.
func (all *decided) asPooledRates(formula func(decisions) float64) *measurement {
	var pooled decisions
	for _, u := range all.users {
		pooled.genuine += u.decisions.genuine
		pooled.impostor += u.decisions.impostor
		pooled.falseRejects += u.falseRejects
		pooled.falseAccepts += u.falseAccepts
	}
	oneMoreAccept, oneMoreReject := pooled, pooled
	oneMoreAccept.falseAccepts++
	oneMoreReject.falseRejects++
	perFAR := math.Abs(formula(oneMoreAccept)-formula(pooled)) * pooled.impostor
	perFRR := math.Abs(formula(oneMoreReject)-formula(pooled)) * pooled.genuine
	return mix(perFAR, all.thresholds.far, perFRR, all.thresholds.frr)
}
