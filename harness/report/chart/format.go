package chart

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	scale "golang.org/x/image/draw"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Format is a kind of picture file, named by its extension.
type Format string

const (
	PNG Format = "png"
	SVG Format = "svg"
	PDF Format = "pdf"
)

const dotsPerInch = 200

// gonum/plot hides its PDF document, so only these defaults can make it the same each time.
func init() {
	fpdf.SetDefaultCatalogSort(true)
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
}

// Render returns the figure as a file. An SVG can also stand inside HTML as it is.
func (f *Figure) Render(format Format) (data []byte, err error) {
	defer func() { // gonum/plot panics where others return an error, as on a full temporary folder
		if cause := recover(); cause != nil {
			data, err = nil, fmt.Errorf("%v", cause)
		}
	}()
	pen := newPen(format == SVG)
	width, height := f.Width, f.height(pen)
	var out bytes.Buffer
	switch format {
	case PNG:
		c := pngCanvas{vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsPerInch))}
		f.draw(draw.New(c), pen)
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, c.Image())
	case PDF:
		c := pdfCanvas{vgpdf.New(width, height)}
		f.draw(draw.New(c), pen)
		_, err = c.WriteTo(&out)
	case SVG:
		c := vgsvg.New(width, height)
		f.draw(draw.New(c), pen)
		_, err = c.WriteTo(&out)
		_, svg, _ := strings.Cut(out.String(), "-->\n")
		return []byte(svgRepairs.Replace(svg)), err
	}
	return out.Bytes(), err
}

// svgRepairs names fonts with Liberation's widths for those who lack it, and the true type of
// pictures. Each pattern holds a quotation mark, which users' text cannot.
var svgRepairs = strings.NewReplacer(
	`"font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`,
	`"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
	`"data:image/jpg;`, `"data:image/png;`,
)

// pngCanvas copies pictures without the blur, and the cost, of interpolation.
type pngCanvas struct{ *vgimg.Canvas }

func (c pngCanvas) DrawImage(place vg.Rectangle, picture image.Image) {
	_, height := c.Size()
	dots := func(length vg.Length) int { return int(math.Round(length.Dots(dotsPerInch))) }
	target := image.Rect(dots(place.Min.X), dots(height-place.Max.Y), dots(place.Max.X), dots(height-place.Min.Y))
	scale.NearestNeighbor.Scale(c.Image(), target, picture, picture.Bounds(), scale.Src, nil)
}

// pdfCanvas writes text in Windows-1252, the only encoding of gonum/plot's PDF, and draws the
// outlines of text that it cannot hold.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, words string) {
	if encoded, err := charmap.Windows1252.NewEncoder().String(words); err == nil {
		c.Canvas.FillString(face, at, encoded)
		return
	}
	for _, r := range words {
		if path := outline(face, at, r); len(path) > 0 {
			c.Fill(path)
		}
		at.X += face.Width(string(r))
	}
}

func outline(face font.Face, at vg.Point, r rune) vg.Path {
	// The pen passes only characters that the font has.
	glyph, _ := face.Face.GlyphIndex(nil, r)
	em := fixed.I(int(face.Face.UnitsPerEm()))
	segments, _ := face.Face.LoadGlyph(nil, glyph, em, nil)
	place := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: vg.Length(-p.Y)}.Scale(face.Font.Size / vg.Length(em)))
	}
	var path vg.Path
	for _, segment := range segments {
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(place(segment.Args[0]))
		case sfnt.SegmentOpLineTo:
			path.Line(place(segment.Args[0]))
		default: // TrueType has only quadratic curves
			path.QuadTo(place(segment.Args[0]), place(segment.Args[1]))
		}
	}
	return path
}
