// Package result describes what a run found, and keeps it in a folder.
package result

import (
	"encoding/json"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// Run is everything that tables, figures and the report are made from.
type Run struct {
	Name, Title string
	Version     string         // earmark's
	Experiment  string         // the resolved experiment, as YAML that runs
	Methods     string         // a paragraph written from the settings
	Data        []Data         // one, unless the dataset is swept
	Keys        []string       // the sweep's dotted keys
	Points      []Point        // the last key varies fastest; skipped combinations are absent
	Metric      string         // the headline metric, by which points are ranked
	Options     metric.Options // the first point's operating points
	Best        int            // the point that is best on the tests, and so flattered by them
	Layout      Layout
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
func (r *Run) Simulated() bool {
	for _, data := range r.Data {
		if data.Simulated {
			return true
		}
	}
	return false
}

// Data describes a dataset.
type Data struct {
	Name      string `json:"name"`
	Digest    string `json:"digest"`
	Credit    string `json:"credit,omitempty"`
	Simulated bool   `json:"simulated"`
	Users     int    `json:"users"`
	Sessions  int    `json:"sessions"`
	Takes     int    `json:"takes"`
	Excluded  int    `json:"excluded"`
}

// Selected is the value of a sweep key that was chosen for each group from the others' trials.
const Selected = "selected"

// Point is one combination of the sweep's values.
type Point struct {
	Values      []string // for each key, as typed, the alternative's name, or Selected
	Scores      *score.Set
	Summary     metric.Summary
	Optimistic  bool             // a random split, which mixes sessions
	Control     *metric.Estimate // the accuracy of level and duration alone, where there is audio
	NotAcquired []string         // paths of the takes that gave no features
	NotEnrolled []string         // users, with their fold, who had no usable training take
	Absent      []string         // users, with their fold, who lack its training or test sessions
	Starved     int              // Gaussians dropped or left unsplit, over all models
	Checked     int              // tests of a pruned search that were also scored exactly
	Agreed      int              // those of them with the same winner
}

// Layout says which sweep keys make a plot's x axis, lines and panels. Empty ones are chosen for it.
type Layout struct {
	X      string `key:"x" help:"The sweep key along the x axis."`
	Lines  string `key:"lines" help:"The sweep key that has one line for each value."`
	Panels string `key:"panels" help:"The sweep key that has one panel for each value."`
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
