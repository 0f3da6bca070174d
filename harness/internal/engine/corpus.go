package engine

import (
	"context"
	"errors"
	"fmt"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/experiment"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/validity/leak"
	"earmark/harness/protocol"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// corpus is one dataset.
type corpus struct {
	*dataset.Dataset
	key         cache.Key
	roster      *protocol.Roster
	scoreTakes  []score.Take
	oneSitting  bool         // its sessions are only parts of that
	probe       audio.Signal // without samples if it is unknown
	probeDigest cache.Key
}

func (p *Plan) corpusFor(ctx context.Context, point *experiment.Point) (*corpus, error) {
	key := derive(cache.Key{}, fmt.Sprint(point.Seed), setting.Key(point.Dataset))
	return p.corpora.get(key, func() (*corpus, error) {
		data, err := source.Load(ctx, point.Dataset, point.Seed)
		if _, inSettings := errors.AsType[*setting.KeyError](err); inSettings {
			return nil, point.Blame("dataset", err)
		}
		if err != nil {
			return nil, err
		}
		c := &corpus{Dataset: data, key: key, roster: protocol.NewRoster(data.Takes)}
		c.oneSitting = point.Dataset.Sessions.SplitsOneSitting()
		for i, take := range data.Takes {
			c.scoreTakes = append(c.scoreTakes, score.Take{
				Path: take.Place(), User: c.roster.UserOf[i],
				Session: take.Session, Take: take.Take, Labels: take.Labels,
			})
		}
		if data.Probe != nil { // a missing one is found now, not after all the work
			c.probeDigest, err = data.Probe.Digest()
		}
		return c, err
	})
}

func (c *corpus) loadProbe() (audio.Signal, error) {
	if c.Probe == nil || c.probe.Samples != nil {
		return c.probe, nil
	}
	recording, err := c.Probe.Load()
	if err == nil {
		c.probe = recording.Mono()
	}
	return c.probe, err
}

// reading is one way to read a corpus: its audio, some feature files, or its table.
type reading struct {
	*corpus
	key     cache.Key
	kind    pipeline.InputKind
	inputs  []pipeline.Input
	digests []cache.Key // of each take's labels and content
	joined  []cache.Key // of each take's further inputs, if it has any
	usual   trial       // of the takes that were sampled

	splits       []*splits // whose folds are checked for leaks
	leaksChecked bool
	twins        []leak.Twins // once the leaks are checked
	rehearsed    bool         // nothing will be trained, so sequences of frames need not be kept
}

func (p *Plan) readingFor(point *experiment.Point, c *corpus, part pipeline.Part) (*reading, error) {
	key := derive(c.key, string(part.InputKind()))
	if part.InputKind() == pipeline.Files {
		key = derive(key, string(part.Features.Files), string(part.Features.Layout))
	}
	for _, set := range pipeline.Joined(part.Features) {
		key = derive(key, string(pipeline.KindOf(set)), string(set.Files), string(set.Layout))
	}
	return p.readings.get(key, func() (*reading, error) {
		inputs, err := pipeline.InputsOf(c.Dataset, part)
		return &reading{corpus: c, key: key, kind: part.InputKind(), inputs: inputs}, point.Blame("system", err)
	})
}

// digest reads every take once, without decoding audio.
func (r *reading) digest(ctx context.Context, progress Progress) error {
	m := newMeter(progress, "reading", float64(len(r.inputs)))
	r.digests, r.joined = make([]cache.Key, len(r.inputs)), make([]cache.Key, len(r.inputs))
	return parallel.For(ctx, len(r.inputs), func(i int) (err error) {
		defer m.add(1)
		in := r.inputs[i]
		if r.digests[i], err = digestOwn(in); err != nil || in.Joined == nil {
			return err
		}
		values, err := in.LoadJoined()
		r.joined[i] = digestValues(in.Take, values...)
		r.digests[i] = join(r.digests[i], r.joined[i])
		return err
	})
}

func digestOwn(in pipeline.Input) (cache.Key, error) {
	if in.Kind == pipeline.Audio {
		sound, err := in.Take.Audio.Digest()
		return derive(sound, in.Take.User, in.Take.Session, in.Take.Take), err
	}
	content, err := in.Load()
	return digestValues(in.Take, content.Values), err
}

func digestValues(take *dataset.Take, all ...feature.Matrix) cache.Key {
	var h hasher
	h.texts(take.User, take.Session, take.Take)
	for _, values := range all {
		h.ints(values.Frames, values.Width)
		h.floats(values.Data)
	}
	return h.sum()
}

// load refuses a feature file that has changed since it was digested. A recording does so by itself.
func (r *reading) load(take int) (pipeline.Content, error) {
	in := r.inputs[take]
	content, err := in.Load()
	switch {
	case err != nil || r.digests == nil:
	case in.Joined != nil:
		if digestValues(in.Take, content.Joined...) != r.joined[take] {
			err = fmt.Errorf("a feature file of %s changed during the run; run it again", in.Take.Place())
		}
	case r.kind == pipeline.Files && digestValues(in.Take, content.Values) != r.digests[take]:
		err = fmt.Errorf("%s changed during the run; run it again", in.File)
	}
	return content, err
}
