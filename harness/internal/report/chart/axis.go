package chart

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Axis maps values to a panel's side.
type Axis struct {
	Label    string
	Scale    Scale
	Min, Max float64     // if equal, the range is fitted to the series
	Ticks    []plot.Tick // in ascending order; without them, round numbers
	Names    []string    // of categories, at 0, 1 and so on: left to right, or top down
	FromZero bool        // a fitted range reaches zero
	Whole    bool        // ticks fall on whole numbers

	nameRoom vg.Length
}

// Scale is how an axis spaces its values.
type Scale uint8

const (
	Linear Scale = iota
	Log
	Probit // of percentages
)

var probitTicks = []float64{
	0.0001, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10,
	20, 30, 40, 50, 60, 70, 80, 90, 95, 99,
}

// Covering returns the axis with a range that holds the values, and ends at round numbers.
func (a Axis) Covering(values []float64) Axis {
	e := noExtent()
	e.include(values...)
	return a.fit(e)
}

// Normalize implements [plot.Normalizer]. What a scale has no place for lands far outside the panel.
func (s Scale) Normalize(low, high, value float64) float64 {
	return (s.warp(value) - s.warp(low)) / (s.warp(high) - s.warp(low))
}

func (s Scale) warp(value float64) float64 {
	const tiny = 1e-15
	switch s {
	case Log:
		return math.Log(max(value, tiny))
	case Probit:
		return distuv.UnitNormal.Quantile(min(max(value/100, tiny), 1-tiny))
	}
	return value
}

// extent is the range of some finite values.
type extent struct{ low, high float64 }

func noExtent() extent { return extent{math.Inf(1), math.Inf(-1)} }

func (e *extent) include(values ...float64) {
	for _, value := range values {
		if finite(value) {
			e.low, e.high = min(e.low, value), max(e.high, value)
		}
	}
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

func (a Axis) fit(e extent) Axis {
	if e.low > e.high {
		e = extent{1, 1}
	}
	if a.FromZero {
		e.include(0)
	}
	switch {
	case a.Names != nil:
		a.Min, a.Max = -0.5, float64(len(a.Names))-0.5
	case a.Min < a.Max:
	case a.Scale == Probit:
		above, _ := slices.BinarySearch(probitTicks, e.low*(1+1e-9))
		end, _ := slices.BinarySearch(probitTicks, e.high*(1-1e-9))
		first := min(max(above-1, 0), len(probitTicks)-2)
		a.Min, a.Max = probitTicks[first], probitTicks[min(max(end, first+1), len(probitTicks)-1)]
	case a.Ticks != nil || a.Scale == Log:
		a.Min, a.Max = a.widened(e)
	default:
		if scale := max(math.Abs(e.low), math.Abs(e.high)); e.high-e.low <= 1e-9*scale {
			e.include(0, min(1, scale+1))
		}
		step := roundStep((e.high - e.low) / 8)
		a.Min, a.Max = math.Floor(e.low/step+1e-9)*step, math.Ceil(e.high/step-1e-9)*step
	}
	return a
}

// widened leaves room for the markers at both ends.
func (a Axis) widened(e extent) (low, high float64) {
	const share = 0.05
	if a.Scale == Log {
		factor := max(math.Pow(e.high/e.low, share), 1.01)
		return e.low / factor, e.high * factor
	}
	if e.low == e.high {
		return e.low - 1, e.high + 1
	}
	return e.low - share*(e.high-e.low), e.high + share*(e.high-e.low)
}

// roundStep is the least of 1, 2, 5, 10 and so on that is at least the given step.
func roundStep(least float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*unit >= least*(1-1e-9) {
			return factor * unit
		}
	}
	return 10 * unit
}

// apply sets up gonum's axis, which is of about the given length.
func (a Axis) apply(axis *plot.Axis, pen pen, length vg.Length, horizontal bool) {
	axis.Min, axis.Max, axis.Scale = a.Min, a.Max, a.Scale
	axis.Padding = 0
	axis.LineStyle, axis.Tick.LineStyle, axis.Tick.Length = axisLine, axisLine, 2.5
	axis.Label.Text, axis.Label.Padding = pen.cut(a.Label, pen.normal, length+pen.scaled(axisRoom)), 1
	axis.Label.TextStyle = pen.style(pen.normal, text.XCenter, text.YBottom)
	axis.Tick.Label = pen.style(pen.small, text.XRight, text.YCenter)

	ticks := a.ticks(pen, length, horizontal)
	room := func(label string) vg.Length { return pen.small }
	switch {
	case horizontal && a.Names != nil && widest(pen, ticks)+3 > length/vg.Length(len(ticks)):
		axis.Tick.Label.Rotation = math.Pi / 2
		for i := range ticks {
			ticks[i].Label += " " // off the tick
		}
	case horizontal:
		axis.Tick.Label, axis.Label.Padding = pen.style(pen.small, text.XCenter, text.YTop-0.2), 3
		room = func(label string) vg.Length { return pen.width(label, pen.small) + 3 }
	case a.Names != nil:
		axis.Scale = plot.InvertedScale{Normalizer: a.Scale}
	}
	ticks = a.thin(ticks, length, room)
	for i := range ticks { // one that rounding has put outside would get no room for its label
		ticks[i].Value = min(max(ticks[i].Value, a.Min), a.Max)
	}
	axis.Tick.Marker = plot.ConstantTicks(ticks)
}

