package metric

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/score"
)

// CMC returns the accuracy at rank 1, 2 and so on, up to the number of enrolled users.
// It is empty where there is no accuracy, or only winners were scored.
func (a *Analysis) CMC() []float64 {
	id := a.identification()
	if a.set.WinnerOnly {
		return nil
	}
	cmc := make([]float64, id.largestGallery())
	for _, k := range id.known {
		for n := max(k.better, 1); n <= min(k.better+k.tied+1, int32(len(cmc))); n++ {
			cmc[n-1] += k.right(n) - k.right(n-1)
		}
	}
	sum := 0.0
	for n := range cmc {
		sum += cmc[n]
		cmc[n] = min(sum/id.total, 1)
	}
	return cmc
}

// MaxConfusionUsers bounds the confusion matrix, which grows as the square.
const MaxConfusionUsers = 5000

// Confusion counts, for each user's tests, whose model scored best: [user][winner], both
// indexing Set.Users. Ties are shared, and a test that failed has no winner. It is nil
// where there is no accuracy, and beyond [MaxConfusionUsers].
func (a *Analysis) Confusion() [][]float64 {
	id, users := a.identification(), len(a.set.Users)
	if id.total == 0 || users > MaxConfusionUsers {
		return nil
	}
	matrix := slices.Collect(slices.Chunk(make([]float64, users*users), users))
	id.winners(func(user, winner int, tests float64) { matrix[user][winner] += tests })
	return matrix
}

// IdentifiedTests counts each user's tests that choose among all models, those that failed included.
func (a *Analysis) IdentifiedTests() []float64 { return slices.Clone(a.identification().byUser) }

// Pair is one user's tests that were taken for another's.
type Pair struct {
	User, TakenFor string
	Errors, Tests  float64
}

// Confused returns up to n pairs, the most often confused first.
func (a *Analysis) Confused(n int) []Pair {
	id, errors := a.identification(), map[[2]int]float64{}
	id.winners(func(user, winner int, tests float64) {
		if winner != user {
			errors[[2]int{user, winner}] += tests
		}
	})
	keys := slices.SortedFunc(maps.Keys(errors), func(p, q [2]int) int {
		return cmp.Or(cmp.Compare(errors[q], errors[p]), slices.Compare(p[:], q[:]))
	})
	var pairs []Pair
	for _, key := range keys[:min(n, len(keys))] {
		user, winner := key[0], key[1]
		pairs = append(pairs, Pair{a.set.Users[user], a.set.Users[winner], errors[key], id.byUser[user]})
	}
	return pairs
}

// winners reports who wins each known test, and in how many folds.
func (id *identification) winners(report func(user, winner int, tests float64)) {
	for _, k := range id.known {
		share := func(winners []int, folds float64) {
			for _, winner := range winners {
				report(k.user(), winner, folds/float64(len(winners)))
			}
		}
		if k.better+k.tied == 0 && k.own() >= lowest {
			report(k.user(), k.user(), k.folds)
			continue
		}
		k.eachGallery(k.best(), func(absent int, folds float64) { share(k.best(absent), folds) })
	}
}

// eachGallery visits each fold that leaves out one of some rivals, and then the other folds with -1 as absent.
func (k *knownTest) eachGallery(rivals []int, visit func(absent int, folds float64)) {
	folds := k.folds
	for _, rival := range rivals {
		if rival != k.user() && slices.Contains(k.table.LeftOut, rival) {
			visit(rival, 1)
			folds--
		}
	}
	if folds > 0 {
		visit(-1, folds)
	}
}

// best returns the users with the top score, leaving some out.
func (k *knownTest) best(without ...int) []int {
	var users []int
	top := lowest
	for m, value := range k.row() {
		if !(value >= top) {
			continue
		}
		if user := k.table.Models[m].User; !slices.Contains(without, user) {
			if value > top {
				top, users = value, users[:0]
			}
			users = append(users, user)
		}
	}
	return users
}

// Share is some errors among some trials.
type Share struct{ Errors, Trials float64 }

