package chart

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Panel is one pair of axes.
type Panel struct {
	Title  string
	X, Y   Axis
	Heat   *Heat
	Series []Series
	Zoom   bool // it enlarges a part of another panel
}

// drawPanels gives every panel's data an area of one size, and returns the box around them all.
// Each side of the box lies as far in as the widest labels on that side need.
func (f *Figure) drawPanels(c draw.Canvas, pen pen) vg.Rectangle {
	columns, rows := f.grid()
	panels, gap := f.fitted(), vg.Point{X: 16, Y: 9}
	if f.Shared && columns > 5 {
		gap = vg.Point{X: 6, Y: 4}
	}
	var left, below, above vg.Length
	for _, panel := range panels {
		left = max(left, panel.Y.depth(pen, c.Size().Y/vg.Length(rows)))
	}
	oneY := f.Shared || panels[0].Y.Names != nil
	if !oneY {
		gap.X = left + 14
	}
	right := pen.scaled(margin) // for half of the last label
	width := max((c.Size().X-left-right+gap.X)/vg.Length(columns)-gap.X, 1)
	for _, panel := range panels {
		below = max(below, panel.X.depth(pen, width))
	}
	titleStyle := pen.style(pen.normal, text.XCenter, text.YBottom)
	if width+gap.X < pen.scaled(1.5*vg.Inch) {
		titleStyle.Font.Size = pen.small
	}
	upper, lower := f.titleLines(pen, titleStyle.Font.Size, width)
	for _, line := range [][]string{upper, lower} {
		if slices.Max(line) != "" {
			above += titleStyle.Font.Size + 3
		}
	}
	if gap.Y += above; !f.Shared {
		gap.Y += below
	}
	box := draw.Crop(c, left, -right, below, -max(above+2, margin))
	size := vg.Point{X: width, Y: max((box.Size().Y+gap.Y)/vg.Length(rows)-gap.Y, 1)}
	for i, panel := range panels {
		area := box
		area.Min.X += vg.Length(i%columns) * (size.X + gap.X)
		area.Min.Y = box.Max.Y - size.Y - vg.Length(i/columns)*(size.Y+gap.Y)
		area.Max = area.Min.Add(size)
		panel.X.bare, panel.Y.bare = f.Shared && i+columns < len(panels), oneY && i%columns > 0
		panel.draw(area, pen)
		pen.write(c, titleStyle, vg.Point{X: area.Center().X, Y: area.Max.Y + 5 + pen.scaled(legendRow)}, upper[i])
		pen.write(c, titleStyle, vg.Point{X: area.Center().X, Y: area.Max.Y + 5}, lower[i])
		if !f.Shared {
			panel.drawLabels(area, pen, left, below)
		}
	}
	if f.Shared {
		panels[0].drawLabels(box, pen, left, below)
	}
	return box.Rectangle
}

// titleLines breaks each title that is too wide after a comma. The others have no upper line.
func (f *Figure) titleLines(pen pen, size, room vg.Length) (upper, lower []string) {
	for _, panel := range f.Panels {
		parts := strings.SplitAfter(panel.Title, ", ")
		n := len(parts)
		for n > 1 && pen.width(strings.Join(parts[:n], ""), size) > room {
			n--
		}
		n %= len(parts)
		upper = append(upper, strings.TrimSpace(strings.Join(parts[:n], "")))
		lower = append(lower, strings.Join(parts[n:], ""))
	}
	return pen.cutAll(upper, size, room), pen.cutAll(lower, size, room)
}

// fitted returns the panels with every axis given its range.
func (f *Figure) fitted() []Panel {
	panels := slices.Clone(f.Panels)
	x, y := extents(panels...)
	for i, panel := range panels {
		if !f.Shared {
			x, y = extents(panel)
		}
		panel.X, panel.Y = panel.X.fit(x), panel.Y.fit(y)
		panel.X.nameRoom, panel.Y.nameRoom, panel.Y.vertical = max(0.8*vg.Inch, f.Width/5), f.Width/3, true
		if panel.X.Names != nil {
			panel.Y.nameRoom = f.Width / 5
		}
		panels[i] = panel
	}
	return panels
}

// draw fills the area with the data, and puts the ticks around it.
func (panel Panel) draw(c draw.Canvas, pen pen) {
	if panel.Heat != nil {
		panel.Heat.draw(c, pen)
	}
	panel.X.draw(c, pen, panel.Heat == nil && panel.X.Names == nil)
	panel.Y.draw(c, pen, panel.Heat == nil)
	c.StrokeLines(axisLine, []vg.Point{{X: c.Min.X, Y: c.Max.Y}, c.Min, {X: c.Max.X, Y: c.Min.Y}})
	for _, series := range panel.Series {
		if series.Band != nil {
			series.drawBand(c, panel.X, panel.Y)
		}
	}
	for _, series := range panel.Series {
		series.draw(c, panel.X, panel.Y)
	}
}

// drawLabels names the axes, so far to the left of an area and below it.
func (panel Panel) drawLabels(c draw.Canvas, pen pen, left, below vg.Length) {
	pen.write(c, pen.style(pen.normal, text.XCenter, text.YBottom), vg.Point{X: c.Center().X, Y: c.Min.Y - below + 2},
		pen.cut(panel.X.Label, pen.normal, c.Size().X+pen.scaled(lineHeight)))
	if !panel.Y.bare {
		style := pen.style(pen.normal, text.XCenter, text.YTop)
		style.Rotation = math.Pi / 2
		pen.write(c, style, vg.Point{X: c.Min.X - left - 2, Y: c.Center().Y},
			pen.cut(panel.Y.Label, pen.normal, c.Size().Y+pen.scaled(axisRoom)))
	}
}
