// Package protocol makes the folds of a cross-validation, as plain data.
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
	Type      setting.Choice[scheme] `key:"type" default:"session-split" help:"How takes are parted into training and tests."`
	UserFolds int                    `key:"user_folds" min:"2" max:"1000" help:"Put the i-th user in group i mod n, and run the protocol within each group. All takes of the other groups are its background."`
}

// scheme lists the ways to part every user's takes.
type scheme interface {
	splits(r *Roster, seed int) ([]split, error)
}

type split struct {
	kind, label string
	members     []Member // for each user
}

// LeavesOut reports whether each user in turn is a stranger.
func (s Settings) LeavesOut() bool {
	_, ok := s.Type.Value.(*leaveOneUserOut)
	return ok
}

// Optimistic reports whether training and tests share sessions.
func (s Settings) Optimistic() bool {
	_, ok := s.Type.Value.(*randomSplit)
	return ok
}

// ChoosesImpostors reports whether some tests meet only some of the models.
func (s Settings) ChoosesImpostors() bool {
	split, ok := s.Type.Value.(*sessionSplit)
	return ok && split.Impostors != nil
}

// Folds applies the protocol to a dataset. The warnings name the splits that too few users take part in.
func (s Settings) Folds(r *Roster, seed int) (folds []Fold, warnings []string, err error) {
	groups := max(s.UserFolds, 1)
	if len(r.Users) < 2 {
		return nil, nil, errors.New("the data has only one user, so there is nobody to tell apart")
	} else if len(r.Users) < 2*groups {
		return nil, nil, setting.Errorf("user_folds", "each of %d groups needs two users, and the data has %d", groups, len(r.Users))
	}
	splits, err := s.Type.Value.splits(r, seed)
	if err != nil {
		return nil, nil, err
	}
	var lonely []string
	for g := range groups {
		for _, split := range splits {
			fold := s.fold(split, g)
			switch {
			case len(fold.Enrolments) < 2:
				lonely = append(lonely, fold.Name)
			case !fold.HasGenuine():
				return nil, nil, fmt.Errorf("the fold %q has no genuine trials: no enrolled user has a take left to test", fold.Name)
			default:
				folds = append(folds, fold)
			}
		}
	}
	if len(folds) == 0 {
		return nil, nil, errors.New("no fold enrols two users: they share no training session; if sessions are named by date, number them for each user in the dataset section")
	}
	if len(lonely) > 0 {
		warnings = []string{"folds that would enrol fewer than two users are left out: " + strings.Join(lonely, "; ")}
	}
	return folds, warnings, nil
}

func (s Settings) fold(split split, g int) Fold {
	members, background := group(split.members, g, max(s.UserFolds, 1))
	var leftOut []int
	if s.LeavesOut() {
		for i, m := range members {
			members[i].Impostor, leftOut = m.All, append(leftOut, m.User)
		}
	}
	fold := NewFold(members, background)
	fold.Name, fold.Split, fold.Group, fold.LeftOut = split.kind+" "+split.label, split.label, g, leftOut
	if s.UserFolds > 0 {
		fold.Name += fmt.Sprintf(", group %d", g+1)
	}
	return fold
}

// Enrolment parts each user's takes for a model that is to be kept: as the protocol
// does where it names its training sessions, and otherwise by [Roster.HoldOut].
func (s Settings) Enrolment(r *Roster) ([]Member, error) {
	if bySession, ok := s.Type.Value.(interface{ plain() *sessions }); ok && bySession.plain().Train != nil {
		splits, err := bySession.plain().splits(r, 0)
		if err != nil {
			return nil, err
		}
		return splits[0].members, nil
	}
	members := make([]Member, len(r.Users))
	for user, takes := range r.TakesOf {
		members[user] = r.HoldOut(user, takes)
	}
	return members, nil
}
