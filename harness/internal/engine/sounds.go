package engine

import (
	"cmp"
	"context"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/confound"
	"earmark/harness/setting"
)

// expectSounds prepares for [Plan.sounds], before any take is loaded.
func (p *Plan) expectSounds() {
	for _, f := range p.featureSets.all {
		if f.kind == pipeline.Audio {
			f.spectra = newEarlySpectra(f.Takes)
			return
		}
	}
}

// sounds computes what a report draws of the audio, under the first settings that read any.
func (p *Plan) sounds(ctx context.Context, progress Progress) (*study.Sounds, error) {
	for _, f := range p.featureSets.all {
		if usable := f.usable(); f.kind == pipeline.Audio && usable != nil {
			return p.soundsOf(ctx, f, usable, progress)
		}
	}
	return nil, nil
}

func (p *Plan) soundsOf(ctx context.Context, f *featureSet, usable []int, progress Progress) (*study.Sounds, error) {
	unpooled, bare := f.front.FrontSettings, f.front.FrontSettings
	unpooled.Features.Pool = "none"
	bare.Features, bare.Audio.Noise = *confound.LevelAndDuration(setting.Patch[audio.Settings]{}).Features, nil
	exampleSet, errExample := p.newFeatureSet(f.reading, unpooled, f.point)
	soundSet, errSound := p.newFeatureSet(f.reading, bare, f.point) // whose features cost nothing
	probe, errProbe := f.loadProbe()
	if err := cmp.Or(errExample, errSound, errProbe); err != nil {
		return nil, err
	}
	acquired, err := exampleSet.acquireAlone(usable[0])
	if err != nil {
		return nil, err
	}
	sound, rate := acquired.Sound, acquired.Sound.Rate
	sounds := &study.Sounds{Example: study.NewExample(f.Takes[usable[0]].Place(), sound, acquired.Features)}
	sounds.Presses, err = p.presses(ctx)
	if err != nil {
		return nil, err
	}
	sounds.Responses = p.responses()
	segment := min(spectrumSegment(rate), 1<<bits.Len(uint(len(sound.Samples)/2)))
	sounds.Hz, _ = feature.Welch(sound, segment)
	if probe.Samples != nil {
		_, sounds.Probe = feature.Welch(audio.Resample(probe, rate), segment)
	}

	sessions := slice.GroupBy(usable, func(i int) [2]string { return sessionOf(f.Takes[i]) })
	takesEach := takesPerSpectrum(f.takes[usable[0]].Facts.Seconds, len(sessions))
	soundSet.spectra = f.spectra
	spectra := make([]study.Spectrum, len(sessions))
	m := newMeter(progress, "spectra", float64(len(sessions)))
	err = parallel.For(ctx, len(sessions), func(s int) (err error) {
		defer m.add(1)
		spectra[s], err = soundSet.spectrum(sessions[s][:min(takesEach, len(sessions[s]))], segment)
		return err
	})
	sounds.Spectra = slice.Filter(spectra, func(s study.Spectrum) bool { return s.Density != nil })
	return sounds, err
}

// spectrum averages the densities of one session's takes. It has none if all are shorter than the segment.
func (f *featureSet) spectrum(takes []int, segment int) (study.Spectrum, error) {
	spectrum := study.Spectrum{User: f.Takes[takes[0]].User, Session: f.Takes[takes[0]].Session}
	averaged := 0.0
	for _, take := range takes {
		density, err := f.density(take, segment)
		if err != nil {
			return spectrum, err
		}
		if density == nil {
			continue
		}
		if spectrum.Density != nil {
			floats.Add(density, spectrum.Density)
		}
		spectrum.Density = density
		averaged++
	}
	floats.Scale(1/averaged, spectrum.Density)
	return spectrum, nil
}
