// Package protocol makes the folds of a cross-validation, as plain data.
//
// A protocol is a [Scheme] that parts each user's takes into training and tests. It is a struct of
// settings in a file that registers it. Groups of users and the background are added around it.
package protocol

import (
	"errors"
	"fmt"
	"strings"

	"earmark/harness/setting"
)

// Limits on one protocol.
const (
	MaxSplits     = 2000
	MaxSplitTakes = 20_000_000 // its splits times the takes
)

// Settings is the protocol section of an experiment.
type Settings struct {
	Type      setting.Choice[Scheme] `key:"type" default:"session-split" help:"How takes are parted into training and tests."`
	UserFolds int                    `key:"user_folds" min:"2" max:"1000" help:"Put the i-th user in group i mod n, and run the protocol within each group. All takes of the other groups are its background."`
}

// Scheme is a way to part every user's takes.
type Scheme interface {
	// Traits says what kind of splits the settings give, before any data is seen.
	Traits() Traits
	// Splits lists the splits. Any random draw derives from the seed.
	Splits(r *Roster, seed int) ([]Split, error)
}

// Traits are what the rest of an experiment has to know of a [Scheme].
type Traits struct {
	LeavesOut        bool // each user in turn is a stranger
	ChoosesImpostors bool // some tests meet only some of the models
	MixesSessions    bool // training and tests share sessions, which makes the figures optimistic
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

// Folds applies the protocol to a dataset. The warnings name the splits that too few users take part in.
func (s Settings) Folds(r *Roster, seed int) (folds []Fold, warnings []string, err error) {
	groups := max(s.UserFolds, 1)
	if len(r.Users) < 2 {
		return nil, nil, errors.New("the data has only one user, so there is nobody to tell apart")
	}
	if len(r.Users) < 2*groups {
		return nil, nil, setting.Errorf("user_folds",
			"each of %d groups needs two users, and the data has %d", groups, len(r.Users))
	}
	splits, err := s.Type.Value.Splits(r, seed)
	if err != nil {
		return nil, nil, err
	}
	var tooFew []string
	for g := range groups {
		for _, split := range splits {
			fold := s.fold(split, g)
			switch {
			case len(fold.Enrolments) < 2:
				tooFew = append(tooFew, fold.Name)
			case !fold.HasGenuine():
				return nil, nil, fmt.Errorf(
					"the fold %q has no genuine trials: no enrolled user has a take left to test", fold.Name)
			default:
				folds = append(folds, fold)
			}
		}
	}
	if len(folds) == 0 {
		return nil, nil, errors.New("no fold enrols two users: they share no training session; " +
			"if sessions are named by date, number them for each user in the dataset section")
	}
	if len(tooFew) > 0 {
		warnings = []string{"folds that would enrol fewer than two users are left out: " + strings.Join(tooFew, "; ")}
	}
	return folds, warnings, nil
}

func (s Settings) fold(split Split, g int) Fold {
	members, background := group(split.Members, g, max(s.UserFolds, 1))
	var leftOut []int
	if s.Traits().LeavesOut {
		for i, m := range members {
			members[i].Impostor, leftOut = m.All, append(leftOut, m.User)
		}
	}
	fold := NewFold(members, background)
	fold.SplitName, fold.Split = split.Kind+" "+split.Label, split.Label
	fold.Name, fold.Group, fold.LeftOut = fold.SplitName, g, leftOut
	if s.UserFolds > 0 {
		fold.Name += fmt.Sprintf(", group %d", g+1)
	}
	return fold
}

// Enrolment parts each user's takes for a model that is to be kept: as the protocol
// does where it names its training sessions, and otherwise by [Roster.HoldOut].
func (s Settings) Enrolment(r *Roster) ([]Member, error) {
	if scheme, ok := s.Type.Value.(interface{ bySession() *sessions }); ok && scheme.bySession().Train != nil {
		splits, err := scheme.bySession().Splits(r, 0)
		if err != nil {
			return nil, err
		}
		return splits[0].Members, nil
	}
	members := make([]Member, len(r.Users))
	for user, takes := range r.TakesOf {
		members[user] = r.HoldOut(user, takes)
	}
	return members, nil
}
