package engine

import (
	"context"
	"fmt"

	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/signal/press"
	"earmark/harness/internal/study"
)

// withLoggedPresses completes the settings that the dataset's table decides.
func withLoggedPresses(s feature.Settings, columns []string) feature.Settings {
	if complete := s.Traits().ForTable; complete != nil {
		s.Preset.Value = complete(columns)
	}
	return s
}

// checkPresses refuses a feature that seeks what no take has.
func (f *featureSet) checkPresses() error {
	traits := f.front.Features.Traits()
	if traits.Sought == "" || !f.trains || f.usable() != nil {
		return nil
	}
	return f.point.Blame("system.features", fmt.Errorf("no take has %s, such as %s (%w); %s",
		traits.Sought, f.Takes[0].Place(), f.takes[0].Failure, traits.Remedy))
}

// presses returns what a report draws of the first features that are timings, or nil.
func (p *Plan) presses(ctx context.Context) (*study.Presses, error) {
	for _, f := range p.featureSets.all {
		hear := f.front.Features.Traits().Presses
		if hear == nil || f.usable() == nil {
			continue
		}
		first := f.usable()[0]
		acquired, err := f.acquireAlone(first)
		if err != nil {
			return nil, err
		}
		heard := &study.Presses{Path: f.Takes[first].Place(), Outline: study.NewOutline(acquired.Sound)}
		heard.Strokes = hear(acquired.Sound)
		return heard, f.compareWithLog(ctx, heard, acquired.Features.Width)
	}
	return nil, nil
}

// compareWithLog does nothing unless the dataset's table logs the same timings.
func (f *featureSet) compareWithLog(ctx context.Context, heard *study.Presses, width int) error {
	const mostTakes = 300
	order := press.LogOrder(f.Columns)
	if len(order) != width {
		return nil
	}
	takes := slice.Sample(f.usable(), mostTakes)
	timings := make([][]float32, len(takes))
	err := parallel.For(ctx, len(takes), func(i int) error {
		acquired, err := f.acquireAlone(takes[i])
		if err == nil {
			timings[i] = acquired.Features.Data
		}
		return err
	})
	var differences [3][]float64 // of holds, gaps and flights
	for i, take := range takes {
		for j, timing := range timings[i] {
			differences[j%3] = append(differences[j%3], float64(timing-f.Takes[take].Values[order[j]]))
		}
	}
	heard.Compared = len(takes)
	heard.Holds, heard.Gaps = study.NewTimingErrors(differences[0]), study.NewTimingErrors(differences[1])
	return err
}
