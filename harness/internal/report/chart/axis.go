package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Axis maps values to a panel's side.
type Axis struct {
	Label    string
	Scale    Scale
	Min, Max float64   // if equal, the range is fitted to the series
	Ticks    []float64 // in ascending order; without them, round numbers
	Names    []string  // of categories, at 0, 1 and so on: left to right, or top down
	FromZero bool      // a fitted range reaches zero
	Whole    bool      // ticks fall on whole numbers

	nameRoom vg.Length
	vertical bool
	bare     bool // a neighbour has its labels
}

// Scale is how an axis spaces its values.
type Scale uint8

const (
	Linear Scale = iota
	Log
	Probit // of percentages
)

const tickLength vg.Length = 2.5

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

// share is how far along the axis a value lies. What a scale has no place for lands far outside.
func (a Axis) share(value float64) vg.Length {
	low, high := a.Scale.warp(a.Min), a.Scale.warp(a.Max)
	if a.vertical && a.Names != nil {
		low, high = high, low
	}
	return vg.Length((a.Scale.warp(value) - low) / (high - low))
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
	case a.Scale == Log: // this and the next leave room for the markers at both ends
		factor := max(math.Pow(e.high/e.low, 0.05), 1.01)
		a.Min, a.Max = e.low/factor, e.high*factor
	case a.Ticks != nil:
		room := cmp.Or(0.05*(e.high-e.low), 1)
		a.Min, a.Max = e.low-room, e.high+room
	default:
		if scale := max(math.Abs(e.low), math.Abs(e.high)); e.high-e.low <= 1e-9*scale {
			e.include(0, min(1, scale+1))
		}
		step := roundStep((e.high - e.low) / 8)
		a.Min, a.Max = math.Floor(e.low/step+1e-9)*step, math.Ceil(e.high/step-1e-9)*step
	}
	return a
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

// tickValues suit an axis of that length. Some may lie outside it.
func (a Axis) tickValues(pen pen, length vg.Length) (values []float64) {
	switch {
	case a.Ticks != nil:
		return a.Ticks
	case a.Scale == Probit:
		return probitTicks
	case a.Scale == Log:
		for power := math.Floor(math.Log10(a.Min)); power <= math.Log10(a.Max); power++ {
			values = append(values, math.Pow(10, power))
			if a.Max/a.Min < 1000 {
				values = append(values, 2*math.Pow(10, power), 5*math.Pow(10, power))
			}
		}
		return values
	}
	spacing := pen.scaled(16)
	if !a.vertical {
		spacing = 11 + pen.width(Number(math.Round(a.Max)), pen.small)
		if a.Max-a.Min < 5 { // decimals
			spacing += 8
		}
	}
	step := roundStep((a.Max - a.Min) / min(max(float64(length/spacing), 2.5), 10))
	if a.Whole {
		step = max(step, 1)
	}
	if a.Whole && a.Min == 1 && step > 2 { // a first rank
		values = append(values, 1)
	}
	for i := range 12 {
		values = append(values, (math.Floor(a.Min/step)+float64(i))*step)
	}
	return values
}

// Number is a tick's label, free of rounding errors.
func Number(value float64) string { return strconv.FormatFloat(value, 'g', 10, 64) }

// tick is a label, and how far along its axis it stands.
type tick struct {
	at    vg.Length
	label string
}

// ticks are those within an axis of that length. Labels lie across the axis if it is vertical or its names are
// too wide, and then the depth is the widest one's.
func (a Axis) ticks(pen pen, length vg.Length) (ticks []tick, across bool, depth vg.Length) {
	room := a.nameRoom
	if a.Names == nil {
		for _, value := range a.tickValues(pen, length) {
			if share := a.share(value); share > -1e-10 && share < 1+1e-10 {
				ticks = append(ticks, tick{share * length, Number(value)})
			}
		}
	} else if !a.vertical {
		room = max(room, length/vg.Length(len(a.Names))-3)
	}
	for i, name := range pen.cutAll(a.Names, pen.small, room) {
		ticks = append(ticks, tick{a.share(float64(i)) * length, name})
	}
	for _, tick := range ticks {
		depth = max(depth, pen.width(tick.label, pen.small))
	}
	if a.vertical || a.Names != nil && depth+3 > length/vg.Length(len(ticks)) {
		return ticks, true, depth
	}
	return ticks, false, pen.small
}

// depth is the room that the ticks and the label take beside an axis of that length.
func (a Axis) depth(pen pen, length vg.Length) vg.Length {
	_, _, depth := a.ticks(pen, length)
	if a.Label != "" {
		depth += pen.scaled(lineHeight)
	}
	return depth + 2*tickLength + 1
}

// draw puts ticks on the left or lower side of an area, but for those whose label would touch the one before.
func (a Axis) draw(c draw.Canvas, pen pen, withGrid bool) {
	length, along, inward, span := c.Size().X, vg.Point{X: 1}, vg.Point{Y: 1}, vg.Point{Y: c.Size().Y}
	if a.vertical {
		length, along, inward, span = c.Size().Y, inward, along, vg.Point{X: c.Size().X}
	}
	ticks, across, _ := a.ticks(pen, length)
	style, offset := pen.style(pen.small, text.XRight, text.YCenter), vg.Point{X: -tickLength, Y: 0.8}
	if !across {
		style, offset = pen.style(pen.small, text.XCenter, text.YTop), vg.Point{Y: -0.5}
	} else if !a.vertical {
		style.Rotation, offset = math.Pi/2, vg.Point{X: -0.8, Y: -tickLength}
	}
	last, lastRoom := vg.Length(math.Inf(-1)), vg.Length(0)
	for _, tick := range ticks {
		room := pen.small
		if !across {
			room = pen.width(tick.label, pen.small) + 3
		}
		if max(tick.at-last, last-tick.at) < (room+lastRoom)/2 {
			continue
		}
		last, lastRoom = tick.at, room
		foot := c.Min.Add(along.Scale(tick.at))
		tip := foot.Sub(inward.Scale(tickLength))
		if withGrid {
			c.StrokeLines(gridLine, []vg.Point{foot, foot.Add(span)})
		}
		c.StrokeLines(axisLine, []vg.Point{foot, tip})
		if !a.bare {
			pen.write(c, style, tip.Add(offset), tick.label)
		}
	}
}
