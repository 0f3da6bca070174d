package chart

import (
	"image"
	"image/color"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const colourBarHeight vg.Length = 28

const shades = 255

// Heat is a grid of values that fills its panel. A figure's colour bar is its last panel's.
type Heat struct {
	Rows       [][]float64 // top down; NaN is left white
	Texts      [][]string  // for each cell, shown if they all fit
	Optimistic [][]bool    // for each cell, in the figure's data; may be nil
	Min, Max   float64
	Label      string
	Palette    Palette
}

// Palette is colours from the least value to the most.
type Palette []uint32

// ColorBrewer's scales, which the colour-blind can read.
var (
	Sequential = Palette{0xC6DBEF, 0x9ECAE1, 0x6BAED6, 0x4292C6, 0x2171B5, 0x08519C, 0x08306B}
	Diverging  = Palette{0x2166AC, 0x67A9CF, 0xD1E5F0, 0xF7F7F7, 0xFDDBC7, 0xEF8A62, 0xB2182B}
)

// colours has the shades, then white.
func (p Palette) colours() color.Palette {
	all := make(color.Palette, shades, shades+1)
	for i := range all {
		position := float64(i) / shades * float64(len(p)-1)
		from, to := rgb(p[int(position)]), rgb(p[int(position)+1])
		mix := func(a, b uint8) uint8 {
			return uint8(float64(a) + (float64(b)-float64(a))*(position-float64(int(position))))
		}
		all[i] = color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 0xFF}
	}
	return append(all, white)
}

func (h *Heat) shade(value float64) uint8 {
	switch {
	case !finite(value):
		return shades
	case h.Max <= h.Min:
		return shades / 2
	}
	return uint8(min(max((value-h.Min)/(h.Max-h.Min), 0), 1) * (shades - 1))
}

// picture gives each cell many pixels, since viewers blur a picture that they enlarge.
func (h *Heat) picture(size vg.Point) *image.Paletted {
	const pixelsToAPoint = 2
	across := max(1, int(size.X*pixelsToAPoint)/len(h.Rows[0]))
	down := max(1, int(size.Y*pixelsToAPoint)/len(h.Rows))
	picture := image.NewPaletted(image.Rect(0, 0, across*len(h.Rows[0]), down*len(h.Rows)), h.Palette.colours())
	line := make([]uint8, picture.Stride)
	for r, row := range h.Rows {
		for x := range line {
			line[x] = h.shade(row[x/across])
		}
		for y := range down {
			copy(picture.Pix[(r*down+y)*picture.Stride:], line)
		}
	}
	return picture
}

func (h *Heat) draw(c draw.Canvas, pen pen) {
	c.DrawImage(c.Rectangle, h.picture(c.Size()))
	c.StrokeLines(gridLine, corners(c.Rectangle)[1:])
	cell := vg.Point{X: c.Size().X / vg.Length(len(h.Rows[0])), Y: c.Size().Y / vg.Length(len(h.Rows))}
	tooLarge := func(words string) bool { return cell.Y < pen.small || pen.width(words, pen.small)+1 > cell.X }
	if slices.ContainsFunc(slices.Concat(h.Texts...), tooLarge) {
		return
	}
	style, colours := pen.style(pen.small, text.XCenter, text.YCenter), h.Palette.colours()
	for r, row := range h.Texts {
		for i, words := range row {
			style.Color = ink
			if color.GrayModel.Convert(colours[h.shade(h.Rows[r][i])]).(color.Gray).Y < 0x88 {
				style.Color = white
			}
			at := vg.Point{X: c.Min.X + (vg.Length(i)+0.5)*cell.X, Y: c.Max.Y - (vg.Length(r)+0.5)*cell.Y + 0.8}
			pen.write(c, style, at, words)
		}
	}
}

// drawColourBar draws the scale centred below the given point.
func (h *Heat) drawColourBar(c draw.Canvas, pen pen, top vg.Point) {
	width := min(110, c.Size().X/2)
	label := pen.cut(h.Label, pen.small, c.Size().X-width-4*margin)
	labelWidth := pen.width(label, pen.small) + 2*margin
	left := min(max(top.X+(labelWidth-width)/2, labelWidth+margin), c.Max.X-width-2*margin)
	middle := top.Y - pen.scaled(10.5)
	pen.write(c, pen.style(pen.small, text.XRight, text.YCenter), vg.Point{X: left - 2*margin, Y: middle + 0.5}, label)

	ramp := Heat{Rows: [][]float64{floats.Span(make([]float64, shades), 0, 1)}, Max: 1, Palette: h.Palette}
	c.Min, c.Max = vg.Point{X: left, Y: middle - 3.5}, vg.Point{X: left + width, Y: middle + 3.5}
	c.DrawImage(c.Rectangle, ramp.picture(c.Size()))
	Axis{Min: h.Min, Max: h.Max}.fit(extent{h.Min, h.Max}).draw(c, pen, false)
}
