package study

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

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
	sets := unpooled.Features.Sets()
	unpooled.Features = sets[slices.Index(slice.Map(sets, pipeline.KindOf), pipeline.Audio)]
	unpooled.Features.Pool = "none"
	bare.Features, bare.Audio.Noise = *confound.LevelAndDuration(setting.Patch[audio.Settings]{}).Features, nil
	exampleFront, errExample := pipeline.NewFront(unpooled, f.Front.Probe, f.Seed)
	soundFront, errSound := pipeline.NewFront(bare, audio.Signal{}, f.Seed) // whose features cost nothing
	if err := cmp.Or(errExample, errSound); err != nil {
		return nil, err
	}
	example, err := f.Inputs[f.usable[0]].Acquire(exampleFront)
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
		acquired, err := f.Inputs[take].Acquire(front)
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

// Outline is the extremes of a sound's short stretches. Drawn, it looks like all the samples,
// but nobody can listen to it.
type Outline struct {
	Seconds float64   `stored:"seconds"`
	Stretch float64   `stored:"stretch"` // seconds
	Peaks   []float32 `stored:"peaks"`
	Troughs []float32 `stored:"troughs"`
}

// NewOutline has at most 500 stretches.
func NewOutline(signal audio.Signal) Outline {
	const stretches = 500
	length, rate := len(signal.Samples)/stretches+1, float64(signal.Rate)
	o := Outline{Seconds: float64(len(signal.Samples)) / rate, Stretch: float64(length) / rate}
	for stretch := range slices.Chunk(signal.Samples, length) {
		o.Peaks, o.Troughs = append(o.Peaks, slices.Max(stretch)), append(o.Troughs, slices.Min(stretch))
	}
	return o
}

// Example is one take and its features before pooling.
type Example struct {
	Path     string      `stored:"path"`
	Outline  Outline     `stored:"outline"`
	Frames   int         `stored:"frames"`
	Width    int         `stored:"width"`
	Features [][]float64 `stored:"features"` // by feature and frame; of many frames, an even sample of both
}

// NewExample keeps as many frames and features as a picture can show. Where there are several frames,
// it gives each feature a mean of 0 and a standard deviation of 1.
func NewExample(path string, sound audio.Signal, features feature.Matrix) Example {
	const mostCells = 600
	e := Example{Path: path, Outline: NewOutline(sound), Frames: features.Frames, Width: features.Width}
	rows, columns := min(e.Width, mostCells), min(e.Frames, mostCells)
	if e.Frames == 1 {
		rows = e.Width
	}
	for r := range rows {
		row := make([]float64, columns)
		for c := range row {
			row[c] = float64(features.At(c*e.Frames/columns, r*e.Width/rows))
		}
		if e.Frames > 1 {
			mean, deviation := stat.PopMeanStdDev(row, nil)
			floats.AddConst(-mean, row)
			floats.Scale(1/deviation, row)
		}
		e.Features = append(e.Features, row)
	}
	return e
}
