// Package study derives what follows from scores: metrics, comparisons, selection, verdicts and warnings.
package study

import (
	"encoding/json"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/feature"
	"earmark/harness/internal/store"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// Result is everything that tables, figures and the report are made from.
type Result struct {
	Name, Title string
	Version     string         // earmark's
	Experiment  string         // the resolved experiment, as YAML that runs
	Methods     string         // a paragraph written from the settings
	Data        []store.Data   // one, unless the dataset is swept
	Columns     int            // of the first dataset's table
	Keys        []string       // the sweep's dotted keys
	Points      []Point        // the last key varies fastest; skipped combinations are absent
	Metric      string         // the headline metric, by which points are ranked
	Options     metric.Options // the first point's operating points
	Best        int            // the point that is best on the tests, whose figures are therefore too good
	Layout      experiment.Plot
	Comparisons []Comparison
	Choices     []Choice
	Source      string // of the published figures
	Published   []Published
	Warnings    []string
	Sounds      *Sounds // nil without audio

	Resolved json.RawMessage   // Experiment again, for run.json
	Setups   []json.RawMessage // each point's settings in full
}

// Simulated reports whether any figure comes from simulated data.
func (r *Result) Simulated() bool {
	for _, data := range r.Data {
		if data.Simulated {
			return true
		}
	}
	return false
}

// Selected is the value of a sweep key that was chosen for each group from the others' trials.
const Selected = "selected"

// Point is one combination of the sweep's values.
type Point struct {
	Values       []string // for each key, as typed, the alternative's name, or Selected
	Scores       *score.Set
	Unnamed      *metric.Analysis // in place of Scores, which is then empty, for another tool's scores without users
	Summary      metric.Summary
	Optimistic   bool             // a random split, which mixes sessions
	Control      *metric.Estimate // the accuracy of level and duration alone, where there is audio
	QuietControl *metric.Estimate // that of the spectrum of the pauses alone, where takes have pauses
	NotAcquired  []string         // paths of the takes that gave no features
	NotEnrolled  []string         // users, with their fold, who had no usable training take
	Absent       []string         // users, with their fold, who lack its training or test sessions
	Simulated    bool
	Warnings     []string // what the engine saw; see [Point.AllWarnings]
	classifier.Diagnostics
}

// Analyse returns the analysis of the point's scores.
func (p *Point) Analyse() *metric.Analysis {
	if p.Unnamed != nil {
		return p.Unnamed
	}
	return metric.Analyse(p.Scores)
}

// Comparison sets a point against its baseline. P is corrected for the number of comparisons.
type Comparison struct {
	Point, Baseline int
	metric.Difference
}

// Choice is what select chose for one group of users.
type Choice struct {
	Point  int // the one whose values include Selected
	Group  int // from 0
	Chosen int // the point whose scores that group got
}

// Published sets a paper's figure beside the measured one.
type Published struct {
	Point            int
	Fold             string // the Split of one fold, or empty for all pooled
	Value, Tolerance float64
	Measured         metric.Estimate
	Verdict          Verdict
}

// Verdict is empty unless the data is the paper's own.
type Verdict string

const (
	Agrees  Verdict = "agrees"
	Differs Verdict = "differs"
)

// Sounds is what the report draws of the audio itself, under the first point's settings.
type Sounds struct {
	Hz      []float64 // the frequencies of every spectrum
	Spectra []Spectrum
	Probe   []float64 // the stimulus's density, or nil
	Example Example
}

// Spectrum is the Welch density of one user's session, in full scale squared per Hz.
type Spectrum struct {
	User, Session string
	Density       []float64
}

// Example is one take and its features before pooling.
type Example struct {
	Path     string
	Signal   audio.Signal
	Features feature.Matrix
}

// Record is what run.json says of the result.
func (r *Result) Record() store.Record {
	return store.Record{
		Name: r.Name, Simulated: r.Simulated(), Experiment: r.Resolved, Points: r.Setups,
		Data: append([]store.Data{}, r.Data...), Warnings: append([]string{}, r.Warnings...),
	}
}