// Rate is NaN without trials.
func (s Share) Rate() float64 { return s.Errors / s.Trials }

func (s *Share) add(errors, trials int) {
	s.Errors, s.Trials = s.Errors+float64(errors), s.Trials+float64(trials)
}

// Errors are those of one user, or of the tests with one value of a label. Claims are judged at the
// threshold of the pooled EER.
type Errors struct {
	Name          string
	Misidentified Share   // their tests that met every model
	Rejected      Share   // their genuine claims
	Accepted      Share   // their claims to be someone else
	Impersonated  Share   // others' claims to be this user; empty for a label
	Attacked      Share   // attacks on this user, or with this value, that were accepted
	EER           float64 // of the claims to be this user; NaN for a label
}

// ByUser returns the errors of each user who took part, in the order of Set.Users.
func (a *Analysis) ByUser() []Errors {
	all := newErrors(a.set.Users)
	a.countErrors(func(test *score.Test) *Errors { return &all[test.User] }, all)
	for _, claimed := range a.claimedUsers().all {
		all[claimed.user].EER = claimed.eer
	}
	return slices.DeleteFunc(all, Errors.empty)
}

// BySession is [Analysis.ByLabel] for sessions. Tests without one are left out.
func (a *Analysis) BySession() []Errors {
	return slices.DeleteFunc(a.ByLabel("session"), func(e Errors) bool { return e.Name == "" })
}

// ByLabel returns the errors of the tests with each value of a label, in the order of Set.Takes.
func (a *Analysis) ByLabel(label string) []Errors {
	var values []string
	for i := range a.set.Takes {
		values = append(values, a.set.Label(&score.Test{Takes: []int{i}}, label))
	}
	return a.byValue(append(values, score.Mixed), func(test *score.Test) string { return a.set.Label(test, label) })
}

// ByGroup returns the errors of the tests of each group of users. It needs the group of each of Set.Users.
func (a *Analysis) ByGroup(groups []string) []Errors {
	return a.byValue(groups, func(test *score.Test) string { return groups[test.User] })
}

func (a *Analysis) byValue(values []string, valueOf func(*score.Test) string) []Errors {
	all := newErrors(slice.Distinct(values))
	byValue := map[string]*Errors{}
	for i := range all {
		byValue[all[i].Name] = &all[i]
	}
	a.countErrors(func(test *score.Test) *Errors { return byValue[valueOf(test)] }, nil)
	return slices.DeleteFunc(all, Errors.empty)
}

func newErrors(names []string) []Errors {
	return slice.Map(names, func(name string) Errors { return Errors{Name: name, EER: math.NaN()} })
}

func (e Errors) empty() bool {
	return e.Misidentified.Trials+e.Rejected.Trials+e.Accepted.Trials+e.Impersonated.Trials+e.Attacked.Trials == 0
}

// countErrors charges each error to the owner of its test, and false accepts to the claimed users too, if given.
func (a *Analysis) countErrors(owner func(*score.Test) *Errors, claimed []Errors) {
	for _, k := range a.identification().known {
		share := &owner(k.test()).Misidentified
		share.Errors += k.folds - k.right(1)
		share.Trials += k.folds
	}
	if a.verification() == nil {
		return
	}
	threshold := a.verification().cross().nearest().Threshold
	for row := range a.set.Rows(a.keep) {
		table := &a.set.Tables[row.Table]
		errors, scores := owner(&table.Tests[row.Test]), table.Row(row.Test)
		accepted, trials := 0, 0
		for _, m := range row.Columns {
			if !row.Kind.Counts(scores[m]) {
				continue
			}
			passed := bit(scores[m] >= threshold)
			accepted, trials = accepted+passed, trials+1
			if claimed != nil && row.Kind == score.Impostor {
				claimed[table.Models[m].User].Impersonated.add(passed, 1)
			}
		}
		switch row.Kind {
		case score.Genuine:
			errors.Rejected.add(trials-accepted, trials)
		case score.Attack:
			errors.Attacked.add(accepted, trials)
		default:
			errors.Accepted.add(accepted, trials)
		}
	}
}
