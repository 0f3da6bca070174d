package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Series is points that belong together. Those that are not finite are left out.
type Series struct {
	Name     string // in the legend, unless empty
	Aside    string // follows the name in the legend
	Unlisted bool   // it is named only in the figure's data
	Style    Style
	Points   []XY
	Bars     [][2]float64 // an error bar for each point: along y, unless that axis holds names
	Band     *Series      // with bars that are shaded as one area, beneath all the panel's lines
	Markers  []Marker     // one for each point, in place of the style's
	Labels   []Label      // further columns of the figure's data
	Shift    vg.Point     // sets it apart from series that would cover it
}

// Label is a text for each point of a series.
type Label struct {
	Head   string
	Values []string
}

// XY is a point, in the units of the axes.
type XY struct{ X, Y float64 }

// Add appends a point.
func (s *Series) Add(x, y float64) { s.Points = append(s.Points, XY{x, y}) }

func extents(panels ...Panel) (x, y extent) {
	x, y = noExtent(), noExtent()
	for _, panel := range panels {
		values := &y
		if panel.Y.Names != nil {
			values = &x
		}
		for _, series := range panel.Series {
			for _, point := range series.Points {
				x.include(point.X)
				if panel.X.Min == panel.X.Max || (point.X >= panel.X.Min && point.X <= panel.X.Max) {
					y.include(point.Y)
				}
			}
			for _, bar := range series.Bars {
				values.include(bar[:]...)
			}
		}
	}
	return x, y
}

// DataRange returns the least and the greatest value on the axis "x" or "y", without the annotations.
func DataRange(panels []Panel, letter string) (low, high float64) {
	var all Panel
	for _, panel := range panels {
		all.Y = panel.Y
		all.Series = append(all.Series, panel.Series...)
	}
	all.Series = slices.DeleteFunc(all.Series, func(s Series) bool { return s.Style.annotation })
	x, y := extents(all)
	if letter == "x" {
		return x.low, x.high
	}
	return y.low, y.high
}

func (s Series) place(c draw.Canvas, x, y Axis, points []XY) []vg.Point {
	placed := make([]vg.Point, 0, len(points))
	for _, point := range points {
		if finite(point.X) && finite(point.Y) {
			at := vg.Point{X: x.share(point.X) * c.Size().X, Y: y.share(point.Y) * c.Size().Y}
			placed = append(placed, c.Min.Add(at).Add(s.Shift))
		}
	}
	return placed
}

// drawBand goes back along the low ends of the band's bars, and on along the high ends.
func (s Series) drawBand(c draw.Canvas, x, y Axis) {
	var outline []XY
	for i, point := range s.Band.Points {
		outline = append(slices.Insert(outline, 0, XY{point.X, s.Band.Bars[i][0]}), XY{point.X, s.Band.Bars[i][1]})
	}
	s.Style.Fill = 0x30
	c.FillPolygon(s.Style.tint(), c.ClipPolygonXY(s.place(c, x, y, outline)))
}

func (s Series) draw(c draw.Canvas, x, y Axis) {
	place := func(points ...XY) []vg.Point { return s.place(c, x, y, points) }
	points := place(s.Points...)
	if s.Style.Width > 0 && len(points) > 1 {
		if s.Style.Fill > 0 {
			feet := []vg.Point{{X: points[len(points)-1].X, Y: c.Min.Y}, {X: points[0].X, Y: c.Min.Y}}
			c.FillPolygon(s.Style.tint(), c.ClipPolygonXY(slices.Concat(points, feet)))
		}
		c.StrokeLines(s.Style.line(), c.ClipLinesXY(points)...)
	}
	withEdge := draw.Crop(c, -0.01, 0.01, -0.01, 0.01)
	for i, point := range s.Points {
		var bar []XY
		switch {
		case s.Style.Stems:
			bar = []XY{{point.X, 0}, point}
		case s.Bars != nil && y.Names != nil:
			bar = []XY{{s.Bars[i][0], point.Y}, {s.Bars[i][1], point.Y}}
		case s.Bars != nil:
			bar = []XY{{point.X, s.Bars[i][0]}, {point.X, s.Bars[i][1]}}
		}
		if bar != nil {
			c.StrokeLines(draw.LineStyle{Color: s.Style.Colour, Width: 0.7}, c.ClipLinesXY(place(bar...))...)
		}
		if s.Markers != nil {
			s.Style.Marker = s.Markers[i]
		}
		if s.Style.Marker == 0 {
			continue
		}
		if at := place(point); len(at) > 0 && withEdge.Contains(at[0]) {
			s.Style.drawMarker(c, at[0])
		}
	}
}
