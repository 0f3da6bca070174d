package survey

import (
	"fmt"
	"maps"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
)

// split says which sessions train.
type split struct {
	train         []string // nil for each session in turn
	users         int
	trainingTakes int // of the typical user
}

func (s *Survey) chooseSplit() split {
	const fewSessions = 5
	sessions := dataset.Distinct(s.Data.Takes, "session")
	chosen := split{train: trainingOf(sessions), users: len(dataset.Distinct(s.Data.Takes, "user"))}
	if chosen.train == nil && len(sessions) > fewSessions {
		counts := slice.Map(slices.Collect(maps.Values(s.sessionsByUser())), func(own []string) int { return len(own) })
		chosen.train = sessions[:max(1, slice.Median(counts)/2)]
	}
	groups := slice.GroupBy(s.Data.Takes, func(t dataset.Take) [2]string { return [2]string{t.User, t.Session} })
	if chosen.train != nil {
		training := slice.Filter(s.Data.Takes,
			func(t dataset.Take) bool { return slices.Contains(chosen.train, t.Session) })
		groups = slice.GroupBy(training, func(t dataset.Take) string { return t.User })
	}
	chosen.trainingTakes = slice.Median(slice.Map(groups, func(takes []dataset.Take) int { return len(takes) }))
	return chosen
}

func (d *draft) protocol(chosen split, userFolds int) {
	d.line("protocol:", "")
	d.line("  type: session-split", "no session is both trained on and tested")
	if chosen.train != nil {
		d.line("  train: "+quoteAll(chosen.train), "the other sessions are tested")
	} else {
		d.line("  train_sessions: 1", "each session in turn")
	}
	if userFolds > 0 {
		d.line(fmt.Sprint("  user_folds: ", userFolds),
			"groups of users: each is tested alone, and learns from the rest")
	}
	if d.leaks {
		d.line("  leaks: drop", "leave out the tests that share sound with a training take")
	}
}
