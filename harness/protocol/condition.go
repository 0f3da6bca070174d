package protocol

import (
	"fmt"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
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
