package record

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/pipeline"
	"earmark/harness/setting"
)

// OpenLive returns a page that records a take as the model's users were recorded, and says whose it is.
func OpenLive(m *pipeline.Model, claim string) (*Page, error) {
	probe := audio.Signal{Rate: m.Live.ProbeRate, Samples: m.Live.Probe}
	var needed time.Duration // of the probe; a part that uses a whole take needs all of it
	for _, part := range m.Readers() {
		if part.Input == pipeline.Table || part.Input == pipeline.Files {
			return nil, errors.New("--live records sound and keys, but this model reads tables or feature files")
		}
		if len(part.Probe) > 0 {
			probe = audio.Signal{Rate: part.ProbeRate, Samples: part.Probe}
		}
		needed = max(needed, part.Front.Audio.Start.Time+cmp.Or(part.Front.Audio.Length, time.Hour)+time.Second/2)
	}
	section := cmp.Or(m.Live.Procedure, "{task: prompt, prompts: [Make your sound.], length: 3s}")
	procedure, err := setting.Read[experiment.Procedure](section, setting.Source{Name: "the model's procedure"})
	switch {
	case err != nil:
		return nil, err
	case len(probe.Samples) > 0:
		procedure.Task, procedure.Prompts = experiment.ProbeTask, nil
		probe.Samples = probe.Samples[:min(len(probe.Samples), audio.Samples(needed, probe.Rate))]
		procedure.Probe.Length = probe.Duration()
	case procedure.Task == experiment.ProbeTask:
		return nil, errors.New("the model does not know its probe; enroll again, with dataset.probe")
	}
	if m.Live.Procedure == "" {
		procedure.MinBandwidth = 0 // nothing says that its users were recorded with a wide band
	}
	return &Page{title: m.Experiment, checker: checker{procedure, probe}, model: m, claim: claim}, nil
}

// identify gives the take to the model as files, just as identify does without --live. It keeps nothing.
func (p *Page) identify(ctx context.Context, t *take) (*pipeline.Decision, error) {
	dir, err := os.MkdirTemp("", "earmark-live-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	f, files := folder(dir), map[pipeline.InputKind]string{}
	for _, part := range p.model.Readers() {
		files[part.Input] = f.path(source.RecordedKeys)
		if part.Input == pipeline.Audio {
			files[part.Input] = f.path("take.wav")
		}
	}
	err = cmp.Or(f.putSound("take.wav", t.sound), f.change(source.RecordedKeys, nil, t.keyRows(nil)...))
	if err != nil {
		return nil, err
	}
	presented, err := p.model.Present(slices.Sorted(maps.Values(files)))
	if err != nil {
		return nil, err
	}
	decisions, err := p.model.Decide(ctx, presented, p.claim)
	if err != nil {
		return nil, err
	}
	decisions[0].File, decisions[0].With = "live", nil
	p.OnDecision(decisions[0])
	return &decisions[0], nil
}
