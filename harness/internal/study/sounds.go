package study

import (
	"cmp"
	"context"
	"math/bits"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/confound"
	"earmark/harness/setting"
)

// spectrumSegment lasts 25 to 50 ms.
func spectrumSegment(rate int) int { return 1 << bits.Len(uint(rate/40)) }

// takesPerSpectrum is how many of a session's first takes are averaged, if takes last that long.
func takesPerSpectrum(seconds float32, sessions int) int {
	const mostSeconds, mostTakes = 1500, 4000 // over all spectra, though each gets at least one take
	return max(min(int(mostSeconds/float64(seconds)), mostTakes)/sessions, 1)
}

func sessionOf(take dataset.Take) [2]string { return [2]string{take.User, take.Session} }

// earlySpectra keeps the densities of the takes that the report is likely to draw, from when their
// features were computed. That spares decoding them twice.
type earlySpectra struct {
	sessions  int
	ranks     []int       // of each take within its session
	densities [][]float64 // nil for most takes
}

// Listen makes [FeatureSet.Hear] keep spectra.
func (f *FeatureSet) Listen() {
	counts, ranks := map[[2]string]int{}, make([]int, len(f.Takes))
	for i, take := range f.Takes {
		ranks[i] = counts[sessionOf(take)]
		counts[sessionOf(take)]++
	}
	f.early = &earlySpectra{len(counts), ranks, make([][]float64, len(f.Takes))}
}

// Hear is offered each take that is decoded. It is safe for concurrent use on different takes.
func (f *FeatureSet) Hear(take int, a pipeline.Acquired) {
	s, segment := f.early, spectrumSegment(a.Sound.Rate)
	if s != nil && len(a.Sound.Samples) >= segment && s.ranks[take] < takesPerSpectrum(a.Facts.Seconds, s.sessions) {
		_, s.densities[take] = feature.Welch(a.Sound, segment)
	}
}

// sounds has the example and the spectra.
func (f *FeatureSet) sounds(ctx context.Context, done func(share float64)) (*Sounds, error) {
	unpooled, bare := f.Front.FrontSettings, f.Front.FrontSettings
	unpooled.Features.Pool = "none"
	bare.Features, bare.Audio.Noise = *confound.LevelAndDuration(setting.Patch[audio.Settings]{}).Features, nil
	exampleFront, errExample := pipeline.NewFront(unpooled, f.Front.Probe, f.Seed)
	soundFront, errSound := pipeline.NewFront(bare, audio.Signal{}, f.Seed) // whose features cost nothing
	if err := cmp.Or(errExample, errSound); err != nil {
		return nil, err
	}
	example, err := f.acquire(f.usable[0], exampleFront)
	if err != nil {
		return nil, err
	}
	sound := example.Sound
	sounds := &Sounds{Example: NewExample(f.Takes[f.usable[0]].Place(), sound, example.Features)}
	segment := min(spectrumSegment(sound.Rate), 1<<bits.Len(uint(len(sound.Samples)/2)))
	sounds.Hz, _ = feature.Welch(sound, segment)
	if f.Probe != nil {
		probe, err := f.Probe.Load()
		if err != nil {
			return nil, err
		}
		_, sounds.Probe = feature.Welch(audio.Resample(probe.Mono(), sound.Rate), segment)
	}

	sessions := slice.GroupBy(f.usable, func(i int) [2]string { return sessionOf(f.Takes[i]) })
	takesEach := takesPerSpectrum(example.Facts.Seconds, len(sessions))
	spectra := make([]Spectrum, len(sessions))
	err = parallel.For(ctx, len(sessions), func(s int) (err error) {
		defer done(1 / float64(len(sessions)))
		spectra[s], err = f.spectrum(sessions[s][:min(takesEach, len(sessions[s]))], soundFront, segment)
		return err
	})
	sounds.Spectra = slice.Filter(spectra, func(s Spectrum) bool { return s.Density != nil })
	return sounds, err
}

// spectrum averages the densities of one session's takes. It has none if all are shorter than the segment.
func (f *FeatureSet) spectrum(takes []int, front *pipeline.Front, segment int) (Spectrum, error) {
	var each []Spectrum
	for _, take := range takes {
		if f.early != nil && len(f.early.densities[take]) == segment/2+1 {
			each = append(each, Spectrum{Density: f.early.densities[take]})
			continue
		}
		acquired, err := f.acquire(take, front)
		if err != nil {
			return Spectrum{}, err
		}
		if len(acquired.Sound.Samples) >= segment {
			_, density := feature.Welch(acquired.Sound, segment)
			each = append(each, Spectrum{Density: density})
		}
	}
	if each == nil {
		return Spectrum{}, nil
	}
	return Spectrum{f.Takes[takes[0]].User, f.Takes[takes[0]].Session, MeanDensity(each)}, nil
}
