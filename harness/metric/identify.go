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

// knownTest is an enrolled user's test, in all the folds that its table stands for.
type knownTest struct {
	table      *score.Table
	row        []float64
	test       *score.Test
	user       int32
	own        float64 // -Inf if it failed or was not scored
	folds      float64
	gallery    float64 // the sum, over those folds, of the models that it meets
	chance     float64 // the sum of their reciprocals
	better     int     // other models that score higher
	tied       int     // and the same
	betterGone float64 // folds that leave out one of the former
	tiedGone   float64 // or of the latter
}

// strangerTest is a test whose user has no model.
type strangerTest struct {
	test         *score.Test
	user, rival  int32 // whose model scores best
	best, second float64
}

// identify finds the known tests, and the strangers of leave-one-user-out folds. With
// allStrangers it takes the tables as they are, and also tries every test as a stranger's.
func identify(set *score.Set, allStrangers bool) *identification {
	id := &identification{set: set}
	leftOut, column := make([]bool, len(set.Users)), make([]int, len(set.Users))
	for t := range set.Tables {
		table := set.Tables[t]
		if allStrangers {
			table.LeftOut = nil
		}
		f := newFolds(&table, leftOut, column)
		for i := range table.Tests {
			test, row := &table.Tests[i], table.Row(i)
			if test.Claims == score.Own || test.Attack != "" || (!set.WinnerOnly && !f.complete(row, test)) {
				continue
			}
			if known := f.known(row, test); known.folds > 0 {
				id.known = append(id.known, known)
			}
			if !set.WinnerOnly && (allStrangers || leftOut[test.User]) {
				// A stranger's take that failed is no evidence that strangers are refused.
				if stranger := f.stranger(row, test); stranger.best >= lowest {
					id.strangers = append(id.strangers, stranger)
				}
			}
		}
	}
	id.denominator = denominatorOfTests(set, len(id.known), func(i int) (*score.Test, float64) {
		return id.known[i].test, id.known[i].folds
	})
	return id
}

// denominatorOfTests describes n tests and their weights.
func denominatorOfTests(set *score.Set, n int, at func(i int) (test *score.Test, weight float64)) denominator {
	s, seen := denominator{tally: newTally(len(set.Users))}, make([]bool, len(set.Takes))
	for i := range n {
		test, weight := at(i)
		take, user := test.Takes[0], int32(test.User)
		if s.byUser[user] == 0 {
			s.clusters++
		}
		if !seen[take] {
			seen[take] = true
			s.distinct++
		}
		s.add(user, user, weight)
	}
	return s
}

// folds reads a table's rows for all its folds at once.
type folds struct {
	table      *score.Table
	leftOut    []bool // by user
	column     []int  // by user, from 1
	withColumn int    // left-out users who have a model
}

func newFolds(table *score.Table, leftOut []bool, column []int) folds {
	f := folds{table: table, leftOut: leftOut, column: column}
	clear(leftOut)
	clear(column)
	for m, model := range table.Models {
		column[model.User] = m + 1
	}
	for _, user := range table.LeftOut {
		leftOut[user] = true
		if column[user] > 0 {
			f.withColumn++
		}
	}
	return f
}

// complete reports whether a test was scored by every model that it should meet.
func (f folds) complete(row []float64, test *score.Test) bool {
	for m, value := range row {
		if math.IsNaN(value) && test.Meets(f.table.Models[m].User) {
			return false
		}
	}
	return true
}

// known has no folds if the test is not an enrolled user's, or has no choice to make.
func (f folds) known(row []float64, test *score.Test) knownTest {
	user := test.User
	k := knownTest{table: f.table, row: row, test: test, user: int32(user), own: math.Inf(-1)}
	own := f.column[user] - 1
	if own < 0 || test.Claims != score.Everyone || len(row)+len(f.table.LeftOut) < 2 {
		return k
	}
	// A fold that leaves out a user who has a model meets one model fewer than the table has.
	smaller, whole := float64(f.withColumn), float64(len(f.table.LeftOut)-f.withColumn)
	if f.leftOut[user] {
		smaller--
	} else if len(f.table.LeftOut) == 0 {
		whole = 1
	}
	models := float64(len(row))
	k.folds = smaller + whole
	k.gallery = smaller*(models-1) + whole*models
	k.chance = smaller/max(models-1, 1) + whole/models
	if !math.IsNaN(row[own]) {
		k.own = row[own]
	}
	for m, value := range row {
		if !(value >= k.own) || m == own {
			continue
		}
		rivals, gone := &k.better, &k.betterGone
		if value == k.own {
			rivals, gone = &k.tied, &k.tiedGone
		}
		*rivals++
		if f.leftOut[f.table.Models[m].User] {
			*gone++
		}
	}
	return k
}

func (f folds) stranger(row []float64, test *score.Test) strangerTest {
	s := strangerTest{test: test, user: int32(test.User), best: math.Inf(-1), second: math.Inf(-1)}
	for m, value := range row {
		if !(value > s.second) {
			continue
		}
		rival := f.table.Models[m].User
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

// right counts the folds in which the test's user is among the n best. A tie is shared.
func (k *knownTest) right(n int) float64 {
	if k.own < lowest {
		return 0
	}
	credit := func(better, tied int) float64 { return min(max(float64(n-better)/float64(max(tied+1, 1)), 0), 1) }
	return k.betterGone*credit(k.better-1, k.tied) + k.tiedGone*credit(k.better, k.tied-1) +
		(k.folds-k.betterGone-k.tiedGone)*credit(k.better, k.tied)
}

// errors counts the known tests that are rejected, or whose user is not among the n best.
// An error goes with its own user, and with any rival whose deletion would remove it.
func (id *identification) errors(n int, threshold float64) tally {
	errors := newTally(len(id.set.Users))
	for i := range id.known {
		k := &id.known[i]
		if k.own < threshold {
			errors.add(k.user, k.user, k.folds)
			continue
		}
		errors.add(k.user, k.user, k.folds-k.right(n))
		if k.better != n && (k.better != n+1 || k.betterGone == 0) {
			continue
		}
		// Count, for each better rival, the folds in which exactly n score better and the rival is one of them.
		for m, value := range k.row {
			switch rival := k.table.Models[m].User; {
			case !(value > k.own):
			case k.better == n:
				errors.byUser[rival] += k.folds - k.betterGone
			case slices.Contains(k.table.LeftOut, rival):
				errors.byUser[rival] += k.betterGone - 1
			default:
				errors.byUser[rival] += k.betterGone
			}
		}
	}
	return errors
}

// rank is the share of known tests whose user is among the n best.
func (id *identification) rank(n int) *measurement {
	if len(id.known) == 0 || (n > 1 && (id.set.WinnerOnly || n >= id.largestGallery())) {
		return nil
	}
	return id.rate(id.errors(n, lowest)).complement()
}

func (id *identification) largestGallery() int {
	largest := 0.0
	for i := range id.known {
		largest = max(largest, id.known[i].gallery/id.known[i].folds)
	}
	return int(math.Ceil(largest))
}

// enrolledAndChance returns the mean number of models that a test meets, and the accuracy of guessing.
func (id *identification) enrolledAndChance() (enrolled, chance float64) {
	for i := range id.known {
		enrolled += id.known[i].gallery
		chance += id.known[i].chance
	}
	return enrolled / max(id.total, 1), chance / max(id.total, 1)
}

// AccuracyOf measures the accuracy alone, which costs far less than [Summarise].
// It reports false if no test chooses between users.
func AccuracyOf(set *score.Set) (Estimate, bool) {
	return Analyse(set).Estimate(Accuracy, Options{})
}
