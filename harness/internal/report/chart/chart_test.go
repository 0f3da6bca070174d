package chart

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"earmark/harness/internal/base/slice"
	_ "earmark/harness/internal/base/testenv"
)

func titled(title string) *Figure {
	return &Figure{Width: Column, RowHeight: 100, Stamps: []string{"simulated data"}, Panels: []Panel{{
		Title: title, Series: []Series{{Name: "line", Style: Dotted(0), Points: []XY{{1, 2}, {2, math.NaN()}, {3, 5}}}},
	}}}
}

func render(t *testing.T, figure *Figure, format Format) []byte {
	t.Helper()
	data, err := figure.Render(format)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestPDFKeepsWesternText(t *testing.T) {
	text := poppler(t, render(t, titled("Åsa (é) \\ 张"), PDF), "pdftotext", "-enc", "UTF-8", "-", "-")
	if !bytes.Contains(text, []byte("Åsa (é) \\ (U+5F20)")) || !bytes.Contains(text, []byte("simulated data")) {
		t.Errorf("got %q", text)
	}
}

func TestNamesNeverLookAlike(t *testing.T) {
	for _, format := range []Format{PNG, SVG, PDF} {
		for _, pair := range [][2]string{{"张", "伟"}, {"č", "ř"}} {
			if bytes.Equal(render(t, titled(pair[0]), format), render(t, titled(pair[1]), format)) {
				t.Errorf("%s draws %q alike", format, pair)
			}
		}
	}
}

func TestShortenedNamesStayDistinct(t *testing.T) {
	names := []string{"山田太郎", "山本花子", "山本太郎",
		"participant one, left ear", "participant two, left ear", "a\x01", "a\x02"}
	for _, anyScript := range []bool{false, true} {
		pen := new(Figure).pen(anyScript)
		for _, room := range []vg.Length{20, 40, 60, 200} {
			if cut := slice.Map(pen.cutAll(names, pen.small, room), pen.spell); len(slice.Distinct(cut)) < len(names) {
				t.Errorf("in %v points: %q", room, cut)
			}
		}
	}
}

// raster is the figure as a picture: a PDF as pdftoppm shows it.
func raster(t *testing.T, figure *Figure, format Format) image.Image {
	t.Helper()
	data := render(t, figure, format)
	if format == PDF {
		data = poppler(t, data, "pdftoppm", "-png", "-r", "50", "-")
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func poppler(t *testing.T, pdf []byte, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program, "is not installed")
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdin = bytes.NewReader(pdf)
	out, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestHeatRunsTopDownAndTintsStayLight(t *testing.T) {
	heat := &Heat{Rows: [][]float64{{1, 0}, {math.NaN(), math.NaN()}}, Max: 1, Palette: Palette{0x0000FF, 0xFF0000}}
	tint := Series{Style: Style{Colour: rgb(0x00FF00), Width: 1, Fill: 0x40}, Points: []XY{{0.5, 0.5}, {1, 0.5}}}
	panel := Panel{X: Axis{Max: 1}, Y: Axis{Max: 1}, Heat: heat, Series: []Series{tint}}
	figure := &Figure{Width: 200, RowHeight: 200, Panels: []Panel{panel}}
	for _, format := range []Format{PNG, PDF} {
		picture := raster(t, figure, format)
		side := picture.Bounds().Dx()
		for quarters, want := range map[[2]int][]float64{
			{1, 1}: {255, 0, 0}, {3, 1}: {0, 0, 255}, {1, 3}: {255, 255, 255}, {3, 3}: {191, 255, 191},
		} {
			r, g, b, _ := picture.At(quarters[0]*side/4, quarters[1]*side/4).RGBA()
			if got := []float64{float64(r >> 8), float64(g >> 8), float64(b >> 8)}; floats.Distance(got, want, 1) > 6 {
				t.Errorf("%s at %v: got %v, want %v", format, quarters, got, want)
			}
		}
	}
}

func TestSVGPicturesFillTheirPanel(t *testing.T) {
	heat := &Heat{Rows: [][]float64{{0}}, Palette: Sequential}
	figure := &Figure{Width: Page, RowHeight: 90, Panels: []Panel{{Heat: heat}}}
	svg := string(render(t, figure, SVG))
	if strings.Count(svg, "<image") != 2 || strings.Count(svg, `preserveAspectRatio="none"`) != 2 {
		t.Errorf("of the heat map and its colour bar, one keeps its own shape:\n%s", svg)
	}
}

func TestPDFOfSeveralPicturesIsTheSameEachTime(t *testing.T) {
	figure := &Figure{Width: Page, RowHeight: 50}
	for i := range 6 {
		heat := &Heat{Rows: [][]float64{{float64(i)}}, Max: 6, Palette: Sequential}
		figure.Panels = append(figure.Panels, Panel{Heat: heat})
	}
	first := render(t, figure, PDF)
	for range 3 {
		if !bytes.Equal(render(t, figure, PDF), first) {
			t.Fatal("the bytes differ")
		}
	}
}

// From a table of the normal distribution: 2.275 % lies two deviations below the mean, 15.866 % one.
func TestProbit(t *testing.T) {
	axis := Axis{Scale: Probit, Min: 2.275, Max: 50}
	if got := float64(axis.share(15.866)); !scalar.EqualWithinAbs(got, 0.5, 1e-4) {
		t.Errorf("got %v, want 0.5", got)
	}
	low, high := float64(axis.share(0)), float64(axis.share(100))
	if !finite(low+high) || low >= 0 || high <= 1 {
		t.Errorf("0 and 100 land at %v and %v", low, high)
	}
}

func TestAnyRangeGetsTicks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := noExtent()
		values := rapid.SliceOfN(rapid.Float64Range(-1e300, 1e300), 0, 3).Draw(t, "values")
		e.include(values...)
		axis := Axis{}.fit(e)
		slack := 1e-6 * (axis.Max - axis.Min)
		outside := func(v float64) bool { return v < axis.Min-slack || v > axis.Max+slack }
		if !(axis.Min < axis.Max) || slices.ContainsFunc(values, outside) {
			t.Fatalf("the axis runs from %v to %v", axis.Min, axis.Max)
		}
		ticks, _, _ := axis.ticks(new(Figure).pen(false), 300)
		if len(ticks) < 2 {
			t.Fatalf("the ticks are %v", ticks)
		}
	})
}

func TestCutKeepsBothEnds(t *testing.T) {
	pen := new(Figure).pen(false)
	got := pen.cut("start "+strings.Repeat("x", 10000)+" end", pen.small, 60)
	if !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "end") || pen.width(got, pen.small) > 60 {
		t.Errorf("got %q", got)
	}
}

func TestAWideTitleBreaksAtAComma(t *testing.T) {
	panels := []Panel{{Title: "gate = 10 ms, shrinkage = 1 %, freedom = 100"}, {Title: "a, b"}}
	figure := Figure{Shared: true, Panels: panels}
	upper, lower := figure.titleLines(new(Figure).pen(false), usualFontSize, 0.88*Page/3)
	got := strings.Join(append(upper, lower...), "|")
	if got != "gate = 10 ms, shrinkage = 1 %,||freedom = 100|a, b" {
		t.Error(got)
	}
}
