package report

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/study"
)

// pseudonyms numbers a run's users, in the order of their names.
type pseudonyms struct {
	of    map[string]string
	words *regexp.Regexp // finds words, and the names that are several
}

// plainCode matches a name that means nothing in other text: one letter, no letter, or a pseudonym.
var plainCode = regexp.MustCompile(`^(.|\PL*|P[0-9]+)$`)

func newPseudonyms(run *study.Result) *pseudonyms {
	var names []string
	for _, point := range run.Points {
		names = slice.Distinct(append(names, point.Scores.Users...))
	}
	slices.SortFunc(names, wording.NaturalOrder)
	p := &pseudonyms{of: map[string]string{}}
	for i, name := range names {
		p.of[name] = "P" + strconv.Itoa(i+1)
	}
	names = slices.DeleteFunc(names, plainCode.MatchString)
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	quoted := slice.Map(names, func(name string) string { return regexp.QuoteMeta(strings.ToValidUTF8(name, "")) })
	p.words = regexp.MustCompile(`(` + strings.Join(append(quoted, `\pL`), "|") + `)\pL*`)
	return p
}

// user gives a user who has no scores, and so no number, a question mark.
func (p *pseudonyms) user(name string) string { return cmp.Or(p.of[name], "P?") }

// hide replaces the names in text that the researcher chose, such as the values of labels.
func (p *pseudonyms) hide(texts ...*string) {
	for _, text := range texts {
		*text = p.words.ReplaceAllStringFunc(*text, func(word string) string {
			if p.of[word] == "" || plainCode.MatchString(word) {
				return word
			}
			return p.of[word]
		})
	}
}

func (p *pseudonyms) hidden(text string) string {
	p.hide(&text)
	return text
}

// renamed returns a copy of the run without the users' names, and without paths, which may hold them in any form.
func (p *pseudonyms) renamed(run *study.Result) *study.Result {
	r := *run
	r.Experiment, r.Points, r.Data = "", slices.Clone(r.Points), slices.Clone(r.Data)
	p.hide(&r.Name, &r.Title, &r.Methods)
	for i := range r.Data {
		p.hide(&r.Data[i].Name, &r.Data[i].Credit)
	}
	for i := range r.Points {
		r.Points[i].Rename(p.user)
	}
	if r.Map != nil {
		r.Map = new(*r.Map)
		r.Map.Takes = slice.Map(r.Map.Takes, func(take study.MappedTake) study.MappedTake {
			take.User, take.Path = p.user(take.User), ""
			return take
		})
	}
	if r.Sounds != nil {
		r.Sounds = p.renamedSounds(*r.Sounds)
	}
	return &r
}

func (p *pseudonyms) renamedSounds(sounds study.Sounds) *study.Sounds {
	const path = "one take"
	sounds.Example.Path = path
	sounds.Spectra = slice.Map(sounds.Spectra, func(spectrum study.Spectrum) study.Spectrum {
		spectrum.User = p.user(spectrum.User)
		return spectrum
	})
	if sounds.Presses != nil {
		sounds.Presses = new(*sounds.Presses)
		sounds.Presses.Path = path
	}
	if sounds.Responses != nil {
		sounds.Responses = new(*sounds.Responses)
		sounds.Responses.Users = slice.Map(sounds.Responses.Users, p.user)
	}
	return &sounds
}

// hideIn covers the names that reach an exhibit as sessions, labels, kinds of attack or swept values.
func (p *pseudonyms) hideIn(e *exhibit) {
	p.hide(&e.Name, &e.Title, &e.Caption)
	if e.Figure != nil {
		p.hideInFigure(e.Figure)
		return
	}
	p.hide(&e.Table.Title, &e.Table.Note)
	for c := range e.Table.Columns {
		column := &e.Table.Columns[c]
		p.hide(&column.Head, &column.Field)
		for i := range column.Cells {
			p.hide(&column.Cells[i].Value, &column.Cells[i].Field)
		}
	}
}

func (p *pseudonyms) hideInFigure(figure *chart.Figure) {
	figure.Stamps = slice.Map(figure.Stamps, p.hidden)
	for i := range figure.Panels {
		panel := &figure.Panels[i]
		p.hide(&panel.Title, &panel.X.Label, &panel.Y.Label)
		for _, axis := range []*chart.Axis{&panel.X, &panel.Y} {
			if axis.Names != nil {
				axis.Names = slice.Map(axis.Names, p.hidden)
			}
		}
		if panel.Heat != nil {
			p.hide(&panel.Heat.Label)
		}
		for s, series := range panel.Series {
			p.hide(&panel.Series[s].Name)
			for l, label := range series.Labels {
				series.Labels[l].Values = slice.Map(label.Values, p.hidden)
			}
		}
	}
}
