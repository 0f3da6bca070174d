package survey

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
)

// The systems and these limits were chosen by measurement. docs/results.md has the figures.
const (
	usersForCohort = 5  // with fewer, there is too little to normalise a score against
	usersForFolds  = 10 // with fewer, half of them are too small a background
	usersForPLDA   = 40 // a background of that many shows how people differ
	takesForSpread = 3  // of one user

	speechRate = 16000
)

// system is a drafted system, and what it asks of the other sections.
type system struct {
	features, classifier line
	normalises           bool
	userFolds            int
	renders              bool // the files are impulse responses
	rate                 int  // to resample to, or 0
	startsAtOnset        bool // silence before the sound would do it harm
}

func (s system) lines() []line {
	lines := slices.DeleteFunc([]line{s.features, s.classifier}, func(l line) bool { return l.text == "" })
	if s.normalises {
		lines = append(lines, line{"normalise: {type: as-norm}", "so that one threshold suits all users"})
	}
	return lines
}

// with gives the system a classifier.
func (s system) with(classifier, comment string) system {
	s.classifier = line{"classifier: {type: " + classifier + "}", comment}
	return s
}

// systems lists those that suit the data, the best first. Each kind of vector ends with the one that asks least.
func (s *Survey) systems(p split) (systems []system) {
	add := func(best system) {
		plain := best.with("knn", "")
		if s.sounds == nil {
			plain = best.with("knn, standardise: true", "each row is a feature vector")
		}
		plain.normalises, plain.userFolds = false, 0
		systems = append(systems, best, plain)
	}
	base := system{normalises: p.users >= usersForCohort}
	if p.users >= usersForFolds {
		base.userFolds = 2
	}
	renders := s.holdsResponses()
	switch {
	case s.holdsOnlyKeys():
		return s.forKeys(base, p)
	case s.sounds == nil:
		add(s.forTable(base, p))
		return systems
	case s.Settings.Probe != "" || renders:
		base.renders = renders
		add(forProbe(base, p))
		if s.Probe != "" || renders { // only a probe that was guessed may be given up
			return systems
		}
	}
	if s.mostly(func(c *character) bool { return c.steady }) {
		add(forSteadySound(base, p))
	} else if presses := s.phraseLength(); presses > 0 && p.trainingTakes >= takesForSpread {
		phrase := base.with("student-t", "")
		phrase.features = line{
			fmt.Sprintf("features: {preset: timings, presses: %d}", presses),
			"each take sounds like that many keys; correct the number if need be",
		}
		systems = append(systems, phrase)
	}
	if s.mostly(func(c *character) bool { return c.low }) {
		base.rate = speechRate
	}
	// A mixture that is learnt from a few users is a poor model of other people.
	if p.users >= usersForFolds || base.normalises && !s.mostly(func(c *character) bool { return c.clicks }) {
		base.features = line{"features: {preset: htk, filters: 40, cepstra: 30}", "a take is many frames"}
		systems = append(systems, base.with("gmm-ubm, mixtures: 16", ""))
	}
	base.features = line{"features: {preset: htk, filters: 40, cepstra: 30, deltas: 0, pool: mean}", ""}
	base.normalises = false
	add(base.with("logistic", "it needs no background of many users"))
	return systems
}

func (s *Survey) holdsResponses() bool {
	var length time.Duration // of the first; responses are all cut to one length
	return s.Settings.Probe == "" && s.Settings.Cut == nil && s.mostly(func(c *character) bool {
		length = cmp.Or(length, c.length)
		return c.impulsive && c.length == length
	})
}

func (s *Survey) forTable(base system, p split) system {
	switch {
	case p.trainingTakes < takesForSpread:
		return base.with("knn, standardise: true", "each row is a feature vector")
	case s.holdsTimings():
		return base.with("student-t", "the columns have long tails, as timings do")
	}
	base.normalises = false
	return base.with("plda", "each row is a feature vector")
}

// holdsTimings reports whether the typical column of a table has a long tail of large values.
func (s *Survey) holdsTimings() bool {
	const leastSkewness = 1
	rows := slice.Sample(s.Data.Takes, 2000)
	skewed := 0
	for i := range s.Data.Columns {
		column := slice.Map(rows, func(t dataset.Take) float64 { return float64(t.Values[i]) })
		if stat.Skew(column, nil) > leastSkewness {
			skewed++
		}
	}
	return 2*skewed > len(s.Data.Columns)
}

func forProbe(base system, p split) system {
	base.features = line{"features: {preset: response}", "what the way to the microphone does to the probe"}
	base.normalises = false
	switch {
	case p.users >= usersForPLDA:
		base.userFolds = 5
	case p.trainingTakes == 1 && p.users >= 4:
		base.userFolds = 2 // only a background shows how one user's takes vary
	case p.trainingTakes == 1, p.users == 2:
		return base.with("knn", "")
	}
	return base.with("uncertain-plda", "a band counts for less where there is noise in it")
}

func forSteadySound(base system, p split) system {
	base.features = line{"features: {preset: bands}", "the sound is steady; if a probe was played, give init --probe"}
	base.startsAtOnset = true
	if p.users < usersForPLDA {
		return base.with("knn", "")
	}
	base.normalises, base.userFolds = false, 5
	return base.with("plda, shrinkage: 5%", "")
}
