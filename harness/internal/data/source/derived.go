package source

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/data/simulate"
)

// derived is a sound that is made from another.
type derived struct {
	from   dataset.Source
	how    []string                                       // all that the change depends on, for the digest
	change func(audio.Recording) (audio.Recording, error) // nil for none
}

func (d *derived) Digest() (xxh3.Uint128, error) {
	from, err := d.from.Digest()
	return derive(from, d.how...), err
}

func (d *derived) Load() (audio.Recording, error) {
	recording, err := d.from.Load()
	if err != nil || d.change == nil {
		return recording, err
	}
	return d.change(recording)
}

// derive returns the digest of something made from another thing in the way that the words name.
func derive(from xxh3.Uint128, words ...string) xxh3.Uint128 {
	bytes := from.Bytes()
	return xxh3.HashString128(string(bytes[:]) + strings.Join(words, "\x00"))
}

// excerpt returns a stretch of a sound. The times count from the start of its file, if it has one.
func excerpt(whole dataset.Source, start, end time.Duration) dataset.Source {
	if stored, inFile := whole.(stretch); inFile {
		stored.isCut.Store(true)
		return stretch{stored.file, start, end}
	}
	return &derived{whole, []string{start.String(), end.String()}, func(r audio.Recording) (audio.Recording, error) {
		return samplesOf(r, audio.Samples(start, r.Rate), audio.Samples(end, r.Rate)), nil
	}}
}

// rendering is a take that is derived from an impulse response.
type rendering struct{ *derived }

func (r rendering) Response() dataset.Source { return r.from }

// render puts recordings in the place of the impulse responses.
func (l *loader) render(seed int) error {
	if l.Render == nil {
		return nil
	}
	responses := l.data.Takes
	if len(responses)*l.Render.Takes > MaxTakes {
		return fmt.Errorf("dataset.render.takes: %d of each of %d responses are more than the limit of %d takes",
			l.Render.Takes, len(responses), MaxTakes)
	}
	renderer, err := simulate.NewRenderer(*l.Render, seed)
	if err != nil {
		return err
	}
	settings := renderer.Digest().Bytes()
	l.data.Takes = nil
	for _, response := range responses {
		for i := range l.Render.Takes {
			take := response
			if l.Render.Takes > 1 {
				take.Take += "." + strconv.Itoa(i+1)
			}
			identity := strings.Join([]string{take.User, take.Session, response.Take, strconv.Itoa(i + 1)}, "\x00")
			render := func(taps audio.Recording) (audio.Recording, error) {
				rendered, err := renderer.Render(taps, identity)
				if err != nil {
					return rendered, fmt.Errorf("%s: %w", response.Place(), err)
				}
				return rendered, nil
			}
			take.Audio = rendering{&derived{response.Audio, []string{string(settings[:]), identity}, render}}
			l.data.Takes = append(l.data.Takes, take)
		}
	}
	probe := func(taps audio.Recording) (audio.Recording, error) {
		return audio.Recording{Rate: taps.Rate, Channels: [][]float32{renderer.Probe(taps.Rate).Samples}}, nil
	}
	l.data.Probe = &derived{responses[0].Audio, []string{string(settings[:]), "probe"}, probe}
	slices.SortFunc(l.data.Takes, compareTakes)
	return nil
}
