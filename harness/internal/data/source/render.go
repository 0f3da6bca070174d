package source

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/data/simulate"
)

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
	l.data.Takes = nil
	for _, response := range responses {
		for i := range l.Render.Takes {
			take := response
			if l.Render.Takes > 1 {
				take.Take += "." + strconv.Itoa(i+1)
			}
			identity := strings.Join([]string{take.User, take.Session, response.Take, strconv.Itoa(i + 1)}, "\x00")
			take.Audio = &rendering{renderer, response.Audio, response.Place(), identity}
			l.data.Takes = append(l.data.Takes, take)
		}
	}
	l.data.Takes, l.data.Probe = sorted(l.data.Takes), &renderedProbe{renderer, responses[0].Audio}
	return nil
}

type rendering struct {
	renderer        *simulate.Renderer
	response        dataset.Source
	place, identity string
}

func (r *rendering) Response() dataset.Source { return r.response }

func (r *rendering) Digest() (xxh3.Uint128, error) {
	return renderedDigest(r.renderer, r.response, r.identity)
}

func (r *rendering) Load() (audio.Recording, error) {
	response, err := r.response.Load()
	if err != nil {
		return response, err
	}
	take, err := r.renderer.Render(response, r.identity)
	if err != nil {
		return take, fmt.Errorf("%s: %w", r.place, err)
	}
	return take, nil
}

// renderedProbe is what was played, at the rate of one of the responses.
type renderedProbe struct {
	renderer *simulate.Renderer
	response dataset.Source
}

func (p *renderedProbe) Digest() (xxh3.Uint128, error) {
	return renderedDigest(p.renderer, p.response, "probe")
}

func (p *renderedProbe) Load() (audio.Recording, error) {
	response, err := p.response.Load()
	if err != nil {
		return response, err
	}
	return audio.Recording{Rate: response.Rate, Channels: [][]float32{p.renderer.Probe(response.Rate).Samples}}, nil
}

func renderedDigest(renderer *simulate.Renderer, response dataset.Source, identity string) (xxh3.Uint128, error) {
	digest, err := response.Digest()
	settings := renderer.Digest().Bytes()
	return derive(digest, string(settings[:]), identity), err
}
