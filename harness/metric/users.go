package metric

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// claimedUser holds what the metrics need of the claims to be one user.
type claimedUser struct {
	user              int
	genuine, impostor float64 // trials
	eer               float64

	heldOut         decisions // at the held-out thresholds for equal errors, if there are any
	lenient, strict decisions // at the ends of the range of the pooled threshold
}

// claimedUsers is the work that the means over users share.
type claimedUsers struct {
	all        []claimedUser
	asImpostor []float64        // how far the sum of the others' FARs, at their EERs, moves when a user is deleted
	thresholds *equalErrorRange // nil where there are too few users for held-out thresholds

	inDecisions map[string][]float64 // like asImpostor, for each formula at those thresholds
}

func (c *curve) claimedUsers() *claimedUsers {
	users := &claimedUsers{inDecisions: map[string][]float64{}}
	if c == nil || c.genuine.byUser == nil {
		return users
	}
	users.asImpostor = make([]float64, len(c.genuine.byUser))
	heldOut := c.heldOutThresholds(forEqualErrors)
	if heldOut != nil {
		users.thresholds = new(c.equalErrorRange())
	}
	for name := range formulas {
		users.inDecisions[name] = make([]float64, len(users.asImpostor))
	}
	byImpostor := make([]Share, len(users.asImpostor))
	c.eachUserCurve(func(user int, own *curve) {
		x := own.cross()
		u := claimedUser{user: user, genuine: own.genuine.total, impostor: own.impostor.total, eer: x.rate()}
		refused := own.impostor.countBelow(x.to.Threshold)
		clear(byImpostor)
		change := x.to.FAR / u.impostor
		for i, place := range own.impostor.places {
			if i == refused {
				change = (x.to.FAR - 1) / u.impostor
			}
			impostor := own.impostor.layout.pair(place).user
			users.asImpostor[impostor] += change
			byImpostor[impostor].Trials++
		}
		if heldOut != nil {
			u.heldOut = own.decide(heldOut, byImpostor)
			for name, formula := range formulas {
				u.heldOut.addDeletions(formula, byImpostor, users.inDecisions[name])
			}
			u.lenient = own.decideAt(users.thresholds.lenient.Threshold)
			u.strict = own.decideAt(users.thresholds.strict.Threshold)
		}
		users.all = append(users.all, u)
	})
	return users
}

// meanOverUsers is the mean of some users' terms. Its deletions remove only a user's own term.
func meanOverUsers(terms map[int]float64, users int) *measurement {
	f := &measurement{deletions: make([]float64, users), users: len(terms)}
	var values []float64
	for _, user := range slices.Sorted(maps.Keys(terms)) {
		values = append(values, terms[user])
		f.value += terms[user]
	}
	f.value /= float64(len(values))
	if len(values) > 1 {
		f.sd = stat.StdDev(values, nil)
	}
	for user, term := range terms {
		f.deletions[user] = (f.value - term) / max(float64(len(values)-1), 1)
	}
	return f
}

// stepBias is how much of one step of a coarse curve an EER can fall short by, on average.
// A mean over many users does not shrink it.
const stepBias = 0.1

// meanUserEER loses a term when a user is deleted, and every other term loses an impostor.
func (a *Analysis) meanUserEER() *measurement {
	all := a.claimedUsers().all
	if len(all) == 0 {
		return nil
	}
	c, n := a.verification(), float64(len(all))
	share := c.farShare(c.cross())
	distinctGenuine := float64(c.genuine.distinct) / c.genuine.total // the share that are not repeats
	distinctImpostor := float64(c.impostor.distinct) / c.impostor.total
	terms, trials, bias := map[int]float64{}, 0, 0.0
	for _, u := range all {
		terms[u.user] = u.eer
		trials += int(u.genuine + u.impostor)
		bias += stepBias / min(u.genuine*distinctGenuine, u.impostor*distinctImpostor) / n
	}
	f := meanOverUsers(terms, len(a.set.Users))
	f.trials, f.bias = trials, bias
	floats.AddScaled(f.deletions, share/max(n-1, 1), a.claimedUsers().asImpostor)
	f.binomial = f.value * (1 - f.value) *
		(share*share/float64(c.impostor.distinct) + (1-share)*(1-share)/float64(c.genuine.distinct))
	f.unseenUser = math.Hypot(share/(c.impostor.effective()+1), (1-share)/(c.genuine.effective()+1))
	return f
}

// macroF1 is the mean, over the tested users, of their F1 in identification: twice the tests that they
// rightly win, over their tests and all that they win.
func (id *identification) macroF1() *measurement {
	accuracy := id.rank(1)
	if accuracy == nil {
		return nil
	}
	tests := id.byUser
	right, won := make([]float64, len(tests)), make([]float64, len(tests))
	id.winners(func(user, winner int, share float64) {
		won[winner] += share
		if winner == user {
			right[user] += share
		}
	})
	terms := map[int]float64{}
	for user := range tests {
		if tests[user] > 0 {
			terms[user] = 2 * right[user] / (tests[user] + won[user])
		}
	}
	f := meanOverUsers(terms, len(tests))
	for _, moved := range id.movedWins() {
		if user := moved.user; tests[user] > 0 {
			term := 2 * (right[user] + moved.right) / (tests[user] + won[user] + moved.won)
			f.deletions[moved.deleted] += (term - terms[user]) / max(float64(f.users-1), 1)
		}
	}
	f.trials, f.binomial, f.unseenUser = accuracy.trials, accuracy.binomial, accuracy.unseenUser
	return f
}

// movedWin is how many more tests a user wins, and wins rightly, when another user is deleted.
type movedWin struct {
	deleted, user int
	won, right    float64
}

// movedWins takes away the deleted user's tests, and gives those that they won to the runner-up.
func (id *identification) movedWins() (moved []movedWin) {
	place := map[[2]int]int{}
	move := func(deleted, user int, won, right float64) {
		i, ok := place[[2]int{deleted, user}]
		if !ok {
			i, moved = len(moved), append(moved, movedWin{deleted: deleted, user: user})
			place[[2]int{deleted, user}] = i
		}
		moved[i].won += won
		moved[i].right += right
	}
	for _, k := range id.known {
		if k.better == 0 {
			continue
		}
		top := k.best()
		k.eachGallery(append(top, k.best(top...)...), func(absent int, folds float64) {
			best := k.best(absent)
			if len(best) != 1 || best[0] == k.user() { // a tie moves little
				return
			}
			move(k.user(), best[0], -folds, 0)
			next := k.best(absent, best[0])
			for _, user := range next {
				if share := folds / float64(len(next)); user == k.user() {
					move(best[0], user, share, share)
				} else {
					move(best[0], user, share, 0)
				}
			}
		})
	}
	return moved
}
