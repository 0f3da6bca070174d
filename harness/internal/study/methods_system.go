package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"earmark/harness/experiment"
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
	others := "the enrolled users' training takes"
	if point.Protocol.UserFolds > 0 {
		others = "the background users"
	}
	var before []string
	for _, part := range parts {
		own := nonEmpty(slices.Concat(inputSentences(point, part, columns, ranges), modelSentences(part, others))...)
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

func modelSentences(part pipeline.Part, others string) (sentences []string) {
	if part.Scores != "" {
		return []string{"The scores came from another program, which was given the same folds."}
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
		sentences = append(sentences, classifierSentence(describeSettings(*part.Classifier), others))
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
		sentences = append(sentences, featureSentences(describeSettings(*part.Features))...)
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

func featureSentences(d *described) []string {
	d.value("files")
	var text string
	switch preset := d.value("preset"); {
	case preset == "":
	case preset == "timings":
		text = "The features were the hold and flight times of the " + d.say("{presses} ") +
			"key presses that were heard"
	case preset == "response" && d.value("form") == "impulse":
		text = d.say("The features were {gate} of the impulse response from the probe to the take")
	case preset == "response":
		text = d.say("The features were the transfer function from the probe to the take, gated to {gate}, "+
			"in {filters} {scale} bands") + bandEdges(d)
	case slices.Contains([]string{"bands", "htk", "librosa", "skullconduct"}, preset):
		text = filterBankWords(d)
	default:
		text = "The features were those of " + preset
	}
	statistics := map[string]string{"mean": "mean", "mean-sd": "mean and standard deviation"}
	normalised, pooled := statistics[d.value("normalise")], statistics[d.value("pool")]
	var sentences []string
	if text != "" {
		sentences = append(sentences, text+d.rest()+".")
	}
	if normalised != "" {
		sentences = append(sentences, "Each feature's "+normalised+" over the take was normalised.")
	}
	if pooled != "" {
		sentences = append(sentences, "A take's frames were pooled into their "+pooled+".")
	}
	return sentences
}

func filterBankWords(d *described) string {
	scale := d.value("scale")
	scale = cmp.Or(map[string]string{"slaney": "Slaney mel", "erb": "ERB"}[scale], scale)
	filters := d.value("filters") + " " + scale + " filters" + bandEdges(d)
	text := "The features were the log outputs of " + filters
	if cepstra := d.say("{cepstra:cepstral coefficient}"); cepstra != "" {
		text = "The features were " + cepstra + " from " + filters
	}
	text += d.say("{subtract_level:?}, less their mean")
	energy := map[string]string{"c0": "c0", "log": "the log energy", "normalised": "the normalised log energy"}
	deltas := map[string]string{"1": "deltas", "2": "first and second deltas", "3": "three orders of deltas"}
	if further := nonEmpty(energy[d.value("energy")], deltas[d.value("deltas")]); len(further) > 0 {
		text += ", with " + wording.And(further)
	}
	if d.value("frame") == "whole" {
		text += ", from one spectrum of the whole take"
	} else {
		hop := d.value("hop")
		if strings.HasSuffix(hop, "%") {
			hop += " of a frame"
		}
		text += d.say(", in frames of {frame} every ") + hop + d.say("{average:?}, whose spectra were averaged")
	}
	text += d.say(", leaving out frames more than {drop_quiet} dB below the loudest")
	peers := map[string]string{"htk": "HTK", "librosa": "librosa"}
	if peer := peers[d.value("preset")]; peer != "" {
		text += "; other details followed " + peer
	}
	return text
}

func bandEdges(d *described) string { return d.say(" from {low} Hz") + d.say(" up to {high} Hz") }

// classifierWords has the parts of each classifier's sentence; see [described.say]. OTHERS is whom it learns from.
var classifierWords = map[string][]string{
	"knn": {"A test's score was its negated mean {distance} distance to the user's k = {k} nearest training takes",
		"{standardise:?}, on standardised features"},
	"template": {"A test's score was its negated {distance} distance to the {centre} of the user's " +
		"training takes",
		", with each feature divided by the user's own {scale}"},
	"hmm": {"Each user was modelled by a fully connected hidden Markov model of {states:state}, with " +
		"{mixtures:diagonal Gaussian} per state, and a test's score was its Viterbi log-likelihood per frame"},
	"gmm-ubm": {"A mixture of {mixtures:diagonal Gaussian} was learnt from OTHERS, its means were adapted to each " +
		"user with a relevance factor of {relevance}, and a test's score was the log-likelihood ratio"},
	"plda": {"Tests were scored by two-covariance PLDA, learnt from OTHERS",
		"{normalise_length:?}, after whitening and length normalisation"},
	"uncertain-plda": {"Tests were scored by heavy-tailed PLDA with {freedom} degrees of freedom, learnt from " +
		"OTHERS, in which each value counts by how well it was measured"},
	"student-t": {"A test's score was the log-likelihood ratio of a Student-t distribution for each feature, with " +
		"{freedom} degrees of freedom, between the user and OTHERS"},
	"svm": {"A support vector machine with an RBF kernel and C = {c} separated each user from OTHERS, " +
		"on standardised features"},
	"logistic": {"Tests were scored by multinomial logistic regression with an L2 penalty and C = {c}, on " +
		"standardised features, trained to separate each user from OTHERS"},
	"lda": {"Tests were scored by linear discriminant analysis on standardised features, trained to separate " +
		"each user from OTHERS"},
	"forest": {"Tests were scored by a random forest of {trees:tree}, trained to separate each user from OTHERS"},
	"one-class-svm": {"Each user was modelled by a one-class support vector machine with an RBF kernel and " +
		"nu = {nu}, on features standardised on that user's takes"},
}

func classifierSentence(d *described, others string) string {
	kind := d.value("type")
	text := cmp.Or(strings.Join(d.sayAll(classifierWords[kind]...), ""), "Tests were scored by the classifier "+kind)
	text += d.say(", with a covariance shrinkage of {shrinkage}") +
		d.say("{compress:?}, after compressing each value by asinh") +
		d.say("; a training take's weight halved with every {half_life:later take}")
	rivals := strings.Replace(others, "enrolled users' training takes", "other enrolled users", 1)
	return strings.NewReplacer(
		"each user from OTHERS", "each user from "+rivals,
		"OTHERS", others, "manhattan", "Manhattan", "euclidean", "Euclidean", "mahalanobis", "Mahalanobis",
		"cauchy", "Cauchy", "outliers distance", "outlier-count distance", "the filtered of", "the filtered mean of",
		"own mad", "own mean absolute deviation", "own sd", "own standard deviation",
	).Replace(text) + d.rest() + "."
}
