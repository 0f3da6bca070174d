package protocol

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/setting"
)

// drawnSplit is a scheme's split, after the conditions and one draw of users and training takes.
type drawnSplit struct {
	Split
	draw int // from 1; 0 where nothing is drawn
}

func (s Settings) draws() bool { return s.TrainTakes > 0 || s.Users > 0 }

// splits lists the scheme's splits for every repeat.
func (s Settings) splits(r *Roster, seed int) (drawn []drawnSplit, err error) {
	repeats := 1
	if s.draws() || s.Traits().Random {
		repeats = s.Repeats
	}
	var splits []Split
	for repeat := 1; repeat <= repeats; repeat++ {
		if repeat == 1 || s.Traits().Random {
			if splits, err = s.Type.Value.Splits(r, seed, repeat); err != nil {
				return nil, err
			}
		}
		if len(splits)*repeats > r.mostSplits() {
			return nil, setting.Errorf("repeats", "is more than the limit for this data, %d",
				r.mostSplits()/len(splits))
		}
		for _, split := range splits {
			one, err := s.draw(r, split, seed, repeat)
			if err != nil {
				return nil, err
			}
			drawn = append(drawn, one)
		}
	}
	return drawn, nil
}

// draw makes smaller draws part of larger ones, so that the points of a sweep differ in size alone.
func (s Settings) draw(r *Roster, split Split, seedValue, repeat int) (drawnSplit, error) {
	drawn := drawnSplit{Split: Split{Kind: split.Kind, Label: split.Label}}
	if s.draws() {
		drawn.draw = repeat
	}
	for _, user := range s.drawUsers(r, seedValue, repeat) {
		m := split.Members[user]
		m.Train = r.meeting(s.TrainWhere, m.Train)
		m.Test, m.Impostor = r.meeting(s.TestWhere, m.Test), r.meeting(s.TestWhere, m.Impostor)
		if s.TrainTakes > 0 && len(m.Train) > 0 {
			if s.TrainTakes > len(m.Train) {
				return drawn, setting.Errorf("train_takes",
					"%s has only %d training takes in the fold \"%s %s\"; ask for no more than that, or train on more",
					r.Users[user], len(m.Train), split.Kind, split.Label)
			}
			random := parallel.Random(seedValue, "train_takes", strconv.Itoa(repeat), split.Label, r.Users[user])
			m.Train = slices.Sorted(slices.Values(shuffled(m.Train, random)[:s.TrainTakes]))
		}
		drawn.Members = append(drawn.Members, m)
	}
	return drawn, nil
}

// groups deals the users into those of user_folds, which are the same in every draw.
func (s Settings) groups(r *Roster) [][]int {
	groups := make([][]int, max(s.UserFolds, 1))
	for i, user := range r.present() {
		groups[i%len(groups)] = append(groups[i%len(groups)], user)
	}
	return groups
}

// drawUsers takes one user from each group in turn, and returns them in ascending order.
func (s Settings) drawUsers(r *Roster, seedValue, repeat int) []int {
	if s.Users == 0 {
		return r.present()
	}
	random := parallel.Random(seedValue, "users", strconv.Itoa(repeat))
	groups := slice.Map(s.groups(r), func(users []int) []int { return shuffled(users, random) })
	chosen := make([]int, s.Users)
	for i := range chosen {
		chosen[i] = groups[i%len(groups)][i/len(groups)]
	}
	slices.Sort(chosen)
	return chosen
}

func shuffled(items []int, random *rand.Rand) []int {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(a, b int) { items[a], items[b] = items[b], items[a] })
	return items
}

// Enrolment parts the takes for a model that is to be kept: as the protocol does where it names its
// training sessions, and otherwise by [Roster.HoldOut]. Attacks play no part. Every user does, with
// one draw of train_takes.
func (s Settings) Enrolment(all *Roster, seed int) ([]Member, error) {
	s.Users, s.UserFolds = 0, 0
	r, _, err := s.honest(all)
	if err != nil {
		return nil, err
	}
	split := Split{Kind: "enrolment"}
	if scheme, ok := s.Type.Value.(interface{ bySession() *sessions }); ok && scheme.bySession().Train != nil {
		splits, err := scheme.bySession().Splits(r, seed, 1)
		if err != nil {
			return nil, err
		}
		split = splits[0]
	} else {
		for user, takes := range r.TakesOf {
			split.Members = append(split.Members, r.HoldOut(user, takes))
		}
	}
	drawn, err := s.draw(r, split, seed, 1)
	for i, m := range drawn.Members {
		drawn.Members[i].All = r.meeting(s.TrainWhere, m.All)
	}
	return drawn.Members, err
}
