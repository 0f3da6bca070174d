package run

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/feature"
	"earmark/harness/internal/frontend"
	"earmark/harness/internal/seed"
	"earmark/harness/internal/slice"
	"earmark/harness/setting"
)

// view is the features of every take of an input, under one setting.
type view struct {
	*input
	settings frontend.Settings
	front    *frontend.Front   // nil unless the input is audio
	point    *experiment.Point // the first that uses it
	key      string

	frames float64 // of a take, as sampled
	width  int     // as sampled, until it is loaded

	features []feature.Matrix // while it is loaded
	facts    []frontend.Facts // these two from then on
	failed   []bool
}

func newView(in *input, settings frontend.Settings, point *experiment.Point) (*view, error) {
	v := &view{input: in, settings: settings, point: point, key: setting.Key(settings)}
	if !in.audio {
		return v, nil
	}
	var err error
	if v.front, err = frontend.New(settings); err != nil {
		return nil, err
	}
	if v.key = v.front.Key; settings.Audio.Noise != nil {
		v.key += fmt.Sprint(" seed ", point.Seed)
	}
	return v, nil
}

func (v *view) bytes() float64 { return 4 * v.frames * float64(v.width*len(v.Takes)) }

// cut computes one take for views of one input. It returns the recording too, if there is one.
func cut(views []*view, i int) ([]frontend.Cut, audio.Recording, error) {
	in, take := views[0].input, views[0].Takes[i]
	if !in.audio {
		values, err := in.values(i)
		cuts := make([]frontend.Cut, len(views))
		for j, v := range views {
			cuts[j].Features = v.settings.Features.Pooled(values)
		}
		return cuts, audio.Recording{}, err
	}
	recording, err := take.Audio.Load()
	if err != nil {
		return nil, recording, err
	}
	fronts := make([]*frontend.Front, len(views))
	for j, v := range views {
		fronts[j] = v.front
	}
	cuts, err := frontend.Extract(recording, fronts, func(channel audio.Channel) *rand.Rand {
		return seed.For(views[0].point.Seed, "added noise", take.User, take.Session, take.Take, channel.String())
	})
	if unsuited, ok := errors.AsType[*frontend.Unsuited](err); ok {
		return nil, recording, views[slices.Index(fronts, unsuited.Front)].point.Blame("system.features", unsuited.Err)
	} else if err != nil {
		return nil, recording, fmt.Errorf("%s: %w", take.Place(), err)
	}
	return cuts, recording, nil
}

// checkAlike refuses takes that differ in rate or width, naming one of the odd ones.
func (v *view) checkAlike() error {
	if odd, usual, found := oddOne(len(v.facts), func(i int) int { return int(v.facts[i].Rate) }); found {
		return fmt.Errorf("the recordings have mixed rates: %s is at %d Hz and %s at %d Hz; set audio.rate to bring them to one",
			v.name(odd), v.facts[odd].Rate, v.name(usual), v.facts[usual].Rate)
	}
	odd, usual, found := oddOne(len(v.features), func(i int) int { return v.features[i].Width * min(v.features[i].Frames, 1) })
	if found {
		return fmt.Errorf("%s has %d values a frame, but %s has %d", v.name(odd), v.features[odd].Width, v.name(usual), v.features[usual].Width)
	}
	return nil
}

// oddOne finds an item that has the commonest value and one that has another. Zeros do not count.
func oddOne(n int, value func(int) int) (odd, usual int, found bool) {
	counts := map[int]int{}
	for i := range n {
		if value(i) != 0 {
			if counts[value(i)]++; counts[value(i)] > counts[value(usual)] {
				usual = i
			}
		}
	}
	for i := range n {
		if value(i) != 0 && value(i) != value(usual) {
			return i, usual, true
		}
	}
	return 0, 0, false
}

func byInput(views []*view) [][]*view {
	return slice.GroupBy(views, func(v *view) *input { return v.input })
}
