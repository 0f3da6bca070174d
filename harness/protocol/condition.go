package protocol

import (
	"slices"

	"earmark/harness/internal/slice"
	"earmark/harness/setting"
)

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

// meeting returns those of the takes that meet the condition.
func (r *Roster) meeting(condition Condition, takes []int) []int {
	for _, label := range condition {
		takes = slice.Filter(takes, func(take int) bool {
			value, _ := r.Takes[take].Label(label.Name)
			return slices.Contains(label.Value, value)
		})
	}
	return takes
}

// narrow applies train_where and test_where to a user's part of a split.
func (s Settings) narrow(r *Roster, m Member) Member {
	m.Train = r.meeting(s.TrainWhere, m.Train)
	m.Test, m.Impostor = r.meeting(s.TestWhere, m.Test), r.meeting(s.TestWhere, m.Impostor)
	return m
}
