package chart

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"earmark/harness/internal/wording"
)

// Two sizes of type are enough, and each costs the PDFs a conversion of the font.
const (
	normal vg.Length = 8.5
	small  vg.Length = 7
)

var sans = font.Font{Typeface: "Liberation", Variant: "Sans"}

// pen sets anyone's text on one line.
type pen struct {
	text.Handler
	// anyScript leaves characters that the font lacks to a browser's other fonts.
	// Otherwise they are given by code point, so that two names never look alike.
	anyScript bool
}

func newPen(anyScript bool) pen { return pen{plot.DefaultTextHandler, anyScript} }

func (p pen) style(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: ink, Font: font.From(sans, size), XAlign: x, YAlign: y, Handler: p}
}

func (p pen) spell(words string) string {
	words = norm.NFC.String(wording.Printable(words))
	if p.anyScript {
		return words
	}
	var out strings.Builder
	for _, r := range words {
		if p.lacks(r) {
			fmt.Fprintf(&out, "(%U)", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (p pen) lacks(r rune) bool {
	if r < 0x7F {
		return false
	}
	glyph, err := p.Cache().Lookup(sans, normal).Face.GlyphIndex(nil, r)
	return glyph == 0 || err != nil
}

// Lines implements [text.Handler].
func (p pen) Lines(words string) []string { return []string{words} }

// Box implements [text.Handler]. It allows an em for each character of another font.
func (p pen) Box(words string, f font.Font) (width, height, depth vg.Length) {
	return p.Handler.Box(strings.Map(func(r rune) rune {
		if p.lacks(r) {
			return '—'
		}
		return r
	}, p.spell(words)), f)
}

// Draw implements [text.Handler].
func (p pen) Draw(c vg.Canvas, words string, style text.Style, at vg.Point) {
	words = p.spell(words)
	if drawn, _, _ := p.Handler.Box(words, style.Font); drawn > 0 {
		style.XAlign *= text.XAlignment(style.Width(words) / drawn)
	}
	p.Handler.Draw(c, words, style, at)
}

func (p pen) width(words string, size vg.Length) vg.Length {
	width, _, _ := p.Box(words, font.From(sans, size))
	return width
}

// cut takes out the middle of words that are too wide, as names tend to differ at their ends.
func (p pen) cut(words string, size, room vg.Length) string {
	runes := []rune(words)
	for keep := min(len(runes)-1, int(room/size*4)); keep > 0 && p.width(words, size) > room; keep-- {
		words = string(runes[:(keep+1)/2]) + "…" + string(runes[len(runes)-keep/2:])
	}
	return words
}
