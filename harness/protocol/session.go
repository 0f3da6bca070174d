package protocol

import (
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"earmark/harness/internal/base/slice"
	"earmark/harness/setting"
)

func init() {
	Register("session-split", "Train on some sessions and test on others.", setting.New[sessionSplit]())
	Register("leave-one-user-out", "For each session split, every user in turn is a stranger: "+
		"the others enrol, and all the stranger's takes are tested too.", setting.New[leaveOneUserOut]())
}

// sessions are the keys that both kinds of session split have.
type sessions struct {
	TrainSessions int      `key:"train_sessions" min:"1" max:"1000" help:"Train on every choice of this many sessions, and test on the rest. It is 1 unless train is given."`
	Train         []string `key:"train" help:"The training sessions of a single split."`
	Test          []string `key:"test" help:"The test sessions of that split; all the others if left out."`
	By            string   `key:"by" default:"session" help:"The label to split by in place of the session, such as a microphone."`
}

type leaveOneUserOut struct{ sessions }

type sessionSplit struct {
	sessions
	Impostors *impostors `key:"impostors" help:"Which takes are tried against other users' models. Left out, they are the genuine tests."`
}

type impostors struct {
	Sessions []string `key:"sessions" help:"The sessions that impostors' takes come from; the test sessions if left out."`
	Takes    int      `key:"takes" min:"1" help:"Only this many of each user's first takes in each of those sessions."`
}

func (*leaveOneUserOut) Traits() Traits { return Traits{LeavesOut: true} }

func (s *sessionSplit) Traits() Traits { return Traits{ChoosesImpostors: s.Impostors != nil} }

func (s *leaveOneUserOut) Describe() []string {
	return s.describe("Each user in turn was left out as a stranger, and the other users' models")
}

func (s *sessionSplit) Describe() []string { return s.describe("Models") }

func (s *sessions) describe(models string) []string {
	named := func(key string, sessions []string, otherwise string) string {
		switch len(sessions) {
		case 0:
			return otherwise
		case 1:
			return "{by} " + key
		}
		return "{by}s " + key
	}
	training := "each {by} in turn"
	if s.TrainSessions > 1 {
		training = "each choice of {train_sessions} {by}s"
	}
	return []string{
		models, " were trained on " + named("{train}", s.Train, training), "{train_sessions:?}",
		", and tested on " + named("{test}", s.Test, "the others"),
	}
}

// bySession is the split without what its variant adds.
func (s *sessions) bySession() *sessions { return s }

func (s *sessions) Check() error {
	switch {
	case s.TrainSessions > 0 && s.Train != nil:
		return setting.Errorf("train", "give either train or train_sessions, not both")
	case s.Train != nil && len(s.Train) == 0:
		return setting.Errorf("train", "names no session")
	case s.Test != nil && s.Train == nil:
		return setting.Errorf("test", "needs train beside it")
	case s.By == "user":
		return setting.Errorf("by", "a split by user leaves no genuine trials; see user_folds")
	}
	for _, session := range s.Test {
		if slices.Contains(s.Train, session) {
			return setting.Errorf("test", "%q is also in train, which would test on the training takes", session)
		}
	}
	return nil
}

func (s *sessions) Splits(r *Roster, _, _ int) ([]Split, error) {
	if err := r.checkValues("by", s.By, nil); err != nil {
		return nil, err
	}
	all := r.Values(s.By)
	choices, err := s.choices(r, all)
	splits := make([]Split, len(choices))
	for i, train := range choices {
		test := s.Test
		if test == nil {
			test = slice.Filter(all, func(session string) bool { return !slices.Contains(train, session) })
		}
		splits[i] = Split{Kind: "train", Label: strings.Join(train, "+")}
		for user, takes := range r.TakesOf {
			tests := r.with(s.By, test, takes)
			member := Member{user, takes, r.with(s.By, train, takes), tests, tests}
			splits[i].Members = append(splits[i].Members, member)
		}
	}
	return splits, err
}

// choices lists the sets of training sessions.
func (s *sessions) choices(r *Roster, all []string) ([][]string, error) {
	k, most := max(s.TrainSessions, 1), r.mostSplits()
	switch {
	case len(all) == 1:
		return nil, setting.Errorf("by", "the data has only one %s; "+
			"cut it into blocks of takes in the dataset section, or use type: random-split", s.By)
	case s.Train != nil:
		return [][]string{s.Train}, errors.Join(
			r.checkValues("train", s.By, s.Train), r.checkValues("test", s.By, s.Test))
	case k >= len(all):
		return nil, setting.Errorf("train_sessions", "training on %d of the data's %d leaves none to test", k, len(all))
	case combin.LogGeneralizedBinomial(float64(len(all)), float64(k)) > math.Log(float64(most)+0.5):
		return nil, setting.Errorf("train_sessions", "there are more ways to choose %d of %d "+
			"than the limit for this data, %d; name one split with train", k, len(all), most)
	}
	var choices [][]string
	for _, indices := range combin.Combinations(len(all), k) {
		choices = append(choices, slice.Map(indices, func(i int) string { return all[i] }))
	}
	return choices, nil
}

func (s *sessionSplit) Splits(r *Roster, seed, repeat int) ([]Split, error) {
	splits, err := s.sessions.Splits(r, seed, repeat)
	if s.Impostors == nil || err != nil {
		return splits, err
	}
	for _, split := range splits {
		for user, m := range split.Members {
			if s.Impostors.Sessions != nil {
				m.Impostor = r.with(s.By, s.Impostors.Sessions, m.All)
			}
			seen := map[string]int{}
			split.Members[user].Impostor = slices.DeleteFunc(slices.Clone(m.Impostor), func(take int) bool {
				session, _ := r.Takes[take].Label(s.By)
				seen[session]++
				return s.Impostors.Takes > 0 && seen[session] > s.Impostors.Takes
			})
		}
	}
	return splits, r.checkValues("impostors.sessions", s.By, s.Impostors.Sessions)
}
