package protocol

import (
	"slices"

	"earmark/harness/dataset"
)

// Roster numbers a dataset's users in their natural order.
type Roster struct {
	Takes   []dataset.Take
	Users   []string
	UserOf  []int   // for each take
	TakesOf [][]int // for each user
}

// NewRoster needs the takes in a dataset's order, user by user.
func NewRoster(takes []dataset.Take) *Roster {
	r := &Roster{Takes: takes, UserOf: make([]int, len(takes))}
	for i, take := range takes {
		if i == 0 || take.User != takes[i-1].User {
			r.Users, r.TakesOf = append(r.Users, take.User), append(r.TakesOf, nil)
		}
		user := len(r.Users) - 1
		r.UserOf[i], r.TakesOf[user] = user, append(r.TakesOf[user], i)
	}
	return r
}

// HoldOut keeps back the last session of a user's takes or, where there is only one, its last third.
func (r *Roster) HoldOut(user int, takes []int) Member {
	cut := slices.IndexFunc(takes, func(take int) bool {
		return r.Takes[take].Session == r.Takes[takes[len(takes)-1]].Session
	})
	if cut <= 0 {
		cut = len(takes) - (len(takes)+1)/3
	}
	return Member{User: user, All: takes, Train: takes[:cut], Test: takes[cut:], Impostor: takes[cut:]}
}

// with returns the user's takes whose label has one of the values.
func (r *Roster) with(user int, label string, values map[string]bool) []int {
	var takes []int
	for _, take := range r.TakesOf[user] {
		if value, ok := r.Takes[take].Label(label); ok && values[value] {
			takes = append(takes, take)
		}
	}
	return takes
}

func setOf(values []string) map[string]bool {
	set := map[string]bool{}
	for _, value := range values {
		set[value] = true
	}
	return set
}

// mostSplits is how many splits a protocol may make of this data.
func (r *Roster) mostSplits() int { return min(MaxSplits, MaxSplitTakes/len(r.Takes)) }
