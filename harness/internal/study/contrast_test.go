package study

import (
	"encoding/csv"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/testenv"
	"earmark/harness/metric"
	"earmark/harness/score"
)

var studies = flag.Int("studies", 25, "draw this many studies of each kind from the CMU timings")

// typing holds timings by user, session and take.
type typing [][][][]float64

func readCMU(t *testing.T) (all typing) {
	file, err := os.Open(testenv.PublicData(t, "cmu-keystroke", "DSL-StrongPasswordData.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	takes := slice.Map(rows[1:], func(row []string) []float64 {
		return slice.Map(row[3:], func(field string) float64 {
			seconds, _ := strconv.ParseFloat(field, 64)
			return seconds
		})
	})
	for user := range slices.Chunk(takes, 400) {
		all = append(all, slices.Collect(slices.Chunk(user, 50)))
	}
	return all
}

// scaledManhattan returns the detector of Killourhy and Maxion that does best.
func scaledManhattan(takes [][]float64) func([]float64) float64 {
	mean, spread := make([]float64, len(takes[0])), make([]float64, len(takes[0]))
	for f := range mean {
		for _, take := range takes {
			mean[f] += take[f] / float64(len(takes))
		}
		for _, take := range takes {
			spread[f] += math.Abs(take[f]-mean[f]) / float64(len(takes))
		}
	}
	return func(take []float64) (value float64) {
		for f := range mean {
			value -= math.Abs(take[f]-mean[f]) / spread[f]
		}
		return value
	}
}

// scores trains on each of the first sessions in turn, and tests five takes of each later one.
func (people typing) scores(splits int) *score.Set {
	const takes = 5
	set := &score.Set{}
	for user, sessions := range people {
		set.Users = append(set.Users, strconv.Itoa(user))
		for i := range len(sessions) * takes {
			set.Takes = append(set.Takes, score.Take{User: user, Session: strconv.Itoa(i / takes)})
		}
	}
	for trained := range splits {
		table := score.Table{Split: strconv.Itoa(trained)}
		var models []func([]float64) float64
		for user, sessions := range people {
			table.Models = append(table.Models, score.Model{User: user, ID: trained*len(people) + user})
			models = append(models, scaledManhattan(sessions[trained]))
		}
		for i, take := range set.Takes {
			if session := i / takes % len(people[0]); session > trained {
				table.Tests = append(table.Tests, score.Test{Takes: []int{i}, User: take.User})
				for _, model := range models {
					table.Scores = append(table.Scores, model(people[take.User][session][10*(i%takes)+5]))
				}
			}
		}
		set.Tables = append(set.Tables, table)
	}
	return set
}

func pick[T any](items []T, indices []int) []T {
	return slice.Map(indices, func(i int) T { return items[i] })
}

