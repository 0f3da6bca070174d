package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earmark/harness/internal/base/slice"
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xFF}
}

// Colours is how many series can differ in colour.
const Colours = 10

var (
	white    = rgb(0xFFFFFF)
	ink      = rgb(0x1F2328)
	caution  = rgb(0xA84300)
	axisGrey = rgb(0x57606A)
	axisLine = draw.LineStyle{Color: axisGrey, Width: 0.5}
	gridLine = draw.LineStyle{Color: rgb(0xE3E6EA), Width: 0.4}

	// Okabe and Ito's colours for the colour-blind, less their yellow, then three of Tol's.
	colours = [Colours]uint32{
		0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x000000, 0x882255, 0x999933, 0x332288,
	}
	dashes = [][]vg.Length{
		nil, {4, 1.5}, {1.2, 1.2}, {5, 1.3, 1.2, 1.3}, {8, 2}, {2.5, 2.5}, {4, 1.2, 1.2, 1.2, 1.2, 1.2},
	}
)

// Style is how a series looks.
type Style struct {
	Colour color.NRGBA
	Width  vg.Length // of its line; 0 for none
	Dashes []vg.Length
	Marker Marker
	Stems  bool  // a line joins each point to zero
	Fill   uint8 // the opacity of the area beneath the line, or within a closed one

	rank       int  // of its colour among the figure's, from 1; 0 for a fixed colour
	annotation bool // it goes last in a legend, and is no value of its title
	key        bool
}

// Styles for what is not one of several equals.
var (
	Reference = Style{Colour: rgb(0x8C959F), Width: 0.6, Dashes: []vg.Length{2, 2}, annotation: true}
	Crowd     = Style{Colour: color.NRGBA{G: 0x72, B: 0xB2, A: 0x50}, Width: 0.4, rank: 1}
	Strong    = Style{Colour: ink, Width: 0.6}
	Solid     = Style{Colour: rgb(colours[0]), Width: 0.3, Fill: 0xFF, rank: 1}
	Circled   = Style{Colour: ink, Marker: Ring, annotation: true}
	Flagged   = Style{Colour: caution, Marker: Box, annotation: true}
	Framed    = Style{Colour: rgb(0xE69F00), Width: 1.6, annotation: true}
)

// Curve is the i-th of a set of lines that differ in both colour and dashes.
func Curve(i int) Style {
	return Style{Colour: rgb(colours[i%len(colours)]), Width: 1.2, Dashes: dashes[i%len(dashes)], rank: i + 1}
}

// Dotted is [Curve] with a marker at each point.
func Dotted(i int) Style {
	style := Curve(i)
	style.Width, style.Marker = 1, Markers[i%5]
	return style
}

// Dots is [Dotted] without the line.
func Dots(i int) Style {
	style := Dotted(i)
	style.Width = 0
	return style
}

// Spots is the i-th of up to twice [Colours] sets of points that differ in colour alone.
func Spots(i int) Style {
	further := []uint32{
		0xA6761D, 0xE7298A, 0x66D13E, 0x7570B3, 0xE6D200, 0x00CED1, 0x999999, 0xFF9896, 0x1B5E20, 0xB00000,
	}
	style := Style{Colour: rgb(slices.Concat(colours[:], further)[i%(2*Colours)]), Marker: Circle, rank: i + 1}
	style.Colour.A = 0xD0
	return style
}

// Key explains a marker in a legend, apart from any colour. Its series needs no points.
func Key(marker Marker) Style {
	return Style{Colour: axisGrey, Marker: marker, annotation: true, key: true}
}

// Area is [Curve] with a tint beneath it.
func Area(i int) Style {
	style := Curve(i)
	style.Width, style.Fill = 0.9, 0x48
	return style
}

// Fine is [Curve] for lines with much detail.
func Fine(i int) Style {
	style := Curve(i)
	style.Width, style.Dashes = 0.7, slice.Map(style.Dashes, func(dash vg.Length) vg.Length { return 0.6 * dash })
	return style
}

// Recolour gives the series these colours in turn, and heat maps the shades of the first. Points
// that differ in nothing but colour keep their own, unless there are enough.
func (panel *Panel) Recolour(colours []color.NRGBA) {
	if panel.Heat != nil && slices.Equal(panel.Heat.Palette, Sequential) {
		heat := *panel.Heat
		heat.Palette = Palette{0xE8E8E8, uint32(colours[0].R)<<16 | uint32(colours[0].G)<<8 | uint32(colours[0].B)}
		panel.Heat = &heat
	}
	lacksColour := func(s Series) bool { return s.Markers != nil && s.Style.rank > len(colours) }
	if slices.ContainsFunc(panel.Series, lacksColour) {
		return
	}
	for i := range panel.Series {
		if style := &panel.Series[i].Style; style.rank > 0 {
			colour := colours[(style.rank-1)%len(colours)]
			colour.A = style.Colour.A
			style.Colour = colour
		}
	}
}

// Marker is the shape at each point of a series.
type Marker uint8

const (
	Circle Marker = iota + 1
	Square
	Triangle
	Diamond
	Wedge
	Plus
	Cross
	Star
	Left
	Right
	Ring // this and the next are outlines, which go around another marker
	Box
)

// Markers are the shapes that can tell points apart, the plainest first.
var Markers = []Marker{Circle, Square, Triangle, Diamond, Wedge, Plus, Cross, Star, Left, Right}

// Shapes are polygons, since gonum/plot's arcs come out wrong in PDF.
var shapes = map[Marker]struct {
	corners int
	radius  vg.Length
	turn    float64   // of the first corner
	dent    vg.Length // how much nearer the centre every other corner is
}{
	Circle: {16, 2.2, 0, 0}, Square: {4, 2.7, 0.125, 0}, Triangle: {3, 3, 0.25, 0}, Diamond: {4, 2.8, 0, 0},
	Wedge: {3, 3, 0.75, 0}, Plus: {8, 3.6, 0, 2.4}, Cross: {8, 3.6, 0.125, 2.4}, Star: {10, 3.4, 0.25, 2},
	Left: {3, 3, 0.5, 0}, Right: {3, 3, 0, 0}, Ring: {24, 4.8, 0, 0}, Box: {4, 5.2, 0.125, 0},
}

func (s Style) line() draw.LineStyle {
	return draw.LineStyle{Color: s.Colour, Width: s.Width, Dashes: s.Dashes}
}

func (s Style) tint() color.NRGBA {
	s.Colour.A = s.Fill
	return s.Colour
}

func (s Style) drawMarker(c draw.Canvas, at vg.Point) {
	shape := shapes[s.Marker]
	points := make([]vg.Point, shape.corners)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * (shape.turn + float64(i)/float64(shape.corners)))
		radius := shape.radius - shape.dent*vg.Length(i%2)
		points[i] = at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radius))
	}
	if s.Marker >= Ring {
		c.StrokeLines(draw.LineStyle{Color: s.Colour, Width: 0.8}, append(points, points[0], points[1]))
	} else {
		c.FillPolygon(s.Colour, points)
	}
}
