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
	kind, label string
	draw        int // from 1; 0 where nothing is drawn
	members     []drawnMember
}

type drawnMember struct {
	Member
	group               int   // of user_folds, which is the same in every draw
	learnable, testable []int // of All, those that meet train_where and test_where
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
	drawn := drawnSplit{kind: split.Kind, label: split.Label}
	if s.draws() {
		drawn.draw = repeat
	}
	chosen := s.drawUsers(r, seedValue, repeat)
	for i, user := range r.present() {
		if chosen != nil && !chosen[user] {
			continue
		}
		m := drawnMember{Member: s.narrow(r, split.Members[user]), group: i % max(s.UserFolds, 1)}
		m.learnable, m.testable = r.meeting(s.TrainWhere, m.All), r.meeting(s.TestWhere, m.All)
		if s.TrainTakes > 0 && len(m.Train) > 0 {
			if s.TrainTakes > len(m.Train) {
				return drawn, setting.Errorf("train_takes",
					"%s has only %d training takes in the fold \"%s %s\"; ask for no more than that, or train on more",
					r.Users[user], len(m.Train), split.Kind, split.Label)
			}
			random := parallel.Random(seedValue, "train_takes", strconv.Itoa(repeat), split.Label, r.Users[user])
			m.Train = slices.Sorted(slices.Values(shuffled(m.Train, random)[:s.TrainTakes]))
		}
		drawn.members = append(drawn.members, m)
	}
	return drawn, nil
}

// drawUsers takes one user from each group in turn. It is nil where all take part.
func (s Settings) drawUsers(r *Roster, seedValue, repeat int) []bool {
	if s.Users == 0 {
		return nil
	}
	groups := make([][]int, max(s.UserFolds, 1))
	for i, user := range r.present() {
		groups[i%len(groups)] = append(groups[i%len(groups)], user)
	}
	random := parallel.Random(seedValue, "users", strconv.Itoa(repeat))
	groups = slice.Map(groups, func(users []int) []int { return shuffled(users, random) })
	chosen := make([]bool, len(r.Users))
	for i := range s.Users {
		chosen[groups[i%len(groups)][i/len(groups)]] = true
	}
	return chosen
}

func shuffled(items []int, random *rand.Rand) []int {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(a, b int) { items[a], items[b] = items[b], items[a] })
	return items
}
