package protocol

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/setting"
)

// Roster numbers a dataset's users in their natural order.
type Roster struct {
	Takes   []dataset.Take
	Users   []string
	UserOf  []int   // for each take
	TakesOf [][]int // for each user; a [Scheme] gets them without the attacks, which may leave a user none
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

// present lists the users who have takes.
func (r *Roster) present() (users []int) {
	for user, takes := range r.TakesOf {
		if len(takes) > 0 {
			users = append(users, user)
		}
	}
	return users
}

// Values returns those that a label has in the users' takes, in natural order.
func (r *Roster) Values(label string) []string {
	values := map[string]bool{}
	for _, takes := range r.TakesOf {
		for _, take := range takes {
			if value, ok := r.Takes[take].Label(label); ok {
				values[value] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(values), wording.NaturalOrder)
}

// checkValues blames a key for a label that no take has, or for each of some values that none has.
func (r *Roster) checkValues(key, label string, values []string) error {
	all := r.Values(label)
	if len(all) == 0 {
		labels := slices.Concat([]string{"session", "take"}, slices.Sorted(maps.Keys(r.Takes[0].Labels)))
		return setting.Errorf(key, "the data has no label %q; %s", label, setting.Suggest(label, labels))
	}
	var unknown []error
	for _, value := range values {
		if !slices.Contains(all, value) {
			unknown = append(unknown,
				setting.Errorf(key, "the data has no %s %q; %s", label, value, setting.Suggest(value, all)))
		}
	}
	return errors.Join(unknown...)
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

// mostSplits is how many splits a protocol may make of this data.
func (r *Roster) mostSplits() int { return min(MaxSplits, MaxSplitTakes/len(r.Takes)) }

// Condition gives, for some labels, the values of which a take must have one.
type Condition = setting.Map[[]string]

// checkCondition refuses a label or a value that no take has.
func (r *Roster) checkCondition(key string, condition Condition) error {
	for _, label := range condition {
		if err := r.checkValues(key, label.Name, label.Value); err != nil {
			return err
		}
		if len(label.Value) == 0 {
			return setting.Errorf(key, "%s lists no value, so it would leave no take", label.Name)
		}
	}
	return nil
}

// inOtherCase returns a value of the label that is not listed, and differs from a listed one only in case.
func (r *Roster) inOtherCase(label string, listed []string) string {
	for _, value := range r.Values(label) {
		isAlike := func(other string) bool { return strings.EqualFold(value, other) }
		if !slices.Contains(listed, value) && slices.ContainsFunc(listed, isAlike) {
			return value
		}
	}
	return ""
}

// labelWarnings names takes that the attacks and conditions seem to miss through a slip in their labels.
func (s Settings) labelWarnings(honest *Roster) (warnings []string) {
	if s.Attacks != nil {
		warnings = s.Attacks.overlooked(honest)
	}
	for _, label := range slices.Concat(s.TrainWhere, s.TestWhere) {
		if other := honest.inOtherCase(label.Name, label.Value); other != "" {
			warnings = append(warnings, fmt.Sprintf("takes whose %s is spelt %q do not meet the condition %s: [%s]",
				label.Name, other, label.Name, strings.Join(label.Value, ", ")))
		}
	}
	return warnings
}

// meeting returns those of the takes that meet the condition.
func (r *Roster) meeting(condition Condition, takes []int) []int {
	for _, label := range condition {
		takes = r.with(label.Name, label.Value, takes)
	}
	return takes
}

// with returns those of the takes whose label has one of the values.
func (r *Roster) with(label string, values []string, takes []int) []int {
	wanted := map[string]bool{}
	for _, value := range values {
		wanted[value] = true
	}
	return slice.Filter(takes, func(take int) bool {
		value, ok := r.Takes[take].Label(label)
		return ok && wanted[value]
	})
}
