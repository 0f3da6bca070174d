// Package experiment turns a YAML file into checked settings, one [Point] for each
// combination of its sweep.
package experiment

import (
	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/store"
	"earmark/harness/metric"
	"earmark/harness/protocol"
	"earmark/harness/setting"
)

// File is all that an experiment file can say.
type File struct {
	Setup
	Study
}

// Setup is the part of an experiment that a sweep can vary.
type Setup struct {
	Dataset   source.Settings               `key:"dataset" required:"true" help:"Where the takes come from."`
	Audio     audio.Settings                `key:"audio" help:"What is done to each recording before its features are computed."`
	TestAudio setting.Patch[audio.Settings] `key:"test_audio" help:"Overrides audio for the tests, key by key."`
	TestKeys  int                           `key:"test_keys" min:"0" max:"100000000" help:"Overrides the keys of the preset keystrokes for the tests: only so many from the start of each are used."`
	System    pipeline.System               `key:"system" required:"true" help:"The features and the classifier."`
	Protocol  protocol.Settings             `key:"protocol" help:"How the takes are divided into training takes and tests."`
	Metrics   metric.Options                `key:"metrics" help:"Which metric is the main one, and at which rates errors are reported."`
	Seed      int                           `key:"seed" default:"1" help:"The seed of all random numbers: simulated data, noise and random splits."`
}

// Study is the part that spans the sweep's points.
type Study struct {
	Title     string                     `key:"title" help:"The title of the report. By default, the file's name."`
	Sweep     setting.Map[*setting.Node] `key:"sweep" help:"Maps a dotted key to a list of values, or to a map of named alternatives. Every combination is run."`
	Skip      []Where                    `key:"skip" help:"Combinations to leave out, each as swept keys and their values."`
	Baseline  Where                      `key:"baseline" help:"The sweep point that the others are compared with, as swept keys and their values."`
	Margin    float64                    `key:"margin" min:"0" max:"0.5" help:"The least loss in the headline metric that matters, such as 2% for two percentage points. Each comparison then says whether its point is no worse than the baseline by that much."`
	Select    []string                   `key:"select" help:"Swept keys to tune fairly: each group of user_folds gets the values that do best on the other groups."`
	Plot      Plot                       `key:"plot" help:"How the figures are drawn."`
	Record    *Procedure                 `key:"record" help:"What earmark record asks of each participant. Other commands ignore it."`
	Published Published                  `key:"published" help:"A paper's results, to show beside the measured ones."`
}

// Where picks sweep points by the values of some keys.
type Where = setting.Map[string]

// Published holds a paper's figures.
type Published struct {
	Source   string   `key:"source" help:"The paper."`
	SameData bool     `key:"same_data" help:"Declares the data to be the paper's own, so that each published value gets a verdict. Simulated data never does."`
	Figures  []Figure `key:"figures" help:"The published values."`
}

// Figure is one published number.
type Figure struct {
	Metric    string  `key:"metric" required:"true" help:"Its name in metrics.csv."`
	At        Where   `key:"at" help:"Keys and the values that they have at its sweep point. The key fold picks one fold by its training sessions, such as 2 or 1+3."`
	Value     float64 `key:"value" required:"true" min:"0" max:"1" help:"As published, such as 97.0% or 0.97."`
	Tolerance float64 `key:"tolerance" default:"0.5%" min:"0" max:"1" help:"The largest difference at which a measured value still agrees. 0.5% means half a percentage point."`
}

const foldKey = "fold"

// Fold is the one fold that the figure is about, or empty for all pooled.
func (f Figure) Fold() string {
	for _, at := range f.At {
		if at.Name == foldKey {
			return at.Value
		}
	}
	return ""
}

// Experiment is a checked experiment file.
type Experiment struct {
	Name string
	Study
	Keys     []string // the swept ones, as typed
	Points   []Point  // the last key varies fastest
	Resolved *setting.Node

	Repeats       []store.Data // what the run that is being repeated found, if it came from a run.json
	RepeatsFormat int          // of that run.json
}

// Point is one combination of the sweep's values.
type Point struct {
	Values []string // for each swept key, as typed or the alternative's name
	Setup
	node *setting.Node
}

// AudioFor returns the audio settings of a part's training takes and of its tests.
func (s *Setup) AudioFor(part pipeline.Part) (training, tests audio.Settings) {
	training = part.Audio.Over(s.Audio)
	return training, s.TestAudio.Over(training)
}

// ForTests returns the part as test_keys changes it, and whether that can reach it.
func (s *Setup) ForTests(part pipeline.Part) (changed pipeline.Part, reached bool) {
	if part.Features == nil || s.TestKeys == 0 {
		return part, false
	}
	preset, reached := part.Features.Preset.Value.(*feature.Keystrokes)
	if reached {
		features, shorter := *part.Features, *preset
		shorter.Keys = s.TestKeys
		features.Preset.Value, part.Features = &shorter, &features
	}
	return part, reached
}

// Blame places an error that only the data could show, at the line of the dotted section
// or of the key within it that the error names.
func (p *Point) Blame(section string, err error) error {
	var d setting.Decoder
	d.Blame(p.node.Nearest(section), section, err)
	return d.Err()
}
