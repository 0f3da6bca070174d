package engine

import "earmark/harness/internal/pipeline"

// modelCuts returns nil unless the takes are cuts. Its thresholds are not set yet.
func (v *evaluation) modelCuts() *pipeline.Cuts {
	cutting := v.point.Dataset.Cut
	if cutting == nil {
		return nil
	}
	return &pipeline.Cuts{Settings: *cutting, WithoutMarks: cutting.WithoutMarks(v.corpus.Takes)}
}