func breakdownOf(t *testing.T, set *score.Set, label string) Breakdown {
	t.Helper()
	run := Result{Options: metric.Options{By: []string{label}}, Points: []Point{{Scores: set}}}
	all, err := run.Breakdowns(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return all[0]
}

func label(set *score.Set, name string, of func(user int) string) *score.Set {
	for i, take := range set.Takes {
		set.Takes[i].Labels = map[string]string{name: of(take.User)}
	}
	return set
}

func TestShuffledStudiesSeldomDiffer(t *testing.T) {
	all := readCMU(t)
	type draw func(*rand.Rand, typing) *score.Set
	sessions := func(n, splits int, alike bool) draw {
		return func(random *rand.Rand, people typing) *score.Set {
			order := random.Perm(8)
			for user := range people {
				if !alike {
					order = random.Perm(8)
				}
				people[user] = pick(people[user], order[:n])
			}
			return people.scores(splits)
		}
	}
	groups := func(of func(user int) int) draw {
		return func(_ *rand.Rand, people typing) *score.Set {
			people = slice.Map(people, func(sessions [][][]float64) [][][]float64 { return sessions[3:] })
			return label(people.scores(1), "group", func(user int) string { return strconv.Itoa(of(user)) })
		}
	}
	if testing.Short() {
		*studies = 3
	}
	found, total := 0, 0
	for _, c := range []struct {
		name, label string
		draw        draw
	}{
		{"8 sessions, one order", Lag, sessions(8, 7, true)}, {"8 sessions, own orders", Lag, sessions(8, 7, false)},
		{"5 sessions, one order", Lag, sessions(5, 4, true)}, {"one split, one order", Lag, sessions(8, 1, true)},
		{"one split of 4, one order", Lag, sessions(4, 1, true)},
		{"halves", "group", groups(func(user int) int { return user % 2 })},
		{"a fifth", "group", groups(func(user int) int { return min(user%5, 1) })},
		{"bins", "group", groups(func(user int) int { return user })},
	} {
		for _, users := range []int{10, 30} {
			random, n := parallel.Random(1, c.name), 0
			for range *studies {
				b := breakdownOf(t, c.draw(random, pick(all, random.Perm(len(all))[:users])), c.label)
				if len(b.Contrasts) == 0 {
					t.Fatal(c.name, "has no contrast")
				}
				if slices.ContainsFunc(b.Contrasts, func(c Contrast) bool { return c.P < 0.05 }) {
					n++
				}
			}
			t.Logf("%s, %d users: %.1f %%", c.name, users, 100*float64(n)/float64(*studies))
			found, total = found+n, total+*studies
		}
	}
	if 100*found > 6*total {
		t.Errorf("%d of %d studies found a difference", found, total)
	}
}

func TestTheCMUTypistsAge(t *testing.T) {
	b := breakdownOf(t, readCMU(t).scores(7), Lag)
	if trend := b.Contrasts[0]; len(b.Subsets) != 7 || trend.Low <= 0 || trend.P > 0.05 {
		t.Errorf("%d lags, and the trend is %+v", len(b.Subsets), trend)
	}
}

// madeUp has scores that tell users apart, but for those that a function changes.
func madeUp(users, sessions int, value func(user, model, lag int) float64) *score.Set {
	set := typing(slices.Repeat([][][][]float64{slices.Repeat([][][]float64{make([][]float64, 50)}, sessions)}, users)).
		scores(sessions - 1)
	for trained, table := range set.Tables {
		for i, test := range table.Tests {
			session, _ := strconv.Atoi(set.Takes[test.Takes[0]].Session)
			for model := range users {
				table.Row(i)[model] = value(test.User, model, session-trained)
			}
		}
	}
	return set
}

func TestEachLagHasItsOwnTests(t *testing.T) {
	// At a lag of n, the first n of 10 users are missed, so the accuracy falls by 10 points a session.
	set := madeUp(10, 6, func(user, model, lag int) float64 {
		switch {
		case user != model:
			return 0
		case user < lag:
			return -1
		}
		return 1
	})
	set.WinnerOnly = true
	b := breakdownOf(t, set, Lag)
	for i, s := range b.Subsets {
		if s.Name != strconv.Itoa(i+1) || s.Misidentified != (metric.Share{
			Errors: float64((5 - i) * 5 * (i + 1)), Trials: float64((5 - i) * 50),
		}) {
			t.Errorf("got %+v", s.Errors)
		}
	}
	if trend := b.Contrasts[0]; len(b.Subsets) != 5 || math.Abs(trend.Value+0.1) > 1e-12 {
		t.Errorf("%d lags, and the trend is %+v", len(b.Subsets), trend)
	}
}

func TestImpostorsOfTheSameGroupAreCountedApart(t *testing.T) {
	// Odd users are accepted as each other, and nobody else is.
	set := madeUp(20, 2, func(user, model, _ int) float64 {
		if user == model || user%2 == 1 && model%2 == 1 {
			return 1
		}
		return 0
	})
	b := breakdownOf(t, label(set, "sex", func(user int) string { return []string{"f", "m"}[user%2] }), "sex")
	for i, s := range b.Subsets {
		if s.Users != 10 || s.Within.Value != float64(i) || s.Across.Value != 0 {
			t.Errorf("got %+v", s)
		}
	}
	accuracy, far := b.Contrasts[0], b.Contrasts[2]
	if accuracy.Of != "m" || math.Abs(accuracy.Value+0.9) > 1e-12 || accuracy.P > 0.05 || far.Value != 0.5 {
		t.Errorf("got %+v", b.Contrasts)
	}
}

func TestNumbersGoIntoBins(t *testing.T) {
	got := binned([]string{"61", "9", "20", "", "20", "35", "40.5", "100", "NA", "22", "58"})
	young, middle, old := "9 to 20", "22 to 40.5", "58 to 100"
	if !slices.Equal(got, []string{old, young, young, "", young, middle, middle, old, "NA", middle, old}) {
		t.Errorf("got %q", got)
	}
}
