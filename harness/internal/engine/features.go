package engine

import (
	"errors"
	"fmt"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/study"
	"earmark/harness/setting"
)

// featureSet is the features of every take of a reading, under one setting.
type featureSet struct {
	*reading
	front  *pipeline.Front
	key    cache.Key         // of all that the features depend on, but for the takes
	point  *experiment.Point // the first that uses it, for messages
	trains bool              // somewhere, rather than only being tested
	judged bool              // a system tests it, and refuses what a stored model would

	frames  float64        // of a take, as sampled
	width   int            // as sampled, until it is loaded
	example feature.Matrix // the shape of a take that was sampled, without its values

	features []feature.Matrix // only while it is loaded
	takes    []takeRecord     // from its first loading on

	shown *study.FeatureSet // nil without a report
}

// takeRecord is what is known of a take once its features have been computed.
type takeRecord struct {
	Facts         pipeline.Facts
	Failure       feature.Failure
	Frames, Width int

	Variances, Notes int // their lengths
	Widths           []int
}

func (p *Plan) featuresFor(
	point *experiment.Point, c *corpus, part pipeline.Part, steps audio.Settings,
) (*featureSet, error) {
	r, err := p.readingFor(point, c, part)
	if err != nil {
		return nil, err
	}
	settings := *setting.New[pipeline.FrontSettings]()
	if part.Features != nil {
		settings.Features = part.Features.ForData(c.Dataset)
		settings.Features.Files = "" // the reading has them
		for i, set := range settings.Features.Join {
			if set.Files != "" {
				settings.Features.Join[i].Files = "{path}" // which still tells the set's kind
			}
		}
	}
	if part.ReadsAudio() {
		settings.Audio = steps
	}
	f, err := p.featureSets.get(derive(r.key, setting.Key(settings)), func() (*featureSet, error) {
		return p.newFeatureSet(r, settings, point)
	})
	if training, _ := point.AudioFor(part); err == nil && steps == training {
		f.trains = true
	}
	return f, err
}

func (p *Plan) newFeatureSet(r *reading, s pipeline.FrontSettings, point *experiment.Point) (*featureSet, error) {
	f := &featureSet{reading: r, point: point, key: contentKey(p, s)}
	if s.Audio.Noise != nil {
		f.key = derive(f.key, fmt.Sprint(point.Seed))
	}
	var probe audio.Signal
	var err error
	if s.UsesProbe() {
		f.key = join(f.key, r.probeDigest)
		if probe, err = r.loadProbe(); err != nil {
			return nil, err
		}
	}
	f.front, err = pipeline.NewFront(s, probe, point.Seed)
	return f, err
}

// id tells feature sets apart within a plan.
func (f *featureSet) id() cache.Key { return join(f.reading.key, f.key) }

func (f *featureSet) bytes() float64 { return 4 * f.frames * float64(f.width*len(f.Takes)) }

func byReading(sets []*featureSet) [][]*featureSet {
	return slice.GroupBy(sets, func(f *featureSet) *reading { return f.reading })
}

// acquire takes one take's content through the pipeline, for feature sets of this reading.
func (r *reading) acquire(sets []*featureSet, take int, content pipeline.Content) ([]pipeline.Acquired, error) {
	fronts := slice.Map(sets, func(f *featureSet) *pipeline.Front { return f.front })
	acquired, err := pipeline.Acquire(r.inputs[take], content, fronts)
	if unsuited, ok := errors.AsType[*pipeline.Unsuited](err); ok {
		err = sets[slices.Index(fronts, unsuited.Front)].point.Blame("system.features", unsuited.Err)
	}
	return acquired, err
}

// checkAlike refuses takes that differ in rate or width, and names one of the odd ones.
func (f *featureSet) checkAlike() error {
	rates := slice.Map(f.takes, func(t takeRecord) int { return t.Facts.Rate })
	if odd, usual, found := oddOne(rates); found {
		return fmt.Errorf("the recordings have mixed rates: %s is at %d Hz and %s at %d Hz; "+
			"set audio.rate to the lowest, %d",
			f.inputs[odd].Name(), rates[odd], f.inputs[usual].Name(), rates[usual], slices.Min(rates))
	}
	widths := slice.Map(f.takes, func(t takeRecord) int { return t.Width * min(t.Frames, 1) })
	odd, usual, found := oddOne(widths)
	if found {
		return fmt.Errorf("%s has %d values a frame, but %s has %d",
			f.inputs[odd].Name(), widths[odd], f.inputs[usual].Name(), widths[usual])
	}
	f.width = slices.Max(widths)
	return nil
}

// checkSought refuses a feature that seeks what no take has. Tests alone may all lose it, in loud added noise.
func (f *featureSet) checkSought() error {
	traits := f.front.Features.Traits()
	found := slices.ContainsFunc(f.takes, func(t takeRecord) bool { return t.Failure == "" })
	if traits.Sought == "" || !f.trains || found {
		return nil
	}
	return f.point.Blame("system.features", fmt.Errorf("no take has %s, such as %s (%w); %s",
		traits.Sought, f.Takes[0].Place(), f.takes[0].Failure, traits.Remedy))
}

// oddOne finds an item that has the commonest value, and one that has another. Zeros do not count.
func oddOne(values []int) (odd, usual int, found bool) {
	counts := map[int]int{}
	for i, value := range values {
		if value != 0 {
			counts[value]++
		}
		if counts[value] > counts[values[usual]] {
			usual = i
		}
	}
	odd = slices.IndexFunc(values, func(value int) bool { return value != 0 && value != values[usual] })
	return odd, usual, odd >= 0
}
