package engine

import (
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/study"
)

// meanResponses averages each user's features while they are loaded, if they are the bands of a response.
func (f *featureSet) meanResponses() *study.Responses {
	bands := f.front.Features.Traits().Gains
	usable := f.usable()
	if bands == nil || !f.trains || usable == nil || !f.takes[usable[0]].HasVariances {
		return nil
	}
	responses := &study.Responses{Hz: bands(f.takes[usable[0]].Facts.Rate)}
	for _, takes := range slice.GroupBy(usable, func(take int) string { return f.Takes[take].User }) {
		responses.Add(f.Takes[takes[0]].User, slice.Map(takes, func(i int) feature.Matrix { return f.features[i] }))
	}
	return responses
}

// responses are those of the first settings that have any.
func (p *Plan) responses() *study.Responses {
	for _, f := range p.featureSets.all {
		if f.responses != nil {
			return f.responses
		}
	}
	return nil
}
