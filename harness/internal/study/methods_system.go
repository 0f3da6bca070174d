package study

import (
	"cmp"
	"fmt"
	"slices"

	"earmark/harness/experiment"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/pipeline"
)

// systemSentences tell how a take became its scores.
func systemSentences(point *experiment.Point, columns int) (sentences []string) {
	parts := point.System.Parts()
	if len(parts) > 1 {
		weights := "with given weights"
		if point.System.LearnsWeights() {
			weights = "with weights from a logistic regression on held-out scores that involved no test"
		}
		sentences = append(sentences, fmt.Sprintf("The scores of %d systems were added, %s.", len(parts), weights))
	}
	for _, part := range parts {
		if part.Name != "" {
			sentences = append(sentences, fmt.Sprintf("The system %q was as follows.", part.Name))
		}
		if part.Scores != "" {
			sentences = append(sentences, "The scores came from another program, which was given the same folds.")
		} else {
			sentences = slices.Concat(sentences, inputSentences(point, part, columns), modelSentences(point, part))
		}
	}
	return sentences
}

func modelSentences(point *experiment.Point, part pipeline.Part) (sentences []string) {
	others, rivals := "the enrolled users' training takes", "the other enrolled users"
	if point.Protocol.UserFolds > 0 {
		others, rivals = "the background users", "the background users"
	}
	system := describeSettings(part.System)
	copies := slice.Map(system.sections("augment"), func(d *described) string {
		return "one " + cmp.Or(wording.And(audioClauses(d)), "altered") + d.rest()
	})
	sentences = append(sentences, sentence("The training data was augmented with copies of each take:", copies, ""))
	if part.Project != nil {
		d := describeSettings(*part.Project)
		how := map[string]string{"whiten": "whitened", "lda": "projected by linear discriminant analysis"}
		sentences = append(sentences, "The features were "+how[d.value("type")]+
			d.say(" to at most {dimensions:dimension}")+", as learnt from "+others+d.rest()+".")
	}
	if part.Classifier != nil {
		d := describeSettings(*part.Classifier)
		d.replace("others", others)
		d.replace("rivals", rivals)
		plain := "Tests were scored by the classifier " + d.value("type")
		sentences = append(sentences, d.part(part.Classifier.Type.Value, plain)+d.rest()+".")
	}
	if part.Normalise != nil {
		d := describeSettings(*part.Normalise)
		sentences = append(sentences, "Scores were normalised (adaptive symmetric normalisation) against "+others+
			d.say(", using the highest {share:%} of those scores")+d.rest()+".")
	}
	return sentences
}

func inputSentences(point *experiment.Point, part pipeline.Part, columns int) []string {
	var sentences []string
	switch part.InputKind() {
	case pipeline.Audio:
		training, _ := point.AudioFor(part)
		d, tests := describeSettings(training), describeSettings(point.TestAudio)
		sentences = []string{
			sentence("Each take was", audioClauses(d), d.rest()),
			sentence("Test takes, but not training takes, were", audioClauses(tests), tests.rest()),
		}
	case pipeline.Table:
		if columns > 0 && !part.Joins() {
			sentences = []string{"Each take was given as a vector of " + wording.Count(columns, "value") + "."}
		}
	}
	if part.Features != nil {
		sentences = append(sentences, featureSentences(*part.Features)...)
	}
	if _, shortened := point.ForTests(part); shortened {
		sentences = append(sentences, "Tests were cut to their first "+wording.Count(point.TestKeys, "key")+".")
	}
	return sentences
}

func audioClauses(d *described) []string {
	var channel, offset string
	switch name := d.value("channel"); name {
	case "", "mean":
	case "left", "right":
		channel = "reduced to the " + name + " channel"
	default:
		channel = "reduced to channel {channel}"
	}
	if d.value("offset") == "remove" {
		offset = "corrected for DC offset"
	}
	for _, key := range []string{"start", "end"} {
		if d.value(key) == "onset" {
			d.replace(key, "the onset of the sound")
		}
	}
	if d.value("noise.file") != "" {
		d.replace("noise.type", "recorded")
	}
	return d.sayAll(channel, offset, "resampled to {rate} Hz", "cut to begin at {start}", "cut to end at {end}",
		"shortened to at most {length}", "mixed with {noise.type} noise at an SNR of {noise.snr} dB")
}

func featureSentences(s feature.Settings) (sentences []string) {
	if s.Join != nil {
		for _, set := range s.Sets() {
			sentences = append(sentences, fmt.Sprintf("The feature set %q was as follows.", set.Name))
			set.Name = ""
			sentences = append(sentences, featureSentences(set)...)
		}
		return append(sentences, "These sets were joined, and each value was standardised by its mean and SD "+
			"over the takes that the system learnt from.")
	}
	d := describeSettings(s)
	if d.value("files") != "" {
		sentences = append(sentences, "The features had been computed by another program.")
	}
	if d.value("input") != "" {
		sentences = append(sentences, "The features were the values of the dataset's table.")
	}
	statistics := map[string]string{
		"mean": "mean", "mean-sd": "mean and standard deviation",
		"stats": "mean, standard deviation, skewness, kurtosis and quartiles",
	}
	normalised, pooled := statistics[d.value("normalise")], statistics[d.value("pool")]
	if preset := d.value("preset"); preset != "" {
		sentences = append(sentences, d.part(s.Preset.Value, "The features were those of "+preset)+d.rest()+".")
	}
	if normalised != "" {
		sentences = append(sentences, "Each feature's "+normalised+" over the take was normalised.")
	}
	if pooled != "" {
		sentences = append(sentences, "A take's frames were pooled into their "+pooled+".")
	}
	return sentences
}
