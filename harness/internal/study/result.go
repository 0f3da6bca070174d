// Package study derives what follows from scores: metrics, comparisons, selection, verdicts and warnings.
package study

import (
	"cmp"
	"encoding/json"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/dataset"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/store"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/metric"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// Result is everything that tables, figures and the report are made from. What has a stored name is kept
// in observations.zip; the rest is in run.json or scores.zip, or is derived again.
type Result struct {
	Points      []Point  `stored:"points"`  // the last key varies fastest; skipped combinations are absent
	Columns     int      `stored:"columns"` // of the first dataset's table
	Sounds      *Sounds  `stored:"sounds"`  // nil without audio
	Map         *Map     `stored:"map"`
	ChangedData []string `stored:"changed_data"`  // datasets that differ from those of a repeated run
	FromFormat1 bool     `stored:"from_format_1"` // so most observations are unknown

	Name, Title string          `stored:"-"`
	Version     string          `stored:"-"` // of the earmark that gave the scores
	Kernels     []string        `stored:"-"` // that gave them
	Experiment  string          `stored:"-"` // the resolved experiment, as YAML that runs
	Methods     string          `stored:"-"` // a paragraph written from the settings
	Data        []store.Data    `stored:"-"` // one, unless the dataset is swept
	Keys        []string        `stored:"-"` // the sweep's dotted keys
	Metric      string          `stored:"-"` // the headline metric, by which points are ranked
	Options     metric.Options  `stored:"-"` // the first point's operating points
	Layout      experiment.Plot `stored:"-"`
	Comparisons []Comparison    `stored:"-"`
	Margin      float64         `stored:"-"` // by which a point may be worse than its baseline; 0 for none
	Choices     []Choice        `stored:"-"`
	Source      string          `stored:"-"` // of the published figures
	Published   []Published     `stored:"-"`
	Warnings    []string        `stored:"-"`
	Ignored     []Ignored       `stored:"-"` // known once the figures are drawn; each is also a warning

	Resolved json.RawMessage   `stored:"-"` // Experiment again, for run.json
	Setups   []json.RawMessage `stored:"-"` // each point's settings in full
}

// Planned is a point before its run. Points that share their data, or their folds, share the memory of those.
type Planned struct {
	*experiment.Point
	Data  *dataset.Dataset
	Folds []protocol.Fold
}

// Ignored is a setting that does not fit its figure.
type Ignored struct{ Key, Why string }

func (i Ignored) String() string { return i.Key + ": " + i.Why }

// Simulated reports whether any figure comes from simulated data.
func (r *Result) Simulated() bool {
	return slices.ContainsFunc(r.Data, func(data store.Data) bool { return data.Simulated })
}

// Selected is the value of a sweep key that was chosen for each group from the others' trials.
const Selected = "selected"

// Point is one combination of the sweep's values.
type Point struct {
	Values  []string         `stored:"-"` // for each key, as typed, the alternative's name, or Selected
	Origin  string           `stored:"-"` // in a comparison of runs: its run, keys and values in full
	Scores  *score.Set       `stored:"-"`
	Unnamed *metric.Analysis `stored:"-"` // in place of Scores, for another tool's scores without users
	Summary metric.Summary   `stored:"-"`

	Simulated bool           `stored:"simulated"`
	Findings  audit.Findings `stored:"findings" since:"3"`

	Control      *metric.Estimate `stored:"control"`       // the accuracy of level and duration alone
	QuietControl *metric.Estimate `stored:"quiet_control"` // that of the pauses alone, where takes have any

	NotAcquired []string `stored:"not_acquired"` // paths of the takes that gave no features, with the reason
	NotEnrolled []string `stored:"not_enrolled"` // users, with their fold, who had too few usable training takes
	Absent      []string `stored:"absent"`       // users, with their fold, who lack its training or test sessions
	Leaks       []string `stored:"leaks"`        // tests that protocol.leaks dropped, with the reason
	Warnings    []string `stored:"warnings"`     // what the engine saw; see [Point.AllWarnings]

	Shuffled   []Shuffled   `stored:"-"` // until Importance is measured
	Importance []Importance `stored:"importance" since:"3"`

	classifier.Diagnostics `stored:"diagnostics"`

	kept *metric.Analysis // behind Summary, where it spares the report a second sort, until the memory is needed
}

// Analyse returns the analysis of the point's scores.
func (p *Point) Analyse() *metric.Analysis {
	if kept := cmp.Or(p.Unnamed, p.kept); kept != nil {
		return kept
	}
	return metric.Analyse(p.Scores)
}

// Rename gives the point a copy of its scores in which the users have other names.
func (p *Point) Rename(name func(user string) string) {
	p.Scores, p.kept = new(*p.Scores), nil
	p.Scores.Users = slice.Map(p.Scores.Users, name)
}

// Optimism returns the finding that makes a metric too good at this point. It is nil for a fair one.
func (p *Point) Optimism(name string) *audit.Finding { return p.Findings.Optimism(p.Summary, name) }

// Comparison sets a point against its baseline. P is corrected for the number of comparisons.
type Comparison struct {
	Point, Baseline int
	OtherTests      bool // the two were not given the same tests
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
	Hz      []float64  `stored:"hz"` // the frequencies of every spectrum
	Spectra []Spectrum `stored:"spectra"`
	Probe   []float64  `stored:"probe"` // the stimulus's density, or nil
	Example Example    `stored:"example"`
	Presses *Presses   `stored:"presses"` // nil unless a system hears timings

	Responses *Responses `stored:"responses"` // nil unless a system uses the bands of the preset response
}

// Spectrum is the Welch density of one user's session, in full scale squared per Hz.
type Spectrum struct {
	User    string    `stored:"user"`
	Session string    `stored:"session"`
	Density []float64 `stored:"density"`
}

// Record is what run.json says of the result.
func (r *Result) Record() store.Record {
	return store.Record{
		Earmark: r.Version, Kernels: r.Kernels,
		Name: r.Name, Simulated: r.Simulated(), Experiment: r.Resolved, Points: r.Setups,
		Data: append([]store.Data{}, r.Data...), Warnings: append([]string{}, r.Warnings...),
	}
}
