// Package chart draws figures fit to print, with gonum/plot, as PNG, SVG and PDF.
// The same figure always gives the same bytes.
package chart

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The widths of a paper's page and of one of its two columns.
const (
	Page   = 6.5 * vg.Inch
	Column = Page / 2
)

const (
	margin     vg.Length = 4
	lineHeight vg.Length = 12
	// axisRoom is about what an axis of numbers takes.
	axisRoom vg.Length = 36
)

// Figure is a grid of panels with one legend.
type Figure struct {
	Title       string
	Width       vg.Length
	Height      vg.Length // of it all; 0 lets it follow from RowHeight
	RowHeight   vg.Length // 0 makes the panels square
	FontSize    vg.Length // 0 is the usual one
	Serif       bool
	Columns     int // 0 puts all panels in one row
	Panels      []Panel
	Shared      bool     // the panels have the same axes, which are labelled once
	Legend      string   // "none", a corner such as "top-left", or else below the panels
	LegendTitle string   // what the names of the series are values of
	Stamps      []string // words of caution in the corner
}

// GridColumns lays n panels out so that up to a hundred fit a page.
func GridColumns(n int) int {
	switch {
	case n <= 3:
		return n
	case n == 10:
		return 5
	}
	return int(math.Ceil(math.Sqrt(float64(n))))
}

// GridRowHeight suits a page-wide figure of that many columns.
func GridRowHeight(columns int) vg.Length {
	return min(160, 14+0.95*Page/vg.Length(columns))
}

func (f *Figure) grid() (columns, rows int) {
	columns = cmp.Or(f.Columns, len(f.Panels))
	return columns, (len(f.Panels) + columns - 1) / columns
}

// bands returns the heights of what lies above and below the panels.
func (f *Figure) bands(pen pen) (above, below vg.Length) {
	above, below = margin, margin
	if !f.legendInside() {
		below += f.legend(pen).height()
	}
	above += vg.Length(len(f.stampLines(pen))) * pen.scaled(lineHeight)
	if f.Title != "" {
		above += pen.scaled(lineHeight) + margin
	}
	if f.heat() != nil {
		below += pen.scaled(colourBarHeight)
	}
	return above, below
}

// stampLines joins the stamps, if they fit one line.
func (f *Figure) stampLines(pen pen) []string {
	line := strings.Join(f.Stamps, "; ")
	if line == "" || pen.width(line, pen.small) > f.Width-2*margin {
		return f.Stamps
	}
	return []string{line}
}

// height is an error where the panels would have no room.
func (f *Figure) height(pen pen) (vg.Length, error) {
	columns, rows := f.grid()
	above, below := f.bands(pen)
	panelWidth := f.Width / vg.Length(columns)
	height := cmp.Or(f.Height, above+vg.Length(rows)*cmp.Or(pen.scaled(f.RowHeight), panelWidth-12)+below)
	least := pen.scaled(lineHeight)
	if !f.Shared {
		least += pen.scaled(axisRoom)
	}
	if min(panelWidth, (height-above-below)/vg.Length(rows)) < least {
		return 0, errors.New("its panels have no room; give it a larger width or height, or a smaller font_size")
	}
	return height, nil
}

func (f *Figure) heat() *Heat { return f.Panels[len(f.Panels)-1].Heat }

func (f *Figure) draw(c draw.Canvas, pen pen) {
	c.FillPolygon(white, corners(c.Rectangle))
	above, below := f.bands(pen)
	area := draw.Crop(c, margin, -margin, below, -above)
	top := c.Max.Y - margin/2
	for _, line := range f.stampLines(pen) {
		stamp := pen.style(pen.small, text.XRight, text.YTop)
		stamp.Color = caution
		pen.write(c, stamp, vg.Point{X: area.Max.X, Y: top}, pen.cut(line, pen.small, area.Size().X))
		top -= pen.scaled(lineHeight)
	}
	pen.write(c, pen.style(pen.normal, text.XCenter, text.YTop), vg.Point{X: c.Center().X, Y: top - margin/2},
		pen.cut(f.Title, pen.normal, area.Size().X))
	data, floor := f.drawPanels(area, pen), area.Min.Y
	if heat := f.heat(); heat != nil {
		heat.drawColourBar(c, pen, vg.Point{X: (data.Min.X + data.Max.X) / 2, Y: floor})
		floor -= pen.scaled(colourBarHeight)
	}
	if f.legendInside() {
		f.legend(pen).drawInside(c, data, f.Legend)
	} else {
		f.legend(pen).drawBelow(c, floor)
	}
}

func corners(r vg.Rectangle) []vg.Point {
	return []vg.Point{r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}}
}
