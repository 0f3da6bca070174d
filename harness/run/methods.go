package run

import (
	"fmt"
	"slices"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/experiment"
	"earmark/harness/internal/store"
	"earmark/harness/internal/wording"
	"earmark/harness/setting"
)

// methods writes the paragraph that a paper needs, from the first point's settings.
func (p *Plan) methods() string {
	e, v := p.experiment, p.evaluations[0]
	sentences := []string{v.corpus.sentence()}
	if len(v.parts) > 1 {
		weights := "given weights"
		if v.point.System.LearnsWeights() {
			weights = "weights from a logistic regression on held-out scores that involved no test"
		}
		sentences = append(sentences, fmt.Sprintf("The scores of %d systems were added, with %s.", len(v.parts), weights))
	}
	for _, each := range v.parts {
		sentences = append(sentences, each.sentences(v.point)...)
	}
	sentences = append(sentences, protocolSentence(v), sweepSentence(e),
		"Trials were pooled over folds, and no test shared samples with a take that it was scored against.",
		"An EER is where the straight lines between ROC points cross FAR = FRR. Intervals are at 95 %, with the user as the unit.",
		fmt.Sprintf("All was computed by earmark %s with seed %d.", store.Version(), v.point.Seed))
	return strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
}

func (c *corpus) size() string {
	return fmt.Sprintf("%s by %s in %s", wording.Count(len(c.Takes), "take"), wording.Count(len(c.roster.Users), "user"),
		wording.Count(len(dataset.Distinct(c.Takes, "session")), "session"))
}

func (c *corpus) sentence() string {
	sentence := fmt.Sprintf("The data (%s) holds %s.", c.Name, c.size())
	if c.Simulated {
		sentence += " It is simulated, so its figures reproduce no paper's."
	}
	return sentence
}

func (each part) sentences(point *experiment.Point) (sentences []string) {
	add := func(format string, settings *setting.Node) {
		if len(settings.Keys) > 0 {
			sentences = append(sentences, fmt.Sprintf(format, spell(settings)))
		}
	}
	if each.Name != "" {
		sentences = append(sentences, fmt.Sprintf("For the system %q:", each.Name))
	}
	if each.ReadsAudio() {
		add("Recordings were rendered from impulse responses (%s).", setting.Encode(point.Dataset.Render))
		add("The audio was prepared with %s.", setting.Encode(each.training.settings.Audio))
		add("For the tests alone it had %s.", setting.Encode(point.TestAudio))
	} else if each.training.files == nil {
		sentences = append(sentences, fmt.Sprintf("Each take was a row of %s.", wording.Count(len(each.training.Columns), "value")))
	}
	add("The features had %s.", setting.Encode(each.Features))
	add("They were projected as learnt from the background users (%s).", setting.Encode(each.Project))
	add("The classifier had %s.", setting.Encode(each.Classifier))
	add("Scores were normalised against the background users (%s).", setting.Encode(each.Normalise))
	return sentences
}

// spell writes settings as running text, without those that are switched off.
func spell(settings *setting.Node) string {
	var phrases []string
	for i, key := range settings.Keys {
		switch name, value := strings.ReplaceAll(key.Text, "_", " "), settings.Values[i]; {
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

func (s splits) count() int {
	count := 0
	for _, fold := range s.folds {
		count += max(len(fold.LeftOut), 1)
	}
	return count
}

func protocolSentence(v *evaluation) string {
	sentence := fmt.Sprintf("The protocol (%s) gave %s.", spell(setting.Encode(v.point.Protocol)), wording.Count(v.splits.count(), "fold"))
	if v.point.Protocol.UserFolds > 0 {
		sentence += " It ran within each group of users, with the other groups as the background."
	}
	return sentence
}

func sweepSentence(e *experiment.Experiment) string {
	if len(e.Points) == 1 {
		return ""
	}
	sentence := fmt.Sprintf("These are the settings of the first of %d sweep points, over which %s varied.", len(e.Points), strings.Join(e.Keys, ", "))
	if e.Baseline != nil {
		sentence += " Differences from the baseline were paired by user, and their p-values corrected by Holm's method."
	}
	return sentence
}
