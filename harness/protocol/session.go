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
	OnlyLater     bool     `key:"only_later" help:"Test only the sessions that come after all the training sessions, as a working system must."`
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
	tested := named("{test}", s.Test, "the others")
	if s.OnlyLater {
		tested = named("{test}", s.Test, "the later ones")
	}
	return []string{
		models, " were trained on " + named("{train}", s.Train, training), "{train_sessions:?}",
		", and tested on " + tested, "{only_later:?}",
	}
}

// bySession is the split without what its variant adds.
func (s *sessions) bySession() *sessions { return s }

// SplitsSessions reports whether each split's label names its training sessions.
func (s Settings) SplitsSessions() bool {
	scheme, ok := s.Type.Value.(interface{ bySession() *sessions })
	return ok && strings.EqualFold(scheme.bySession().By, "session")
}

func (s *sessions) Check() error {
	switch {
	case s.TrainSessions > 0 && s.Train != nil:
		return setting.Errorf("train", "give either train or train_sessions, not both")
	case s.Train != nil && len(s.Train) == 0:
		return setting.Errorf("train", "names no session")
	case s.Test != nil && s.Train == nil:
		return setting.Errorf("test", "needs train beside it")
	case s.Test != nil && s.OnlyLater:
		return setting.Errorf("only_later", "test names the test sessions already; give only one of the two")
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
	if err != nil {
		return nil, err
	}
	var splits []Split
	for _, train := range choices {
		test := s.tested(all, train)
		if s.OnlyLater && test == nil {
			continue
		}
		split := Split{Kind: "train", Label: strings.Join(train, "+")}
		for user, takes := range r.TakesOf {
			tests := r.with(s.By, test, takes)
			split.Members = append(split.Members, Member{user, takes, r.with(s.By, train, takes), tests, tests})
		}
		splits = append(splits, split)
	}
	if splits == nil {
		return nil, setting.Errorf("only_later", "no %s comes after %s; train on earlier ones",
			s.By, all[len(all)-1])
	}
	return splits, nil
}

// tested returns the test sessions that go with some training sessions.
func (s *sessions) tested(all, train []string) (test []string) {
	if s.Test != nil {
		return s.Test
	}
	for _, session := range all {
		if !slices.Contains(train, session) {
			test = append(test, session)
		} else if s.OnlyLater {
			test = nil
		}
	}
	return test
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
