package run_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/metric"
	"earmark/harness/score"
)

var pilots = flag.Int("pilots", 40, "draw this many studies for each check; the manual's figures need 300")

// realScores are those of two systems on the same real people, each tested against everyone.
type realScores struct {
	name, experiment, data string
	set                    []string
	metrics                []string

	systems [2]*score.Set
	random  *rand.Rand
}

// The constants of the predictions were chosen without the two texts.
func TestPredictionsOnRealScores(t *testing.T) {
	if testing.Short() {
		t.Skip("draws thousands of studies")
	}
	usual := []string{metric.Accuracy, metric.EER}
	withOpenSet := []string{metric.Accuracy, metric.EER, metric.OpenSetEER}
	for _, s := range []realScores{
		{name: "ears", experiment: "ears", data: "ari-hpir", metrics: withOpenSet, set: []string{
			"dataset.render.length=250ms",
			"sweep.system.features={a: {preset: skullconduct}, b: {preset: bands, low: 0}}",
		}},
		{name: "cmu", experiment: "timing-beyond", data: "cmu-keystroke", metrics: usual, set: []string{
			"dataset.select.take=[10, 20, 30, 40, 50]", "protocol={train: [1, 2, 3, 4]}", "system=[paper, student-t]",
		}},
		{name: "fixed", experiment: "key-logs", data: "key-logs", metrics: usual,
			set: []string{"dataset.keys=[fixed text]"}},
		{name: "free", experiment: "key-logs", data: "key-logs", metrics: usual,
			set: []string{"dataset.keys=[free text]"}},
	} {
		t.Run(s.name, func(t *testing.T) {
			points := shipped(t, s.experiment, s.data, s.set...).Points
			s.systems, s.random = [2]*score.Set{points[0].Scores, points[1].Scores}, parallel.Random(1, s.name)
			t.Run("populations", s.checkPopulations)
			for _, name := range s.metrics {
				t.Run("width/"+name, func(t *testing.T) { s.checkWidth(t, name) })
				t.Run("power/"+name, func(t *testing.T) { s.checkPower(t, name) })
				t.Run("margin/"+name, func(t *testing.T) { s.checkMargin(t, name) })
			}
		})
	}
}

// within logs a figure and holds it to its target, with room for the luck of few draws of that SD.
func within(t *testing.T, what string, got, low, high, sd float64) {
	t.Helper()
	t.Logf("%s: %.1f %%", what, 100*got)
	if luck := 2 * sd / math.Sqrt(float64(*pilots)); !(got >= low-luck && got <= high+luck) {
		t.Errorf("%s is %.3f, want %g to %g", what, got, low, high)
	}
}

func (s realScores) checkPopulations(t *testing.T) {
	options, everyone := metric.Options{Populations: []int{len(s.systems[0].Users)}}, len(s.systems[0].Users)
	for _, set := range s.systems {
		truth, _ := metric.Value(set, metric.Accuracy, options)
		var misses, covered []float64
		for i := range *pilots {
			pilot := metric.Analyse(studyOf(set, s.different(pilotSize(i))))
			e, _ := pilot.Estimate(fmt.Sprint(metric.AccuracyAt, everyone), options)
			misses = append(misses, e.Value-truth)
			covered = append(covered, indicator(e.Low <= truth && truth <= e.High))
		}
		within(t, "bias", stat.Mean(misses, nil), -0.05, 0.05, 0.1)
		within(t, "coverage", stat.Mean(covered, nil), 0.9, 1, 0.3)
	}
}

func (s realScores) checkWidth(t *testing.T, name string) {
	for _, set := range s.systems {
		var widths, predicted, held []float64
		for range *pilots / 5 {
			e, _ := metric.Analyse(studyOf(set, s.different(50))).Estimate(name, metric.Options{})
			widths = append(widths, e.High-e.Low)
		}
		truth := slice.Median(widths)
		for i := range *pilots {
			pilot := metric.NewPilot(studyOf(set, s.different(pilotSize(i))), name, metric.Options{})
			if pilot.Check() == nil {
				width := pilot.Width(50)
				predicted = append(predicted, width.Value)
				held = append(held, indicator(width.Low <= truth && truth <= width.High))
			}
		}
		t.Logf("%d of %d pilots have enough errors", len(held), *pilots)
		if 2*len(held) > *pilots { // otherwise only the unusually bad ones have
			within(t, "error of the median width", slice.Median(predicted)/truth-1, -0.15, 0.15, 0.3)
			within(t, "coverage", stat.Mean(held, nil), 0.85, 1, 0.3)
		}
	}
}

