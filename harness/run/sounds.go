package run

import (
	"context"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/frontend"
	"earmark/harness/internal/parallel"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/study"
)

const (
	spectrumSeconds = 1500 // of audio over all spectra, though each gets at least one take
	spectrumTakes   = 4000
)

// sounds computes what a report draws of the audio, under the first settings that read any.
func (p *Plan) sounds(ctx context.Context, progress Progress) (*study.Sounds, error) {
	first := slices.IndexFunc(p.views.all, func(v *view) bool { return v.audio && slices.Contains(v.failed, false) })
	if first < 0 {
		return nil, nil
	}
	v := p.views.all[first]
	usable := slices.DeleteFunc(indices(v.Takes), func(i int) bool { return v.failed[i] })
	example, err := v.example(usable[0])
	if err != nil {
		return nil, err
	}
	sounds := &study.Sounds{Example: example}
	rate, seconds := example.Signal.Rate, float64(v.facts[usable[0]].Seconds)
	segment := 1 << bits.Len(uint(min(rate/40, len(example.Signal.Samples)/2))) // 25 to 50 ms
	sounds.Hz, _ = feature.Welch(example.Signal, segment)

	bare, err := v.variant(func(s *frontend.Settings) { s.Features, s.Audio.Noise = controlFeatures, nil }) // only its sound is wanted
	if err != nil {
		return nil, err
	}
	sessions := slice.GroupBy(usable, func(i int) [2]string { return [2]string{v.Takes[i].User, v.Takes[i].Session} })
	each := max(min(int(spectrumSeconds/seconds), spectrumTakes)/len(sessions), 1)
	sounds.Spectra = make([]study.Spectrum, len(sessions))
	m := newMeter(progress, "spectra", float64(len(sessions)))
	err = parallel.For(ctx, len(sessions), func(s int) (err error) {
		defer m.add(1)
		sounds.Spectra[s], err = bare.spectrum(sessions[s][:min(each, len(sessions[s]))], segment)
		return err
	})
	sounds.Spectra = slices.DeleteFunc(sounds.Spectra, func(s study.Spectrum) bool { return s.Density == nil })
	if err != nil || v.Probe == nil {
		return sounds, err
	}
	probe, err := v.Probe.Load()
	if err == nil {
		_, sounds.Probe = feature.Welch(audio.Resample(probe.Mono(), rate), segment)
	}
	return sounds, err
}

// variant returns a view like v, with other settings.
func (v *view) variant(change func(*frontend.Settings)) (*view, error) {
	settings := v.settings
	change(&settings)
	return newView(v.input, settings, v.point)
}

func (v *view) example(take int) (study.Example, error) {
	unpooled, err := v.variant(func(s *frontend.Settings) { s.Features.Pool = "none" })
	if err != nil {
		return study.Example{}, err
	}
	cuts, _, err := cut([]*view{unpooled}, take)
	if err != nil {
		return study.Example{}, err
	}
	return study.Example{Path: v.Takes[take].Place(), Signal: cuts[0].Sound, Features: cuts[0].Features}, nil
}

// spectrum averages the densities of one session's takes. It has none if all are shorter than the segment.
func (v *view) spectrum(takes []int, segment int) (study.Spectrum, error) {
	spectrum := study.Spectrum{User: v.Takes[takes[0]].User, Session: v.Takes[takes[0]].Session}
	averaged := 0.0
	for _, take := range takes {
		cuts, _, err := cut([]*view{v}, take)
		if err != nil {
			return spectrum, err
		}
		if len(cuts[0].Sound.Samples) >= segment {
			_, density := feature.Welch(cuts[0].Sound, segment)
			if averaged++; spectrum.Density != nil {
				floats.Add(density, spectrum.Density)
			}
			spectrum.Density = density
		}
	}
	floats.Scale(1/averaged, spectrum.Density)
	return spectrum, nil
}

func indices[T any](items []T) []int {
	all := make([]int, len(items))
	for i := range all {
		all[i] = i
	}
	return all
}
