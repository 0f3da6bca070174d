package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/report/chart"
	"earmark/harness/internal/report/table"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
)

const rangeNote = "Predicted for more users like these, who each give as many takes. Brackets hold 90 % ranges."

// PowerText returns a pilot's predictions for a terminal.
func PowerText(run *study.Result, p *study.Power) string {
	r := newReport(run)
	return r.text(r.widths(p), r.usersForWidth(p),
		r.prospects("Chance (%) of finding the difference from the baseline", p.Studies, p.Differences),
		r.prospects("Chance (%) of showing no worse by "+r.MarginText(), p.Studies, p.NoWorse))
}

func ranges(head string) table.Column {
	return table.Column{Head: head, Note: rangeNote, Kind: table.Intervals}
}

func rangeCell(predicted metric.Range, format func(float64) string) table.Cell {
	return table.Cell{Value: format(predicted.Value), Aside: [2]string{format(predicted.Low), format(predicted.High)}}
}

func usersCell(users metric.Range) table.Cell {
	return rangeCell(users, func(n float64) string {
		if math.IsInf(n, 1) {
			return ">" + strconv.Itoa(metric.MostUsers)
		}
		return amount(n)
	})
}

func (r *report) titleAt(title string, point int) string {
	if len(r.axes) == 0 {
		return title
	}
	return title + ": " + r.name(point)
}

// pilotMarks pass on to a prediction what makes its pilot's figure doubtful.
func (r *report) pilotMarks(name string, point int) []table.Mark {
	if r.IsBestSystem(point) && !r.IsSelected(point) {
		return append([]table.Mark{bestMark}, r.findingMarks(name, point)...)
	}
	return r.findingMarks(name, point)
}

func (r *report) widths(p *study.Power) *exhibit {
	format := func(value float64) string { return inDecimals(r.Metric, value) }
	t := list(r, r.titleAt("Width of the 95 % interval", p.Point), p.Studies)
	t.Marks = r.pilotMarks(r.Metric, p.Point)
	t.text(keys("Users"), func(s study.Size) string { return strconv.Itoa(s.Users) })
	t.text(numbers(head(r.Metric)), func(s study.Size) string { return format(s.Value) })
	width := func(s study.Size) table.Cell { return rangeCell(s.Width, format) }
	t.add(ranges(differenceHead("Width", r.Metric)), width)
	return t.exhibit("widths")
}

func (r *report) usersForWidth(p *study.Power) *exhibit {
	if p.Width == 0 {
		return nil
	}
	t := list(r, r.titleAt("Users needed for a width", p.Point), []metric.Range{p.ForWidth})
	t.Marks = r.pilotMarks(r.Metric, p.Point)
	t.text(keys(differenceHead("Width", r.Metric)), func(metric.Range) string { return inDecimals(r.Metric, p.Width) })
	t.add(ranges("Users"), usersCell)
	return t.exhibit("users")
}

func (r *report) prospects(title string, studies []study.Size, prospects []study.Prospect) *exhibit {
	t := list(r, title, prospects)
	t.add(keys("Point"), func(p study.Prospect) table.Cell {
		return words(r.name(p.Point), r.pilotMarks(p.Name, p.Point)...)
	})
	for i, s := range studies {
		t.add(ranges(fmt.Sprint(s.Users, " users")), func(p study.Prospect) table.Cell {
			if p.Chances == nil {
				return table.Cell{}
			}
			return rangeCell(p.Chances[i], func(chance float64) string { return fixed(100*chance, 0) })
		})
	}
	t.Note = fmt.Sprintf("More than %d users means that the pilot does not show such a finding.", metric.MostUsers)
	t.add(ranges(fmt.Sprintf("Users for %g %%", 100*study.WantedChance)), func(p study.Prospect) table.Cell {
		if p.Chances == nil {
			return words("", table.Mark{Sign: "‡", Meaning: "The pilot has too few errors to tell."})
		}
		return usersCell(p.Needed)
	})
	return t.exhibit("chances")
}

