package engine

import (
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/study"
)

// mapTakes draws an even sample of the users, and of each one's takes, while their features are loaded.
func (f *featureSet) mapTakes() *study.Map {
	users := slice.GroupBy(f.usable(), func(take int) string { return f.Takes[take].User })
	users = slice.Sample(users, study.MostMappedUsers)
	sample := slices.Concat(slice.Map(users, func(takes []int) []int {
		return slice.Sample(takes, study.MostMappedTakes/len(users))
	})...)
	takes := slice.Map(sample, func(i int) study.MappedTake {
		return study.MappedTake{Path: f.Takes[i].Place(), User: f.Takes[i].User, Session: f.Takes[i].Session}
	})
	return study.NewMap(takes, slice.Map(sample, func(i int) feature.Matrix { return f.features[i] }))
}

// usable returns the takes that gave features.
func (f *featureSet) usable() (takes []int) {
	for take := range f.takes {
		if !f.failed(take) {
			takes = append(takes, take)
		}
	}
	return takes
}
