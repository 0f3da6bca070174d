package survey

import (
	"cmp"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
)

// varies reports whether some user has several values of a label.
func (s *Survey) varies(label string) bool {
	values := map[string]string{}
	return slices.ContainsFunc(s.Data.Takes, func(t dataset.Take) bool {
		value, _ := t.Label(label)
		values[t.User] = cmp.Or(values[t.User], value)
		return values[t.User] != value
	})
}

// days proposes sessions made of a label's dates, or is nil. It has an order only where that had to be guessed.
func (s *Survey) days() *source.Sessions {
	labels := []string{"session"}
	if !s.varies("session") {
		labels = s.Data.FurtherLabels()
	}
	for _, label := range labels {
		if dated, order := source.AreDates(dataset.Distinct(s.Data.Takes, label)); dated && s.varies(label) {
			return &source.Sessions{Dates: label, DateOrder: order}
		}
	}
	return nil
}

func (s *Survey) doubtDates() {
	if days := s.days(); days != nil && days.DateOrder != "" {
		s.guess("dates such as %s can be read day-first or month-first, and %s is only a guess; if it is wrong, "+
			"correct dataset.sessions.date_order",
			dataset.Distinct(s.Data.Takes, days.Dates)[0], days.DateOrder)
	}
}

// labels returns one label of each take.
func (s *Survey) labels(name string) []string {
	return slice.Map(s.Data.Takes, func(t dataset.Take) string {
		value, _ := t.Label(name)
		return value
	})
}
