package metric

import (
	"math"
	"slices"

	"earmark/harness/score"
)

// identification holds the tests that choose among all of a table's models.
type identification struct {
	set         *score.Set
	known       []knownTest
	strangers   []strangerTest
	denominator // of the known tests
}

// strangerTest is a test whose user has no model.
type strangerTest struct {
	test         *score.Test
	rival        int32 // whose model scores best
	best, second float64
}

// identify finds the known tests, and the strangers of leave-one-user-out folds. With
// allStrangers it takes the tables as they are, and also tries every test as a stranger's.
func identify(set *score.Set, keep func(*score.Test) bool, allStrangers bool) *identification {
	tests := 0
	for _, table := range set.Tables {
		tests += len(table.Tests)
	}
	id := &identification{set: set, known: make([]knownTest, 0, tests)}
	for _, table := range set.Tables {
		if allStrangers {
			table.LeftOut = nil
		}
		id.addTable(&table, keep, allStrangers)
	}
	id.denominator = denominatorOfTests(set, len(id.known), func(i int) (*score.Test, float64) {
		return id.known[i].test(), id.known[i].folds
	})
	return id
}

// addTable reads a table's rows for all its folds at once.
func (id *identification) addTable(table *score.Table, keep func(*score.Test) bool, allStrangers bool) {
	leftOut, column := make([]bool, len(id.set.Users)), make([]int32, len(id.set.Users)) // from 1
	for m, model := range table.Models {
		column[model.User] = int32(m + 1)
	}
	smaller := 0.0 // folds that leave out a user who has a model
	for _, user := range table.LeftOut {
		leftOut[user] = true
		if column[user] > 0 {
			smaller++
		}
	}
	whole := float64(max(len(table.LeftOut), 1)) - smaller
	ofOthers, ofLeftOut := newGallery(table, smaller, whole), newGallery(table, smaller-1, whole)
	hasChoice, winnerOnly := len(table.Models)+len(table.LeftOut) >= 2, id.set.WinnerOnly
	for i := range table.Tests {
		test := &table.Tests[i]
		if test.Claims == score.Own || test.Attack != "" || !keep(test) || !winnerOnly && !complete(table, i) {
			continue
		}
		k := knownTest{gallery: ofOthers, index: int32(i), column: column[test.User] - 1}
		if leftOut[test.User] {
			k.gallery = ofLeftOut
		}
		if hasChoice && k.column >= 0 && test.Claims == score.Everyone && k.folds > 0 {
			k.countRivals(leftOut)
			id.known = append(id.known, k)
		}
		if !winnerOnly && (allStrangers || leftOut[test.User]) {
			// A stranger's take that failed is no evidence that strangers are refused.
			if stranger := asStranger(table, i); stranger.best >= lowest {
				id.strangers = append(id.strangers, stranger)
			}
		}
	}
}

// denominatorOfTests describes n tests, which a function gives with their weights.
func denominatorOfTests(set *score.Set, n int, at func(i int) (test *score.Test, weight float64)) denominator {
	s, seen := denominator{tally: newTally(len(set.Users))}, make([]bool, len(set.Takes))
	for i := range n {
		test, weight := at(i)
		if s.byUser[test.User] == 0 {
			s.clusters++
		}
		if take := test.Takes[0]; !seen[take] {
			seen[take] = true
			s.distinct++
		}
		s.add(alone(test.User), weight)
	}
	return s
}

// complete reports whether a test was scored by every model that it should meet.
func complete(table *score.Table, i int) bool {
	for m, value := range table.Row(i) {
		if math.IsNaN(value) && table.Tests[i].Meets(table.Models[m].User) {
			return false
		}
	}
	return true
}

func asStranger(table *score.Table, i int) strangerTest {
	test := &table.Tests[i]
	s := strangerTest{test: test, best: math.Inf(-1), second: math.Inf(-1)}
	for m, value := range table.Row(i) {
		if !(value > s.second) {
			continue
		}
		rival := table.Models[m].User
		switch {
		case test.Kind(rival) != score.Impostor:
		case value > s.best:
			s.best, s.second, s.rival = value, s.best, int32(rival)
		default:
			s.second = value
		}
	}
	return s
}

// errors counts the known tests that are rejected, or whose user is not among the n best.
// An error goes with its own user, and with any rival whose deletion would remove it.
func (id *identification) errors(n int32, threshold float64) tally {
	errors := newTally(len(id.set.Users))
	for _, k := range id.known {
		own, betterGone := k.own(), float64(k.betterGone)
		if own < threshold {
			errors.add(alone(k.user()), k.folds)
			continue
		}
		errors.add(alone(k.user()), k.folds-k.right(n))
		if k.better != n && (k.better != n+1 || k.betterGone == 0) {
			continue
		}
		// Count, for each better rival, the folds in which exactly n score better and the rival is one of them.
		for m, value := range k.row() {
			switch rival := k.table.Models[m].User; {
			case !(value > own):
			case k.better == n:
				errors.byUser[rival] += k.folds - betterGone
			case slices.Contains(k.table.LeftOut, rival):
				errors.byUser[rival] += betterGone - 1
			default:
				errors.byUser[rival] += betterGone
			}
		}
	}
	return errors
}

// rank is the share of known tests whose user is among the n best.
func (id *identification) rank(n int) *measurement {
	if id.total == 0 || (n > 1 && (id.set.WinnerOnly || n >= id.largestGallery())) {
		return nil
	}
	return id.rate(id.errors(int32(n), lowest)).complement()
}

func (id *identification) largestGallery() int {
	largest := 0.0
	for _, k := range id.known {
		largest = max(largest, k.models/k.folds)
	}
	return int(math.Ceil(largest))
}

// enrolledAndChance returns the mean number of models that a test meets, and the accuracy of guessing.
func (id *identification) enrolledAndChance() (enrolled, chance float64) {
	for _, k := range id.known {
		enrolled += k.models
		chance += k.chance
	}
	return enrolled / max(id.total, 1), chance / max(id.total, 1)
}

// AccuracyOf measures the accuracy alone. It reports false if no test chooses between users.
func AccuracyOf(set *score.Set) (Estimate, bool) { return Analyse(set).Estimate(Accuracy, Options{}) }
