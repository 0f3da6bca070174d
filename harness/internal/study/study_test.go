package study

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"earmark/harness/dataset"
	"earmark/harness/experiment"
	"earmark/harness/internal/store"
	"earmark/harness/metric"
	"earmark/harness/score"
)

func TestOnlySystemsCompeteForTheStar(t *testing.T) {
	point := func(eer float64, values ...string) Point {
		return Point{Values: values, Summary: metric.Summary{Estimates: []metric.Estimate{{Name: "eer", Value: eer}}}}
	}
	run := Result{Metric: metric.EER, Keys: []string{"test_audio.snr", "system.classifier"}, Points: []Point{
		point(0.3, "0", "knn"), point(0.2, "0", "svm"), point(0.01, "30", "knn"), point(0.02, "30", "svm"),
	}}
	stars := func() []int {
		return slices.DeleteFunc(run.AllPoints(), func(i int) bool { return !run.IsBestSystem(i) })
	}
	if got := stars(); !slices.Equal(got, []int{1, 2}) {
		t.Errorf("points %v have stars", got)
	}
	run.Keys[1] = "protocol.users"
	if got := stars(); len(got) > 0 {
		t.Errorf("conditions %v have stars", got)
	}
}

func TestVerdictAllowsForStepsOfTheCurve(t *testing.T) {
	// Of 200 strangers, so many outscore every genuine trial. Of 1,000 genuine trials, so many are always wrong.
	verdict := func(strangers, wrong int) Verdict {
		scores := metric.Scores{Genuine: slices.Repeat([]float64{1}, 1000), Impostor: make([]float64, 200)}
		copy(scores.Impostor, slices.Repeat([]float64{2}, strangers))
		copy(scores.Genuine, slices.Repeat([]float64{math.Inf(-1)}, wrong))
		figure := experiment.Figure{Metric: "far_at_tar_97", Value: 0.102, Tolerance: 0.002}
		return judge(figure, metric.AnalyseScores(scores), metric.Defaults()).Verdict
	}
	for _, c := range []struct {
		strangers, wrong int
		want             Verdict
	}{{20, 0, Agrees}, {20, 31, Agrees}, {21, 0, Differs}, {10, 0, Differs}, {30, 31, Differs}, {20, 40, Differs}} {
		if got := verdict(c.strangers, c.wrong); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

// postures has users who are always recognised while sitting, and never while walking.
func postures(users ...string) *score.Set {
	set, table := &score.Set{Users: users}, score.Table{}
	for user := range users {
		table.Models = append(table.Models, score.Model{User: user, ID: user})
		for take, posture := range []string{"sitting", "walking"} {
			table.Tests = append(table.Tests, score.Test{Takes: []int{len(set.Takes)}, User: user})
			set.Takes = append(set.Takes, score.Take{
				User: user, Take: strconv.Itoa(take), Labels: map[string]string{"posture": posture},
			})
			row := make([]float64, len(users))
			row[user] = float64(1 - 2*take)
			table.Scores = append(table.Scores, row...)
		}
	}
	set.Tables = []score.Table{table}
	return set
}

func TestBreakdownByLabel(t *testing.T) {
	run := Result{Options: metric.Defaults(), Points: []Point{{Scores: postures("a", "b", "c", "d")}}}
	run.Options.By = []string{"posture"}
	all, err := run.Breakdowns(t.Context())
	if err != nil || len(all[0].Subsets) != 2 {
		t.Fatal(all, err)
	}
	for i, value := range all[0].Subsets {
		wrong := float64(i)
		if value.Misidentified.Rate() != wrong || value.Summary.Estimates[0].Value != 1-wrong ||
			value.Summary.Estimates[1].Value != wrong {
			t.Errorf("got %+v", value)
		}
	}
	setup := &experiment.Setup{Metrics: run.Options}
	if CheckBy(setup, []string{"posture"}) != nil || CheckBy(setup, []string{"room"}) == nil {
		t.Error("metrics.by needs its label, and no more")
	}
}

func TestAComparisonListsRecordedDataOnce(t *testing.T) {
	run := func(name string) NamedRun {
		scores := postures("a", "b", "c")
		return NamedRun{name, &Result{
			Metric: metric.Accuracy, Options: metric.Defaults(),
			Data:   []store.Data{{Name: "study", Collection: &dataset.Collection{Withdrawn: 1}}},
			Points: []Point{{Scores: scores, Summary: metric.Summarise(scores, metric.Defaults())}},
		}}
	}
	all, err := CompareRuns(t.Context(), []NamedRun{run("one"), run("two")}, "", 0)
	if err != nil || len(all.Data) != 1 {
		t.Errorf("got %+v, %v", all, err)
	}
}