// checkPower makes a study of the size that each pilot asks for.
func (s realScores) checkPower(t *testing.T, name string) {
	truth := compared(t, s.systems[1], s.systems[0], name)
	var found []float64
	for i := range *pilots {
		users := s.anyone(pilotSize(i))
		pilotOf := func(set *score.Set) *metric.Pilot {
			return metric.NewPilot(studyOf(set, users), name, metric.Options{})
		}
		contrast, ok := pilotOf(s.systems[1]).Against(pilotOf(s.systems[0]))
		if !ok {
			continue
		}
		chance := func(users int) metric.Range { return contrast.Finds(users, 0.05) }
		if needed := metric.UsersFor(chance, func(p float64) bool { return p >= 0.8 }).Value; needed <= 100 {
			d := s.compareIn(t, s.anyone(int(needed)), name)
			found = append(found, indicator(d.P < 0.05 && d.Value*truth.Value > 0))
		}
	}
	within(t, fmt.Sprintf("power of %d studies", len(found)), stat.Mean(found, nil), 0.7, 0.9, 0.5)
}

// checkMargin takes the mean loss of the worse system, in studies of one size, as the margin.
func (s realScores) checkMargin(t *testing.T, name string) {
	if d := compared(t, s.systems[1], s.systems[0], name); (d.Value > 0) == metric.LargerIsBetter(name) {
		slices.Reverse(s.systems[:])
	}
	for _, size := range []int{10, 20} {
		var differences, worst []float64
		for range *pilots {
			d := s.compareIn(t, s.anyone(size), name)
			differences, worst = append(differences, d.Value), append(worst, d.Worst)
		}
		margin := math.Abs(stat.Mean(differences, nil))
		noWorse := slice.Map(worst, func(worst float64) float64 { return indicator(worst < margin) })
		within(t, fmt.Sprint("called no worse among ", size), stat.Mean(noWorse, nil), 0, 0.06, 0.25)
	}
}

func (s realScores) compareIn(t *testing.T, users []int, name string) metric.Difference {
	return compared(t, studyOf(s.systems[1], users), studyOf(s.systems[0], users), name)
}

func compared(t *testing.T, system, baseline *score.Set, name string) metric.Difference {
	d, err := metric.Compare(system, baseline, name, metric.Options{})
	must(t, err)
	return d
}

func pilotSize(i int) int { return 10 + i%11 }

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func (s realScores) different(n int) []int { return s.random.Perm(len(s.systems[0].Users))[:n] }

// anyone draws with replacement, so that studies vary as they do among very many people.
func (s realScores) anyone(n int) (users []int) {
	for range n {
		users = append(users, s.random.IntN(len(s.systems[0].Users)))
	}
	return users
}

// studyOf keeps some users' scores. One who is drawn twice does not meet their own copy.
func studyOf(set *score.Set, users []int) *score.Set {
	drawn, takes := &score.Set{}, map[[2]int]int{}
	for i := range users {
		drawn.Users = append(drawn.Users, strconv.Itoa(i))
	}
	for _, from := range set.Tables {
		var table score.Table
		for i, user := range users {
			table.Models = append(table.Models, score.Model{User: i, ID: len(drawn.Tables)*len(users) + i})
			if from.LeftOut != nil {
				table.LeftOut = append(table.LeftOut, i)
			}
			for row, test := range from.Tests {
				if test.User != user {
					continue
				}
				take := [2]int{i, test.Takes[0]}
				if _, seen := takes[take]; !seen {
					takes[take] = len(takes)
				}
				table.Tests = append(table.Tests, score.Test{Takes: []int{takes[take]}, User: i, Claims: test.Claims})
				for j, model := range users {
					value := from.Row(row)[model]
					if model == user && j != i {
						value = math.Inf(-1)
					}
					table.Scores = append(table.Scores, value)
				}
			}
		}
		drawn.Tables = append(drawn.Tables, table)
	}
	drawn.Takes = make([]score.Take, len(takes))
	return drawn
}
