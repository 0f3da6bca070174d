package study

import (
	"fmt"
	"slices"
	"strings"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/metric"
)

// methods writes the paragraph that a paper needs, about the point that the report shows in detail.
func (r *Result) methods(e *experiment.Experiment) string {
	if r.FromFormat1 {
		return "This run was stored in format 1, which kept no account of its methods. Its first report has one."
	}
	shown := r.Detail("")
	if i := slices.IndexFunc(r.Choices, func(c Choice) bool { return c.Point == shown }); i >= 0 {
		shown = r.Choices[i].Chosen
	}
	settings, point := &e.Points[shown], &r.Points[shown]
	columns := r.Columns
	if len(r.Data) > 1 {
		columns = 0 // it may be another dataset's
	}
	return strings.Join(nonEmpty(slices.Concat(
		r.dataSentences(settings, point),
		systemSentences(settings, columns),
		protocolSentences(settings, point),
		r.sweepSentences(e, shown),
		r.metricSentences(point),
		point.importanceSentences(),
		r.findingSentences(),
		[]string{fmt.Sprintf("All results were computed with earmark %s and seed %d.", r.Version, settings.Seed)},
	)...), " ")
}

func protocolSentences(settings *experiment.Point, point *Point) []string {
	d := describeSettings(settings.Protocol)
	folds := 0
	for _, table := range point.Scores.Tables {
		folds += max(len(table.LeftOut), 1)
	}
	session := "session"
	if settings.Dataset.Sessions.SplitsOneSitting() {
		session = "part"
		if d.value("by") == "session" {
			d.replace("by", session)
		}
	}
	split := d.part(settings.Protocol.Type.Value, "The folds were those of the protocol "+d.value("type"))
	sentences := d.sayAll(
		"The users were divided into {user_folds} groups, each evaluated with the others as its background.",
		"Impostors were limited to their first {impostors.takes:take} of a "+session+".",
		"Training was limited to takes with {train_where}.",
		"Tests were limited to takes with {test_where}.",
		"Each user enrolled with {train_takes:take}, drawn at random.",
		"The evaluation used {users} of the users, drawn at random.",
		"Impostors' takes came from these "+session+"s: {impostors.sessions}.",
		"A test's score was the mean over {attempts} consecutive takes.",
		"The random draws were made {repeats} times.",
	)
	for _, attacks := range d.sections("attacks") {
		sentences = append(sentences,
			attacks.say("Attacks ({values}) were kept out of training, and tried against their targets' models."))
	}
	if folds > 1 {
		sentences = append(sentences, fmt.Sprintf("Trials were pooled over %d folds.", folds))
	}
	d.value("leaks") // what was dropped is told with the results
	return slices.Insert(sentences, 0, split+d.rest()+".")
}

func (r *Result) sweepSentences(e *experiment.Experiment, shown int) (sentences []string) {
	var varied, here []string
	for k, key := range e.Keys {
		value := func(p experiment.Point) string { return WithUnit(key, p.Values[k]) }
		values := slice.Distinct(slice.Map(e.Points, value))
		if len(values) > 12 {
			values = []string{values[0], values[1], "…", values[len(values)-1]}
		}
		if len(values) > 1 {
			varied = append(varied, "the "+KeyTitle(key)+" ("+strings.Join(values, ", ")+")")
			here = append(here, KeyTitle(key)+" "+value(e.Points[shown]))
		}
	}
	if varied != nil {
		sentences = []string{
			"The experiment varied " + wording.And(varied) + ".",
			"The description above is for " + wording.And(here) + ".",
		}
	}
	if len(r.Choices) > 0 {
		sentences = append(sentences, "For the selected results, each group's "+
			wording.And(slice.Map(e.Select, KeyTitle))+" was chosen on the other groups' trials.")
	}
	if len(r.Comparisons) > 0 {
		sentences = append(sentences,
			"Differences from the baseline were paired by user, and their p-values corrected by Holm's method.")
		sentences = append(sentences, r.marginSentences()...)
	}
	return sentences
}

func (r *Result) metricSentences(point *Point) (sentences []string) {
	add := func(applies bool, text string) {
		if applies {
			sentences = append(sentences, text)
		}
	}
	has := func(prefix string) bool {
		return slices.ContainsFunc(point.Summary.Estimates, func(e metric.Estimate) bool {
			return strings.HasPrefix(e.Name, prefix)
		})
	}
	failures, leaks := "Failures to acquire", len(point.Leaks)
	if len(r.Points) == 1 {
		failures += " (" + wording.Count(len(point.NotAcquired), "take") + ")"
	}
	add(slices.ContainsFunc(r.Points, func(p Point) bool { return len(p.NotAcquired) > 0 }),
		failures+" were left out of training, and counted as errors in tests.")
	add(leaks > 0, "Tests that repeated a training take ("+wording.Count(leaks, "take")+") were left out.")
	add(has(metric.EER), "The EER was interpolated linearly between ROC points.")
	add(has(metric.AccuracyAt), "The accuracy among other numbers of users is a prediction, from a probit-normal "+
		"model of each test's chance of beating one rival.")
	add(has(metric.AttackRate), "Attack rates were measured at its threshold.")
	add(has(metric.BalancedAccuracy), "Balanced accuracy, precision, recall and F1 are means over users, at a "+
		"threshold for equal errors that was set without the tested users.")
	add(true, "The 95 % confidence intervals treat the user as the unit of sampling.")
	return sentences
}

// findingSentences tells each finding once. It covers every point, as the tables do.
func (r *Result) findingSentences() (sentences []string) {
	var findings audit.Findings
	points := map[audit.Finding]int{}
	for _, point := range r.Points {
		findings = append(findings, point.Findings...)
		for _, f := range point.Findings {
			points[f]++
		}
	}
	for _, f := range slice.Distinct(findings) {
		figures := "results"
		switch f.Kind {
		case audit.NotRecorded:
			sentences = append(sentences, "The length "+f.Reason()+".")
			continue
		case audit.SeenImpostors, audit.OutsideModel:
			figures = "verification results"
		case audit.SeenAttackers:
			figures = "rates of " + f.Attack + " attacks"
		}
		if points[f] < len(r.Points) {
			figures += " of some points"
		}
		sentences = append(sentences, "The "+figures+" are optimistic, because "+f.Reason()+".")
	}
	return sentences
}
