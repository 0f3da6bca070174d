package chart

import (
	"image"
	"image/color"
	"time"

	"codeberg.org/go-pdf/fpdf"
	scale "golang.org/x/image/draw"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// gonum/plot hides its PDF document, so only these defaults can make it the same each time.
func init() {
	fpdf.SetDefaultCatalogSort(true)
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
}

// pdfCanvas makes gonum/plot's PDF look like its other formats.
type pdfCanvas struct {
	*vgpdf.Canvas
	pictureWidth int // of the last one drawn
}

// SetColor keeps a translucent colour from being darkened by its opacity.
func (c *pdfCanvas) SetColor(colour color.Color) {
	if plain, ok := colour.(color.NRGBA); ok {
		colour = color.RGBA(plain)
	}
	c.Canvas.SetColor(colour)
}

// DrawImage turns the picture the right way up. It also makes each wider than the one
// before, because pictures of one width are written in no fixed order.
func (c *pdfCanvas) DrawImage(place vg.Rectangle, picture image.Image) {
	c.pictureWidth = max(c.pictureWidth+1, picture.Bounds().Dx())
	stretched := image.NewRGBA(image.Rect(0, 0, c.pictureWidth, picture.Bounds().Dy()))
	scale.NearestNeighbor.Scale(stretched, stretched.Rect, picture, picture.Bounds(), scale.Src, nil)
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: place.Min.Y + place.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(place, stretched)
}

// FillString writes Windows-1252, the only encoding on offer, and draws the outlines of other text.
func (c *pdfCanvas) FillString(face font.Face, at vg.Point, words string) {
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
