package chart

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"earmark/harness/internal/base/wording"
)

// usualFontSize is the size for which the gaps and rooms of a figure are given.
const usualFontSize vg.Length = 8.5

// pen sets anyone's text on one line.
type pen struct {
	// anyScript leaves characters that the font lacks to a browser's other fonts.
	// Otherwise they are given by code point, so that two names never look alike.
	anyScript bool
	// Two sizes of type are enough, and each costs the PDFs a conversion of the font.
	normal, small vg.Length
	face          font.Font
}

func (f *Figure) pen(anyScript bool) pen {
	size, face := cmp.Or(f.FontSize, usualFontSize), font.Font{Typeface: "Liberation", Variant: "Sans"}
	if f.Serif {
		face.Variant = "Serif"
	}
	return pen{anyScript, size, size * 7 / usualFontSize, face}
}

// scaled fits a length to the size of the type.
func (p pen) scaled(length vg.Length) vg.Length { return length * p.normal / usualFontSize }

func (p pen) style(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: ink, Font: font.From(p.face, size), XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler}
}

func (p pen) spell(words string) string {
	words = norm.NFC.String(wording.Printable(words))
	if p.anyScript {
		return words
	}
	return wording.CodePoints(words, p.lacks)
}

func (p pen) lacks(r rune) bool {
	if r < 0x7F {
		return false
	}
	glyph, err := font.DefaultCache.Lookup(p.face, p.normal).Face.GlyphIndex(nil, r)
	return glyph == 0 || err != nil
}

// width allows an em for each character of another font.
func (p pen) width(words string, size vg.Length) vg.Length {
	return p.style(size, 0, 0).Width(strings.Map(func(r rune) rune {
		if p.lacks(r) {
			return '—'
		}
		return r
	}, p.spell(words)))
}

func (p pen) write(c draw.Canvas, style text.Style, at vg.Point, words string) {
	words = p.spell(words)
	if drawn := style.Width(words); drawn > 0 {
		style.XAlign *= text.XAlignment(p.width(words, style.Font.Size) / drawn)
		c.FillText(style, at, words)
	}
}

// cut takes out the middle of words that are too wide, as names tend to differ at their ends.
func (p pen) cut(words string, size, room vg.Length) string {
	runes := []rune(words)
	for keep := min(len(runes)-1, int(room/size*4)); keep > 0 && p.width(words, size) > room; keep-- {
		words = string(runes[:(keep+1)/2]) + "…" + string(runes[len(runes)-keep/2:])
	}
	return words
}

// cutAll is [pen.cut] for names that must stay distinct. Those that would look alike get their number.
func (p pen) cutAll(names []string, size, room vg.Length) []string {
	cut := make([]string, len(names))
	nameOf, alike := map[string]string{}, map[string]bool{}
	for i, name := range names {
		cut[i] = p.spell(p.cut(name, size, room))
		if other, taken := nameOf[cut[i]]; taken && other != name {
			alike[cut[i]] = true
		}
		nameOf[cut[i]] = name
	}
	for i, name := range names {
		if alike[cut[i]] {
			number := fmt.Sprintf(" #%d", i+1)
			cut[i] = p.cut(name, size, room-p.width(number, size)) + number
		}
	}
	return cut
}
