package survey

import (
	"fmt"
	"slices"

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
	section
	userFolds     int
	rate          int  // the highest that is of use, or 0
	allowsSilence bool // silence before the sound does it no harm
}

// normalise makes scores comparable between users and between tests.
func (s *system) normalise(users int) {
	if users >= usersForCohort {
		s.add("normalise: {type: as-norm}", "so that one threshold suits all users")
	}
}

func (s *Survey) chooseSystem(split split) system {
	var chosen system
	if split.users >= usersForFolds {
		chosen.userFolds = 2
	}
	switch {
	case s.sounds == nil:
		s.forTable(&chosen, split)
	case s.Settings.Probe != "" || s.holdsResponses():
		forProbe(&chosen, split)
	case s.mostly(func(c *character) bool { return c.steady }):
		forSteadySound(&chosen, split)
	default:
		if presses := s.phraseLength(); presses > 0 && split.trainingTakes >= takesForSpread {
			forPhrase(&chosen, split, presses)
		} else {
			s.forChangingSound(&chosen, split)
		}
	}
	return chosen
}

func (s *Survey) holdsResponses() bool {
	return s.Settings.Probe == "" && s.Settings.Cut == nil &&
		s.mostly(func(c *character) bool { return c.impulsive && c.seconds == s.sounds[0].facts.Seconds })
}

func (s *Survey) forTable(chosen *system, split split) {
	switch {
	case split.trainingTakes < takesForSpread:
		chosen.add("classifier: {type: knn, standardise: true}", "each row is a feature vector")
		chosen.normalise(split.users)
	case s.holdsTimings():
		chosen.add("classifier: {type: student-t}", "the columns have long tails, as timings do")
		chosen.normalise(split.users)
	default:
		chosen.add("classifier: {type: plda}", "each row is a feature vector")
	}
}

// holdsTimings reports whether the typical column of a table has a long tail of large values.
func (s *Survey) holdsTimings() bool {
	const leastSkewness = 1
	rows := slice.Sample(s.Data.Takes, 2000)
	skewed := 0
	for i := range s.Data.Columns {
		if stat.Skew(slice.Map(rows, func(t dataset.Take) float64 { return float64(t.Values[i]) }),
			nil) > leastSkewness {
			skewed++
		}
	}
	return 2*skewed > len(s.Data.Columns)
}

func forProbe(chosen *system, split split) {
	chosen.allowsSilence = true
	chosen.add("features: {preset: response}", "what the way from loudspeaker to microphone does to the probe")
	switch {
	case split.users >= usersForPLDA:
		chosen.userFolds = 5
	case split.trainingTakes == 1 && split.users >= 4:
		chosen.userFolds = 2 // only a background shows how one user's takes vary
	case split.trainingTakes == 1:
		chosen.add("classifier: {type: knn}", "")
		return
	}
	chosen.add("classifier: {type: uncertain-plda}", "a band counts for less where there is noise in it")
}

func forSteadySound(chosen *system, split split) {
	chosen.add("features: {preset: bands}", "the sound is steady; if a probe was played, give init --probe")
	if split.users >= usersForPLDA {
		chosen.add("classifier: {type: plda, shrinkage: 5%}", "")
		chosen.userFolds = 5
		return
	}
	chosen.add("classifier: {type: knn}", "")
	chosen.normalise(split.users)
}

func forPhrase(chosen *system, split split, presses int) {
	chosen.allowsSilence = true
	chosen.add(fmt.Sprintf("features: {preset: timings, presses: %d}", presses),
		"each take sounds like that many keys; correct the number if need be")
	chosen.add("classifier: {type: student-t}", "")
	chosen.normalise(split.users)
}

func (s *Survey) forChangingSound(chosen *system, split split) {
	chosen.allowsSilence = true
	if s.mostly(func(c *character) bool { return c.low }) {
		chosen.rate = speechRate
	}
	// A mixture that is learnt from a few users is a poor model of other people.
	typing := s.mostly(func(c *character) bool { return c.clicks })
	if split.users < usersForCohort || typing && chosen.userFolds == 0 {
		chosen.add("features: {preset: htk, filters: 40, cepstra: 30, deltas: 0, pool: mean}", "")
		chosen.add("classifier: {type: logistic}", "there are too few users for a background model")
		return
	}
	chosen.add("features: {preset: htk, filters: 40, cepstra: 30}", "the sound changes, so a take is many frames")
	chosen.add("classifier: {type: gmm-ubm, mixtures: 16}", "")
	chosen.normalise(split.users)
}

func (d *draft) audio(chosen system) {
	if d.sounds == nil {
		return
	}
	const lateOnset = 0.05 // seconds: enough silence to spoil a short cut
	var lines section
	if slices.ContainsFunc(d.sounds, func(one *sound) bool { return one.unpicked != nil }) {
		lines.add("channel: left", "the channels cancel in their mean")
	}
	rates, shared := d.rates(), d.sharedRate()
	if chosen.rate > 0 && chosen.rate < shared {
		lines.add(fmt.Sprint("rate: ", chosen.rate), "nearly all of the sound lies below half of this")
	} else if len(rates) > 1 || shared < rates[0] {
		lines.add(fmt.Sprint("rate: ", shared), "only this band is in all recordings")
	}
	late := share(d.sounds, func(one *sound) bool { return one.onset > lateOnset }) > 0.1
	if late && !chosen.allowsSilence && d.Settings.Cut == nil {
		lines.add("start: onset", "skip the silence before the sound")
	}
	d.write("audio", lines)
}
