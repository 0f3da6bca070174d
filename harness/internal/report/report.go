// Package report turns a run's results into what people read: text for the terminal,
// metrics.csv, and one HTML page whose tables and figures are also files of their own.
// The same run always gives the same bytes.
package report

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/metric"
)

// mostUsers is how many users a figure shows side by side.
const mostUsers = 100

// report is a run, with the choices that all its parts share.
type report struct {
	*study.Result
	axes    []axis                  // the keys that have several values
	detail  int                     // the point that is shown where only one can be
	order   []int                   // of the points, in tables
	reasons []audit.Kind            // why any result is optimistic; each has one sign in all tables
	band    func() (first, end int) // of the spectra; see [study.Sounds.Band]

	detailed        *metric.Analysis // of the point that is shown in detail; this and the rest come from analyse
	users, sessions []metric.Errors  // at that point
	folds           []study.Subset
	labels          []study.Breakdown
	curves          map[string][]chart.Series // by figure and point; empty for one that is not drawn

	pseudonyms *pseudonyms // nil unless the files are to hold no names
}

// section is a part of the page. Exhibits that are nil are left out, and so is a section without any.
type section struct {
	ID, Title, Text string
	Exhibits        []*exhibit
}

// exhibit is a table or a figure.
type exhibit struct {
	Name           string // of its files
	Table          *table.Table
	Figure         *chart.Figure
	Title, Caption string // of a figure
	svg            []byte
	Narrow         bool // two fit side by side
}

func newReport(run *study.Result) *report {
	r := &report{Result: run, detail: run.Detail(""), band: sync.OnceValues(run.Sounds.Band)}
	r.axes, r.order = axesOf(run, r.AllPoints()), r.AllPoints()
	for _, point := range r.Points {
		for _, estimate := range point.Summary.Estimates {
			if f := point.Optimism(estimate.Name); f != nil && !slices.Contains(r.reasons, f.Kind) {
				r.reasons = append(r.reasons, f.Kind)
			}
		}
	}
	if r.Layout.Leaderboard {
		r.order = r.Ranked()
	}
	return r
}

// Files returns report.html, then each table as CSV, Markdown and LaTeX under tables/, and
// each figure as PNG, SVG, PDF and CSV under figures/. A setting that does not fit its figure is ignored, with a
// warning that is added to the run's, and that starts with the setting's key.
func Files(ctx context.Context, run *study.Result) ([]store.File, error) {
	r := newReport(run)
	if run.Layout.Pseudonyms {
		r.pseudonyms = newPseudonyms(run)
		r.Result = r.pseudonyms.renamed(run)
		defer func() { run.Warnings, run.Ignored = r.Warnings, r.Ignored }()
	}
	sections, err := r.sections(ctx)
	if err != nil {
		return nil, err
	}
	runtime.GC() // drawing then reuses the memory of the sorted trials
	var tables []store.File
	var figures []*exhibit
	for _, s := range sections {
		for _, e := range s.Exhibits {
			if e.Table == nil {
				figures = append(figures, e)
				continue
			}
			e.Table.Label = "tab:" + fileName(r.Name) + ":" + e.Name
			tables = append(tables,
				store.File{Name: "tables/" + e.Name + ".csv", Data: e.Table.CSV()},
				store.File{Name: "tables/" + e.Name + ".md", Data: e.Table.Markdown()},
				store.File{Name: "tables/" + e.Name + ".tex", Data: e.Table.LaTeX()})
		}
	}
	pictures, err := r.render(ctx, figures)
	if err != nil {
		return nil, err
	}
	page, err := r.page(sections)
	return slices.Concat([]store.File{{Name: "report.html", Data: page}}, tables, pictures), err
}

func (r *report) sections(ctx context.Context) ([]section, error) {
	if err := r.analyse(ctx); err != nil {
		return nil, err
	}
	whichTakes := ""
	if len(r.Points) > 1 {
		whichTakes = "These figures use the settings of the first sweep point that can give them."
	}
	sections := []section{
		{"results", "Results", "", r.answer()},
		{"verification", "Verification", r.whyDetail(), r.verification()},
		{"identification", "Identification", "", []*exhibit{r.cmc(), r.confusion(), r.confusedPairs()}},
		{"errors", "Where the errors occur", r.whyDetail(), r.errors()},
		{"importance", "Which features matter", "", r.importance()},
		{"sounds", "The takes", whichTakes, r.takes()},
		{"sweep", "The sweep", "", r.sweeps()},
	}
	taken := map[string]int{}
	for i, s := range sections {
		if r.pseudonyms != nil {
			r.pseudonyms.hide(&sections[i].Text)
		}
		sections[i].Exhibits = slice.Filter(s.Exhibits, func(e *exhibit) bool { return e != nil })
		for _, e := range sections[i].Exhibits {
			if r.pseudonyms != nil {
				r.pseudonyms.hideIn(e)
			}
			e.Name = fileName(e.Name)
			file := fmt.Sprint(e.Name, e.Table == nil) // tables and figures have a folder each
			if taken[file]++; taken[file] > 1 {
				e.Name += fmt.Sprint("--", taken[file])
			}
		}
	}
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.Exhibits) == 0 }), nil
}

// A file's name may come from a label, which is the user's text.
var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

func fileName(text string) string {
	return strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

// render also leaves each figure its SVG, for the page.
func (r *report) render(ctx context.Context, figures []*exhibit) ([]store.File, error) {
	formats := []chart.Format{chart.PNG, chart.SVG, chart.PDF, chart.CSV}
	files := make([]store.File, len(figures)*len(formats))
	restyled := make([]*chart.Figure, len(figures))
	r.Ignored = r.absentFigures(figures)
	for i, e := range figures {
		if r.Simulated() {
			e.Figure.Stamps = slices.Insert(e.Figure.Stamps, 0, "simulated data")
		}
		changed := restyle(e.Name, *e.Figure, r.Layout.For(e.Name))
		restyled[i], r.Ignored = &changed.Figure, append(r.Ignored, changed.ignored...)
	}
	r.Warnings = slice.Distinct(append(r.Warnings, slice.Map(r.Ignored, study.Ignored.String)...))
	return files, parallel.For(ctx, len(files), func(i int) (err error) {
		e, format := figures[i/len(formats)], formats[i%len(formats)]
		figure := e.Figure
		if format != chart.CSV { // whose columns keep their names
			figure = restyled[i/len(formats)]
		}
		files[i].Name = fmt.Sprintf("figures/%s.%s", e.Name, format)
		files[i].Data, err = figure.Render(format)
		if err != nil {
			return fmt.Errorf("drawing %s: %w", files[i].Name, err)
		}
		if format == chart.SVG {
			e.svg, e.Narrow = files[i].Data, figure.Width < 0.75*chart.Page
		}
		return nil
	})
}
