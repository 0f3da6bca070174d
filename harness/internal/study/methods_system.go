package study

import (
	"cmp"
	"fmt"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/pipeline"
)

// systemSentences tell how a take became its scores.
func systemSentences(point *experiment.Point, columns int, ranges map[string]string) (sentences []string) {
	parts := point.System.Parts()
	if len(parts) > 1 {
		weights := "with given weights"
		if point.System.LearnsWeights() {
			weights = "with weights from a logistic regression on held-out scores that involved no test"
		}
		sentences = append(sentences, fmt.Sprintf("The scores of %d systems were added, %s.", len(parts), weights))
	}
	var before []string
	for _, part := range parts {
		own := nonEmpty(slices.Concat(inputSentences(point, part, columns, ranges), modelSentences(point, part))...)
		switch {
		case len(own) > 1 && len(before) > 1 && slices.Equal(own[1:], before[1:]):
			same := fmt.Sprintf("The system %q differed only as follows.", part.Name)
			sentences = append(sentences, same, own[0])
		case part.Name != "":
			sentences = append(sentences, fmt.Sprintf("The system %q was as follows.", part.Name))
			sentences = append(sentences, own...)
		default:
			sentences = append(sentences, own...)
		}
		before = own
	}
	return sentences
}

func modelSentences(point *experiment.Point, part pipeline.Part) (sentences []string) {
	if part.Scores != "" {
		return []string{"The scores came from another program, which was given the same folds."}
	}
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
		sentences = append(sentences, classifierSentence(*part.Classifier, others, rivals))
	}
	if part.Normalise != nil {
		d := describeSettings(*part.Normalise)
		sentences = append(sentences, "Scores were normalised (adaptive symmetric normalisation) against "+others+
			d.say(", using the highest {share:%} of those scores")+d.rest()+".")
	}
	return sentences
}

func inputSentences(point *experiment.Point, part pipeline.Part, columns int, ranges map[string]string) []string {
	if part.Scores != "" {
		return nil
	}
	var sentences []string
	switch part.InputKind() {
	case pipeline.Audio:
		training, _ := point.AudioFor(part)
		d, tests := describeSettings(training), describeSettings(point.TestAudio)
		if !slices.Contains(part.Audio.Keys, "length") {
			d.replace("length", ranges["audio.length"])
		}
		tests.replace("length", ranges["test_audio.length"])
		sentences = []string{
			sentence("Each take was", audioClauses(d), d.rest()),
			sentence("Test takes, but not training takes, were", audioClauses(tests), tests.rest()),
		}
	case pipeline.Table:
		if columns > 0 {
			sentences = []string{"Each take was given as a vector of " + wording.Count(columns, "value") + "."}
		}
	case pipeline.Files:
		sentences = []string{"The features had been computed by another program."}
	}
	if part.Features != nil {
		sentences = append(sentences, featureSentences(*part.Features)...)
	}
	return sentences
}

func audioClauses(d *described) []string {
	mark := func(key string) string {
		if d.value(key) == "onset" {
			return "the onset of the sound"
		}
		return d.value(key)
	}
	var clauses []string
	if channel := d.value("channel"); channel == "left" || channel == "right" {
		clauses = append(clauses, "reduced to the "+channel+" channel")
	} else if channel != "" && channel != "mean" {
		clauses = append(clauses, "reduced to channel "+channel)
	}
	if d.value("offset") == "remove" {
		clauses = append(clauses, "corrected for DC offset")
	}
	clauses = append(clauses, d.sayAll("resampled to {rate} Hz")...)
	if start := mark("start"); start != "" {
		clauses = append(clauses, "cut to begin at "+start)
	}
	if end := mark("end"); end != "" {
		clauses = append(clauses, "cut to end at "+end)
	}
	return append(clauses, nonEmpty(d.say("shortened to at most {length}"), noiseClause(d))...)
}

func noiseClause(d *described) string {
	kind := d.value("noise.type")
	if d.value("noise.file") != "" {
		kind = "recorded"
	}
	return d.say("mixed with " + kind + " noise at an SNR of {noise.snr} dB")
}

func featureSentences(s feature.Settings) (sentences []string) {
	d := describeSettings(s)
	d.value("files")
	statistics := map[string]string{"mean": "mean", "mean-sd": "mean and standard deviation"}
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

func classifierSentence(s classifier.Settings, others, rivals string) string {
	d := describeSettings(s)
	d.replace("others", others)
	d.replace("rivals", rivals)
	return d.part(s.Type.Value, "Tests were scored by the classifier "+d.value("type")) + d.rest() + "."
}