// PowerFigure draws a pilot's predictions against the number of users.
func PowerFigure(run *study.Result, p *study.Power, format chart.Format) ([]byte, error) {
	r := newReport(run)
	x := chart.Axis{Label: "Number of users", Whole: true, Max: 1.1 * float64(p.Studies[len(p.Studies)-1].Users)}
	series := func(name string, style chart.Style, unit float64, predictions []metric.Range) chart.Series {
		s := chart.Series{Name: name, Style: style}
		for i, predicted := range predictions {
			s.Add(float64(p.Studies[i].Users), unit*predicted.Value)
			s.Bars = append(s.Bars, [2]float64{unit * predicted.Low, unit * predicted.High})
		}
		return s
	}
	widths := slice.Map(p.Studies, func(s study.Size) metric.Range { return s.Width })
	figure := &chart.Figure{Width: chart.Page, RowHeight: 170, Stamps: []string{"predicted"}}
	figure.Panels = []chart.Panel{{
		Title: "Interval of the " + inSentence(r.Metric), X: x,
		Y:      chart.Axis{Label: differenceHead("Width", r.Metric), FromZero: true},
		Series: []chart.Series{series(r.name(p.Point), chart.Dotted(p.Point), inUnits(r.Metric, 1), widths)},
	}}
	addChances := func(title string, prospects []study.Prospect) {
		panel := chart.Panel{Title: title, X: x, Y: chart.Axis{Label: "Chance (%)", Max: 100}}
		for i, prospect := range prospects {
			s := series(r.name(prospect.Point), chart.Dotted(prospect.Point), 100, prospect.Chances)
			s.Shift.X = dodge(i, len(prospects))
			panel.Series = append(panel.Series, s)
		}
		if panel.Series != nil {
			figure.Panels = append(figure.Panels, panel)
		}
	}
	addChances("Finding the difference", p.Differences)
	addChances("Showing no worse", p.NoWorse)
	if len(figure.Panels) == 1 {
		figure.Width = chart.Column
	}
	r.caution(&exhibit{Figure: figure}, []int{p.Point}, r.Metric)
	if r.Simulated() {
		figure.Stamps = slices.Insert(figure.Stamps, 0, "simulated data")
	}
	restyled := restyle("power", *figure, r.Layout.For("power")).Figure
	return restyled.Render(format)
}

// PowerJSON returns a line for each number of users. Rates are fractions, and a number of users that is out of
// reach is null.
func PowerJSON(run *study.Result, p *study.Power) (string, error) {
	label := func(point int) string { return study.Label(run.Keys, run.Points[point].Values) }
	var lines bytes.Buffer
	for i, s := range p.Studies {
		findings := func(prospects []study.Prospect) []object {
			return slice.Map(prospects, func(prospect study.Prospect) object {
				o := object{"point": label(prospect.Point), "baseline": label(prospect.Baseline)}
				if prospect.Chances != nil {
					o.addRange("chance", prospect.Chances[i])
					o.addRange("users_needed", prospect.Needed)
				}
				return o
			})
		}
		line := object{
			"users": s.Users, "point": label(p.Point), "metric": run.Metric, "value": s.Value,
			"simulated": run.Simulated(), "optimistic": run.Points[p.Point].Optimism(run.Metric) != nil,
			"differences": findings(p.Differences), "no_worse": findings(p.NoWorse),
		}
		line.addRange("width", s.Width)
		if p.Width > 0 {
			line.addRange("users_needed", p.ForWidth)
		}
		if err := json.NewEncoder(&lines).Encode(line); err != nil {
			return "", err
		}
	}
	return lines.String(), nil
}

// object is one of JSON.
type object map[string]any

func (o object) addRange(name string, r metric.Range) {
	for suffix, value := range map[string]float64{"": r.Value, "_low": r.Low, "_high": r.High} {
		o[name+suffix] = value
		if math.IsInf(value, 1) {
			o[name+suffix] = nil
		}
	}
}
