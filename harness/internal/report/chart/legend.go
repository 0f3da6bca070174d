package chart

import (
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	swatchWidth vg.Length = 20
	entryGap    vg.Length = 9
	legendRow   vg.Length = 10.5
)

// legendInside reports whether the legend stands in a corner of the panels.
func (f *Figure) legendInside() bool { return strings.Contains(f.Legend, "-") }

// legend is rows of entries.
type legend struct {
	pen  pen
	rows [][]entry
}

// entry is a series' name and swatch. The legend's title has no swatch.
type entry struct {
	Series
	width vg.Length
}

func (f *Figure) legend(pen pen) legend {
	if f.Legend == "none" {
		return legend{}
	}
	room := f.Width - 2*margin
	entries := f.entries()
	names := slice.Map(entries, func(e entry) string { return e.Name })
	for i, name := range pen.cutAll(names, pen.small, room-swatchWidth-entryGap) {
		entries[i].Name = name
		entries[i].width = entries[i].indent() + pen.width(name, pen.small) + entryGap
	}
	if f.legendInside() {
		return legend{pen, flow(entries, 0)}
	}
	rows := flow(entries, room+entryGap)
	for ; room > 0 && len(flow(entries, room)) == len(rows); room -= entryGap { // even the rows out
		rows = flow(entries, room)
	}
	return legend{pen, rows}
}

func flow(entries []entry, room vg.Length) (rows [][]entry) {
	var used vg.Length
	for i, e := range entries {
		if i == 0 || e.Style.key != entries[i-1].Style.key || used+e.width > room {
			rows, used = append(rows, nil), 0
		}
		rows[len(rows)-1], used = append(rows[len(rows)-1], e), used+e.width
	}
	return rows
}

// entries has each name once, annotations last.
func (f *Figure) entries() []entry {
	var entries []entry
	seen := map[string]bool{"": true}
	for _, panel := range f.Panels {
		for _, series := range panel.Series {
			if series.Name == "" {
				series.Name = series.Aside
			} else if series.Aside != "" {
				series.Name += " (" + series.Aside + ")"
			}
			if seen[series.Name] || series.Unlisted || len(series.Points) == 0 && !series.Style.key {
				continue
			}
			seen[series.Name] = true
			entries = append(entries, entry{Series: series})
		}
	}
	named := slice.Filter(entries, func(e entry) bool { return !e.Style.annotation })
	if f.LegendTitle != "" && named != nil {
		named = slices.Insert(named, 0, entry{Series: Series{Name: f.LegendTitle + ":"}})
	}
	return append(named, slice.Filter(entries, func(e entry) bool { return e.Style.annotation })...)
}

func (e entry) indent() vg.Length {
	switch {
	case e.Style.Width > 0:
		return swatchWidth + 3
	case e.Style.Marker != 0:
		return swatchWidth/2 + 3
	}
	return 0
}

func (l legend) height() vg.Length {
	if l.rows == nil {
		return 0
	}
	return margin + vg.Length(len(l.rows))*l.pen.scaled(legendRow)
}

// drawBelow centres each row.
func (l legend) drawBelow(c draw.Canvas, top vg.Length) {
	for i, row := range l.rows {
		at := vg.Point{X: c.Center().X + entryGap/2, Y: top - margin}
		for _, e := range row {
			at.X -= e.width / 2
		}
		l.drawRow(c, at, i)
	}
}

// drawInside puts the legend on a white box, in a corner of the area.
func (l legend) drawInside(c draw.Canvas, area vg.Rectangle, corner string) {
	if l.rows == nil {
		return
	}
	size := vg.Point{Y: l.height()}
	for _, row := range l.rows {
		size.X = max(size.X, row[0].width)
	}
	origin := area.Min.Add(vg.Point{X: margin, Y: margin})
	if strings.HasPrefix(corner, "top") {
		origin.Y = area.Max.Y - margin - size.Y
	}
	if strings.HasSuffix(corner, "right") {
		origin.X = area.Max.X - margin - size.X
	}
	box := corners(vg.Rectangle{Min: origin, Max: origin.Add(size)})
	c.FillPolygon(white, box)
	c.StrokeLines(gridLine, append(box, origin))
	for i := range l.rows {
		l.drawRow(c, origin.Add(vg.Point{X: margin, Y: size.Y - margin/2}), i)
	}
}

// drawRow draws the i-th of the rows that hang from a point.
func (l legend) drawRow(c draw.Canvas, at vg.Point, i int) {
	style := l.pen.style(l.pen.small, text.XLeft, text.YCenter)
	at.Y -= (vg.Length(i) + 0.5) * l.pen.scaled(legendRow)
	for _, e := range l.rows[i] {
		e.Style.drawSwatch(c, at, e.indent()-3)
		l.pen.write(c, style, at.Add(vg.Point{X: e.indent(), Y: 0.8}), e.Name)
		at.X += e.width
	}
}

func (s Style) drawSwatch(c draw.Canvas, left vg.Point, width vg.Length) {
	from, to := left, left.Add(vg.Point{X: width})
	if s.Fill > 0 {
		from.Y, to.Y = from.Y+3, to.Y+3
		c.FillPolygon(s.tint(), corners(vg.Rectangle{Min: left.Sub(vg.Point{Y: 3}), Max: to}))
	}
	if s.Width > 0 {
		c.StrokeLines(s.line(), []vg.Point{from, to})
	}
	if s.Marker != 0 {
		s.drawMarker(c, left.Add(vg.Point{X: width / 2}))
	}
}