func (a Axis) ticks(pen pen, length vg.Length, horizontal bool) []plot.Tick {
	switch {
	case a.Names != nil:
		room := a.nameRoom
		if horizontal {
			room = max(room, length/vg.Length(len(a.Names))-3)
		}
		ticks := make([]plot.Tick, len(a.Names))
		for i, name := range pen.cutAll(a.Names, pen.small, room) {
			ticks[i] = plot.Tick{Value: float64(i), Label: name}
		}
		return ticks
	case a.Ticks != nil:
		return a.Ticks
	case a.Scale == Probit:
		return numbered(probitTicks...)
	case a.Scale == Log:
		var values []float64
		for power := math.Floor(math.Log10(a.Min)); power <= math.Log10(a.Max); power++ {
			values = append(values, math.Pow(10, power))
			if a.Max/a.Min < 1000 {
				values = append(values, 2*math.Pow(10, power), 5*math.Pow(10, power))
			}
		}
		return numbered(values...)
	}
	spacing := pen.scaled(16)
	if horizontal {
		spacing = 11 + pen.width(Number(math.Round(a.Max)), pen.small)
		if a.Max-a.Min < 5 { // decimals
			spacing += 8
		}
	}
	step := roundStep((a.Max - a.Min) / min(max(float64(length/spacing), 2.5), 10))
	if a.Whole {
		step = max(step, 1)
	}
	var values []float64
	if a.Whole && a.Min == 1 && step > 2 { // a first rank
		values = append(values, 1)
	}
	for i := range 12 {
		values = append(values, (math.Floor(a.Min/step)+float64(i))*step)
	}
	return numbered(values...)
}

func numbered(values ...float64) []plot.Tick {
	ticks := make([]plot.Tick, len(values))
	for i, value := range values {
		ticks[i] = plot.Tick{Value: value, Label: Number(value)}
	}
	return ticks
}

// Number is a tick's label, free of rounding errors.
func Number(value float64) string { return strconv.FormatFloat(value, 'g', 10, 64) }

// thin drops the ticks that lie outside the axis, or whose label would touch the one before.
func (a Axis) thin(ticks []plot.Tick, length vg.Length, room func(label string) vg.Length) []plot.Tick {
	free := vg.Length(math.Inf(-1))
	return slices.DeleteFunc(slices.Clone(ticks), func(tick plot.Tick) bool {
		share := a.Scale.Normalize(a.Min, a.Max, tick.Value)
		at, half := vg.Length(share)*length, room(tick.Label)/2
		if share < -1e-10 || share > 1+1e-10 || at-half < free {
			return true
		}
		free = at + half
		return false
	})
}

func widest(pen pen, ticks []plot.Tick) (width vg.Length) {
	for _, tick := range ticks {
		width = max(width, pen.width(tick.Label, pen.small))
	}
	return width
}

// hideLabels leaves an axis its ticks, which the grid follows.
func hideLabels(axis *plot.Axis) {
	ticks := axis.Tick.Marker.Ticks(axis.Min, axis.Max)
	for i := range ticks {
		ticks[i].Label = ""
	}
}

// grid draws a faint line at each tick.
type grid struct{ vertical bool }

// Plot implements [plot.Plotter].
func (g grid) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	var path vg.Path
	line := func(from, to vg.Point) {
		if from.X > c.Min.X+0.1 || from.Y > c.Min.Y+0.1 { // not over an axis
			path.Move(from)
			path.Line(to)
		}
	}
	for _, tick := range p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max) {
		line(vg.Point{X: c.Min.X, Y: y(tick.Value)}, vg.Point{X: c.Max.X, Y: y(tick.Value)})
	}
	for _, tick := range p.X.Tick.Marker.Ticks(p.X.Min, p.X.Max) {
		if g.vertical {
			line(vg.Point{X: x(tick.Value), Y: c.Min.Y}, vg.Point{X: x(tick.Value), Y: c.Max.Y})
		}
	}
	if len(path) > 0 {
		c.SetLineStyle(gridLine)
		c.Stroke(path)
	}
}
