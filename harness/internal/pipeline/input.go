package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"runtime"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

// InputKind is where a part's features come from.
type InputKind string

// The kinds of input.
const (
	Audio InputKind = "audio"
	Files InputKind = "files" // features that another program computed
	Table InputKind = "table"
	Keys  InputKind = "keys" // of a key log
)

// Input is one take, as a part reads it.
type Input struct {
	Kind   InputKind
	Take   *dataset.Take
	File   string         // of Files
	Layout feature.Layout // of that file
	Joined []Input        // for the sets of a join that do not read the sound
}

// Content is what an input holds: a recording, or else ready-made features.
type Content struct {
	Recording audio.Recording
	Stream    *audio.Stream // has the samples of a long recording, in place of Recording; otherwise nil
	Values    feature.Matrix
	Joined    []feature.Matrix // the values of [Input].Joined

	copies *[][]float32 // that were made of the recording, for [Input.Release]; may be nil
}

// signal returns the channel that the steps choose, with their offset and at their rate.
func (c Content) signal(steps audio.Settings) (audio.Signal, error) {
	if c.Stream != nil {
		runtime.GC() // so that this signal takes the place of the last
		return c.Stream.Signal(steps)
	}
	channel, err := c.Recording.Pick(steps.Channel)
	if err != nil {
		return channel, err
	}
	centred := steps.Centre(channel)
	resampled := audio.Resample(centred, cmp.Or(steps.Rate, channel.Rate))
	c.noteCopy(centred.Samples, channel.Samples)
	c.noteCopy(resampled.Samples, centred.Samples)
	return resampled, nil
}

// noteCopy lists the samples that a step returned, unless they are those that it was given.
func (c Content) noteCopy(returned, given []float32) {
	if c.copies != nil && len(given) > 0 && &returned[0] != &given[0] {
		*c.copies = append(*c.copies, returned)
	}
}

// Name says where the input lies, for messages.
func (in Input) Name() string {
	if in.Kind == Files {
		return in.File
	}
	return in.Take.Place()
}

// Load reads the input.
func (in Input) Load() (content Content, err error) {
	if content.Joined, err = in.LoadJoined(); err != nil {
		return content, err
	}
	switch in.Kind {
	case Audio:
		content.copies = new([][]float32)
		content.Recording, content.Stream, err = source.LoadOrStream(in.Take.Audio)
	case Table:
		content.Values = feature.Vector(in.Take.Values)
	case Keys: // all that a log says, for digests and the check of leaks
		content.Values, _ = new(feature.Keystrokes).OfKeys(in.Take.Keys)
	case Files:
		content.Values, err = in.Layout.ReadFile(in.File)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s has no features: %w", in.Take.Place(), err)
		}
	}
	return content, err
}

// Release lets later takes reuse the memory of the input's content. Of what was acquired from it,
// all but the Sound stays valid.
func (in Input) Release(content Content) {
	source.Release(in.Take.Audio, content.Recording)
	if content.copies != nil {
		for _, samples := range *content.copies {
			memory.Recycle(samples)
		}
	}
}

// InputsOf returns what a part reads of each of a dataset's takes. It may add to the dataset's warnings.
func InputsOf(data *dataset.Dataset, part Part) ([]Input, error) {
	if part.Joins() {
		return joinedInputs(data, *part.Features)
	}
	kind := part.InputKind()
	switch {
	case kind == Keys && data.Takes[0].Keys == nil:
		return nil, setting.Errorf("features", "%s has no key log; name one in dataset.keys", data.Name)
	case kind != Keys && kind != Files && data.Takes[0].Audio == nil && data.Takes[0].Values == nil:
		return nil, setting.Errorf("features", "%s is a key log, whose rows are no features; "+
			"use {preset: logged-timings} for a fixed phrase, or {preset: keystrokes} for any text", data.Name)
	case kind == Audio && data.Takes[0].Audio == nil:
		return nil, setting.Errorf("features",
			"%s is a table and has no audio; leave features out to use its values", data.Name)
	case kind == Table && data.Takes[0].Values == nil:
		return nil, setting.Errorf("features",
			"%s has no table of values, so the system needs features, such as {preset: %s}",
			data.Name, feature.UsualPreset)
	}
	inputs := make([]Input, len(data.Takes))
	for i := range inputs {
		inputs[i] = Input{Kind: kind, Take: &data.Takes[i]}
	}
	if kind != Files {
		return inputs, nil
	}
	if err := findFeatureFiles(inputs, *part.Features); err != nil {
		return nil, err
	}
	return inputs, part.Features.Layout.Check(slice.Map(inputs, Input.Name))
}

func findFeatureFiles(inputs []Input, s feature.Settings) error {
	var locator source.Locator
	owners := map[string]*dataset.Take{}
	for i, in := range inputs {
		file, err := in.Take.FillIn(string(s.Files))
		if err != nil {
			return setting.Errorf("features.files", "%v", err)
		}
		file, _ = locator.Find("", file) // one that is missing is reported when it is read
		if other := owners[file]; other != nil {
			return setting.Errorf("features.files", "%s and %s would both be read from %s",
				other.Place(), in.Take.Place(), file)
		}
		owners[file] = in.Take
		inputs[i].File, inputs[i].Layout = file, s.Layout
	}
	return nil
}
