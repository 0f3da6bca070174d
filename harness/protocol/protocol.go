// Package protocol makes the folds of a cross-validation, as plain data.
//
// A protocol is a [Scheme] that parts each user's takes into training and tests. It is a struct of
// settings in a file that registers it. [Settings.Folds] adds what every protocol has: conditions,
// random draws, groups of users, attacks and attempts.
package protocol

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"earmark/harness/score"
	"earmark/harness/setting"
)

// Limits on one protocol.
const (
	MaxSplits     = 2000
	MaxSplitTakes = 20_000_000 // its splits times the takes
)

// Settings is the protocol section of an experiment.
type Settings struct {
	Type      setting.Choice[Scheme] `key:"type" default:"session-split" help:"How the takes are divided into training takes and tests."`
	UserFolds int                    `key:"user_folds" min:"2" max:"1000" help:"Divide the users into this many groups, and run the protocol within each group. Systems learn about other people from the other groups."`

	TrainWhere Condition `key:"train_where" help:"Learn only from takes whose labels have one of these values, as in {posture: [sitting]}. It restricts the background too."`
	TestWhere  Condition `key:"test_where" help:"Test only takes whose labels have one of these values, as in {posture: [walking]}."`

	TrainTakes int `key:"train_takes" min:"1" unit:"takes" help:"Each user enrols with this many of their training takes, drawn at random. Left out, they enrol with all."`
	Users      int `key:"users" min:"2" unit:"users" help:"Run the protocol on this many users, drawn at random and evenly from the groups of user_folds. Left out, it runs on all."`
	Repeats    int `key:"repeats" default:"1" min:"1" max:"2000" help:"How often train_takes, users and a random split are drawn."`

	Attempts int      `key:"attempts" default:"1" min:"1" max:"10000" unit:"takes" help:"A test is this many consecutive takes of one user in one session, and its score is their mean. Takes that are left over are not tested."`
	Attacks  *Attacks `key:"attacks" help:"Which takes are attacks. They are never used for training, and are neither genuine nor impostor."`
	Leaks    string   `key:"leaks" default:"refuse" oneof:"refuse drop" help:"What to do if a test holds the same sound as a training or background take: refuse stops the run, and drop leaves the test out and lists it."`
}

// Scheme is a way to part every user's takes.
type Scheme interface {
	// Traits says what kind of splits the settings give, before any data is seen.
	Traits() Traits
	// Splits lists the splits of the roster's takes. Any random draw derives from the seed and the
	// number of the repeat, which counts from 1.
	Splits(r *Roster, seed, repeat int) ([]Split, error)
}

// Traits are what the rest of an experiment has to know of a [Scheme].
type Traits struct {
	LeavesOut        bool // each user in turn is a stranger
	ChoosesImpostors bool // some tests meet only some of the models
	Random           bool // each repeat has other splits
}

// Split is one way to part the takes.
type Split struct {
	Kind, Label string   // its name, such as "train" and "1+2"
	Members     []Member // for each user
}

// Register makes {type: name} available to experiments. Call it from an init function.
func Register(name, help string, defaults Scheme) { setting.Register(name, help, defaults) }

// Traits returns those of the chosen scheme.
func (s Settings) Traits() Traits { return s.Type.Value.Traits() }

// NeedsAllScores reports whether it is not enough to know each test's winner.
func (s Settings) NeedsAllScores() bool {
	return s.Traits().LeavesOut || s.Traits().ChoosesImpostors || s.Attacks != nil || s.Attempts > 1
}

// Folds applies the protocol to a dataset. The warnings name what could not take part.
func (s Settings) Folds(all *Roster, seed int) (folds []Fold, warnings []string, err error) {
	r, attacks, err := s.honest(all)
	if err != nil {
		return nil, nil, err
	}
	splits, err := s.splits(r, seed)
	if err != nil {
		return nil, nil, err
	}
	var empty []string
	indices := make([]int, len(all.Takes)) // which all the folds' tests share
	for i := range indices {
		indices[i] = i
	}
	for g, users := range s.groups(r) {
		for _, split := range splits {
			fold := s.fold(r, split, g, users)
			switch {
			case len(fold.Enrolments) < 2, !fold.HasGenuine() && s.TestWhere != nil:
				empty = append(empty, fold.Name)
				continue
			case !fold.HasGenuine():
				return nil, nil, fmt.Errorf(
					"the fold %q has no genuine trials: no enrolled user has a take left to test", fold.Name)
			}
			for i, test := range fold.Tests {
				fold.Tests[i].Takes = indices[test.Takes[0]:][:1:1]
			}
			fold.addAttacks(attacks)
			if err := fold.CheckAttempts(r); err != nil {
				return nil, nil, err
			}
			folds = append(folds, fold)
		}
	}
	switch {
	case folds == nil && (s.TrainWhere != nil || s.TestWhere != nil):
		return nil, nil, errors.New("train_where and test_where leave no fold with two enrolled users and a test; " +
			"they narrow a split, so to train on one condition and test on another within a session, use by")
	case folds == nil:
		return nil, nil, errors.New("no fold enrols two users: they share no training session; " +
			"if sessions are named by date, number them for each user in the dataset section")
	case empty != nil:
		warnings = []string{
			"folds that would enrol fewer than two users, or test none, are left out: " + strings.Join(empty, "; "),
		}
	}
	return folds, append(warnings, s.labelWarnings(r)...), nil
}

// honest parts the attacks from the other takes, and checks the settings against those.
func (s Settings) honest(all *Roster) (r *Roster, attacks []score.Test, err error) {
	r = all
	if s.Attacks != nil {
		if r, attacks, err = s.Attacks.separate(all); err != nil {
			return nil, nil, err
		}
	}
	users, groups := len(r.present()), max(s.UserFolds, 1)
	switch {
	case users < 2:
		err = errors.New("the data has only one user, so there is nobody to tell apart")
	case users < 2*groups:
		err = setting.Errorf("user_folds", "each of %d groups needs two users, and the data has %d", groups, users)
	case s.Users > users:
		err = setting.Errorf("users", "the data has only %d users; ask for no more than that", users)
	case s.Users > 0 && s.Users < 2*groups:
		err = setting.Errorf("users", "each of the %d groups of user_folds needs two users; ask for %d or more",
			groups, 2*groups)
	default:
		err = errors.Join(r.checkCondition("train_where", s.TrainWhere), r.checkCondition("test_where", s.TestWhere))
	}
	return r, attacks, err
}

// fold tests one group of a split's users, with the other groups as its background.
func (s Settings) fold(r *Roster, split drawnSplit, g int, users []int) Fold {
	var members, background []Member
	var leftOut []int
	for _, m := range split.Members {
		if _, inGroup := slices.BinarySearch(users, m.User); !inGroup {
			m.All = r.meeting(s.TrainWhere, m.All)
			background = append(background, m)
			continue
		}
		if s.Traits().LeavesOut {
			m.Impostor, leftOut = r.meeting(s.TestWhere, m.All), append(leftOut, m.User)
		}
		members = append(members, m)
	}
	fold := NewFold(members, background)
	fold.SplitName, fold.Split, fold.Draw = split.Kind+" "+split.Label, split.Label, split.draw
	fold.Name, fold.Group, fold.LeftOut, fold.Attempts = fold.SplitName, g, leftOut, s.Attempts
	if s.draws() && !s.Traits().Random && s.Repeats > 1 {
		fold.Name += fmt.Sprintf(", draw %d", split.draw)
	}
	if s.UserFolds > 0 {
		fold.Name += fmt.Sprintf(", group %d", g+1)
	}
	return fold
}
