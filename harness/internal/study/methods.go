package study

import (
	"fmt"
	"slices"
	"strings"

	"earmark/harness/experiment"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/wording"
	"earmark/harness/setting"
)

// methods writes the paragraph that a paper needs, from the first point's settings.
func methods(e *experiment.Experiment, result *Result) string {
	point, data := &e.Points[0], result.Data[0]
	sentences := []string{fmt.Sprintf("The data (%s) holds %s by %s in %s.", data.Name,
		wording.Count(data.Takes, "take"), wording.Count(data.Users, "user"), wording.Count(data.Sessions, "session"))}
	if data.Simulated {
		sentences = append(sentences, "It is simulated, so its figures reproduce no paper's.")
	}
	parts := point.System.Parts()
	if len(parts) > 1 {
		weights := "given weights"
		if point.System.LearnsWeights() {
			weights = "weights from a logistic regression on held-out scores that involved no test"
		}
		sentences = append(sentences, fmt.Sprintf("The scores of %d systems were added, with %s.", len(parts), weights))
	}
	for _, part := range parts {
		sentences = append(sentences, partSentences(point, part, result.Columns)...)
	}
	return strings.Join(slices.Concat(sentences, protocolSentences(e, result.Points[0]), []string{
		"Trials were pooled over folds, and no test shared samples with a take that it was scored against.",
		"An EER is where the straight lines between ROC points cross FAR = FRR.",
		"Intervals are at 95 %, with the user as the unit.",
		fmt.Sprintf("All was computed by earmark %s with seed %d.", result.Version, point.Seed),
	}), " ")
}

func partSentences(point *experiment.Point, part pipeline.Part, columns int) (sentences []string) {
	add := func(format string, settings *setting.Node) {
		if len(settings.Keys) > 0 {
			sentences = append(sentences, fmt.Sprintf(format, spell(settings)))
		}
	}
	if part.Name != "" {
		sentences = append(sentences, fmt.Sprintf("For the system %q:", part.Name))
	}
	switch part.InputKind() {
	case pipeline.Audio:
		training, _ := point.AudioFor(part)
		add("Recordings were rendered from impulse responses (%s).", setting.Encode(point.Dataset.Render))
		add("The audio was prepared with %s.", setting.Encode(training))
		add("For the tests alone it had %s.", setting.Encode(point.TestAudio))
	case pipeline.Table:
		sentences = append(sentences, fmt.Sprintf("Each take was a row of %s.", wording.Count(columns, "value")))
	}
	add("The features had %s.", setting.Encode(part.Features))
	add("They were projected as learnt from the background users (%s).", setting.Encode(part.Project))
	add("The classifier had %s.", setting.Encode(part.Classifier))
	add("Scores were normalised against the background users (%s).", setting.Encode(part.Normalise))
	return sentences
}

// spell writes settings as running text, without those that are switched off.
func spell(settings *setting.Node) string {
	var phrases []string
	for i, key := range settings.Keys {
		name, value := strings.ReplaceAll(key.Text, "_", " "), settings.Values[i]
		switch {
		case value.Kind == setting.Mapping:
			phrases = append(phrases, name+" ("+spell(value)+")")
		case value.Text == "true":
			phrases = append(phrases, name)
		case !slices.Contains([]string{"false", "none", "0s"}, value.Text):
			phrases = append(phrases, name+" "+value.String())
		}
	}
	return strings.Join(phrases, ", ")
}

func protocolSentences(e *experiment.Experiment, first Point) []string {
	folds, protocol := 0, e.Points[0].Protocol
	for _, table := range first.Scores.Tables {
		folds += max(len(table.LeftOut), 1)
	}
	sentences := []string{
		fmt.Sprintf("The protocol (%s) gave %s.", spell(setting.Encode(protocol)), wording.Count(folds, "fold")),
	}
	if protocol.UserFolds > 0 {
		sentences = append(sentences, "It ran within each group of users, with the other groups as the background.")
	}
	if len(e.Points) > 1 {
		sentences = append(sentences, fmt.Sprintf(
			"These are the settings of the first of %d sweep points, over which %s varied.",
			len(e.Points), strings.Join(e.Keys, ", ")))
	}
	if len(e.Points) > 1 && e.Baseline != nil {
		sentences = append(sentences,
			"Differences from the baseline were paired by user, and their p-values corrected by Holm's method.")
	}
	return sentences
}
