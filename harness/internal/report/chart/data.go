package chart

import (
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// data is what the figure shows, as CSV with a row for each point or cell. Its columns are panel, series,
// one for each axis label, and note, which holds the stamps. The ends of an error bar follow their value.
func (f *Figure) data() []byte {
	data := records{heads: []string{"panel", "series"}}
	for _, panel := range f.fitted() {
		if panel.Heat != nil {
			data.addHeat(panel)
		}
		for _, series := range panel.Series {
			if panel.Zoom || series.Style.annotation {
				continue
			}
			data.addSeries(panel, series)
			if series.Band != nil {
				band := *series.Band
				band.Name = strings.TrimSpace(series.Name + " band")
				data.addSeries(panel, band)
			}
		}
	}
	all := [][]string{append(data.heads, "note")}
	note := strings.Join(f.Stamps, "; ")
	for _, row := range data.rows {
		all = append(all, append(slice.Map(data.heads, func(head string) string { return row[head] }), note))
	}
	return sheet.Encode(all)
}

// records is rows whose columns are added as they are first used.
type records struct {
	heads []string
	rows  []map[string]string
}

// begin starts a row, at a place on the panel's axes.
func (r *records) begin(panel Panel, series, x, y string) {
	r.rows = append(r.rows, map[string]string{"panel": panel.Title, "series": series})
	r.set(panel.X.Label, x)
	r.set(panel.Y.Label, y)
}

// set fills a field of the last row.
func (r *records) set(head, value string) {
	if !slices.Contains(r.heads, head) {
		r.heads = append(r.heads, head)
	}
	r.rows[len(r.rows)-1][head] = value
}

func (r *records) addSeries(panel Panel, series Series) {
	barred := panel.Y.Label
	if panel.Y.Names != nil {
		barred = panel.X.Label
	}
	for i, point := range series.Points {
		r.begin(panel, series.Name, panel.X.text(point.X), panel.Y.text(point.Y))
		if series.Bars != nil {
			r.set(barred+" low", field(series.Bars[i][0]))
			r.set(barred+" high", field(series.Bars[i][1]))
		}
		for _, label := range series.Labels {
			r.set(label.Head, label.Values[i])
		}
	}
}

func (r *records) addHeat(panel Panel) {
	rows := panel.Heat.Rows
	for row, values := range rows {
		for column, value := range values {
			if !finite(value) {
				continue
			}
			r.begin(panel, "", panel.X.cell(column, len(values)), panel.Y.cell(row, len(rows)))
			r.set(panel.Heat.Label, field(value))
			if panel.Heat.Optimistic != nil {
				r.set("optimistic", strconv.FormatBool(panel.Heat.Optimistic[row][column]))
			}
		}
	}
}

// cell is the name or the centre of the i-th of n cells along an axis.
func (a Axis) cell(i, n int) string {
	if a.Names != nil {
		return a.Names[i]
	}
	if a.vertical { // rows run top down
		i = n - 1 - i
	}
	return field(a.Min + (float64(i)+0.5)/float64(n)*(a.Max-a.Min))
}

func (a Axis) text(value float64) string {
	if a.Names != nil {
		return a.Names[int(value)]
	}
	return field(value)
}

func field(value float64) string {
	if !finite(value) {
		return ""
	}
	return strconv.FormatFloat(value, 'g', 8, 64)
}
