package keylog

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// instant keeps a time in two parts, as a float64 cannot hold Unix nanoseconds.
type instant struct {
	whole    int64
	fraction float64
	known    bool
}

func (i instant) since(origin int64) float64 {
	if !i.known {
		return math.NaN()
	}
	return float64(i.whole-origin) + i.fraction
}

var (
	errMissing = errors.New("is missing")

	missing   = []string{"", "na", "n/a", "nan", "nat", "null", "none", "undefined", "-"}
	thousands = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)
	dateForms = []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "15:04:05"}
)

func parseTime(cell string) (instant, error) {
	cell = strings.TrimSpace(cell)
	mark := strings.IndexAny(cell, ".,")
	if mark < 0 {
		mark = len(cell)
	}
	if whole, err := strconv.ParseInt(cell[:mark], 10, 64); err == nil && whole >= 0 && cell[0] != '-' {
		if mark == len(cell) {
			return instant{whole, 0, true}, nil
		}
		if digits, err := strconv.ParseUint(cell[mark+1:], 10, 64); err == nil {
			return instant{whole, float64(digits) / math.Pow10(len(cell)-mark-1), true}, nil
		}
	}
	if value, ok := sheet.Number(cell); ok && math.Abs(value) < math.MaxInt64/2 {
		return instant{int64(math.Floor(value)), value - math.Floor(value), true}, nil
	}
	if slices.Contains(missing, strings.ToLower(cell)) {
		return instant{}, errMissing
	}
	cell = strings.TrimSuffix(strings.Replace(cell, " ", "T", 1), ":") // as in "12:00:00,250: 'a'"
	for _, form := range dateForms {
		if at, err := time.Parse(form, cell); err == nil {
			return instant{at.Unix(), float64(at.Nanosecond()) / 1e9, true}, nil
		}
	}
	return instant{}, errors.New("is neither a number nor like 2024-01-31 12:00:00.250")
}

func isTime(cell string) bool {
	_, err := parseTime(cell)
	return err == nil
}

// elapsed is NaN unless both cells are times.
func elapsed(from, to string) float64 {
	start, _ := parseTime(from)
	end, _ := parseTime(to)
	return end.since(start.whole) - start.since(start.whole)
}

// times returns a row's press, and its release or hold. An event has one of them, or none if it is of another kind.
func (l *layout) times(cells []string) (down, up instant, err error) {
	read := func(r role, what string) (instant, error) {
		cell := l.cell(cells, r)
		at, err := parseTime(cell)
		if l.separator != ';' && l.unit != "s" && strings.Contains(cell, ",") && thousands.MatchString(cell) {
			err = errors.New("has a comma that could mark decimals or thousands")
		}
		if err != nil {
			return instant{}, fmt.Errorf("the time of the %s %w; correct it, or delete the row", what, err)
		}
		return at, nil
	}
	if l.has(eventRole) {
		switch l.eventIn(cells) {
		case pressed:
			down, err = read(timeRole, "press")
		case released:
			up, err = read(timeRole, "release")
		case noEvent:
			err = errors.New("the event is neither down nor up; correct it, or delete the row")
		}
		return down, up, err
	}
	down, err = read(downRole, "press")
	var upErr error
	switch {
	case l.has(upRole):
		up, upErr = read(upRole, "release")
	case l.has(holdRole):
		up, upErr = read(holdRole, "hold")
	}
	switch {
	case errors.Is(err, errMissing) && up.known: // a release without its press
		return instant{}, instant{}, nil
	case err != nil, errors.Is(upErr, errMissing):
		return down, instant{}, err
	case l.has(upRole) && up.since(down.whole) < down.fraction && up.since(0) > 0:
		upErr = errors.New("the key is released before it is pressed; correct the row, or delete it")
	case l.has(upRole) && up.since(down.whole) < down.fraction: // 0 and -1 stand for a missing release
		up = instant{}
	}
	return down, up, upErr
}

// perSecond has the units of a logger's clock. Ticks are those of Windows and .NET.
var perSecond = map[string]float64{"s": 1, "ms": 1e3, "us": 1e6, "ticks": 1e7, "ns": 1e9}

// The medians that people's typing can have, in seconds. Each range is too narrow to fit two units.
var usualHolds, usualGaps = [2]float64{0.01, 0.5}, [2]float64{0.03, 10}

var errNoClock = errors.New("most keys would be pressed at almost the same time; the times must be those of " +
	"a clock, in the unit that is named, and neither durations nor rounded, as a spreadsheet does to 1.7E+12")

// settleUnit returns how many steps of the clock make a second, and turns any holds into releases.
func (f *file) settleUnit(given string) (steps float64, err error) {
	holds, gaps := f.spans()
	if f.has(holdRole) || holds == nil {
		steps, err = f.stepsOf(cmp.Or(given, f.unit), gaps, usualGaps)
	} else {
		steps, err = f.stepsOf(cmp.Or(given, f.unit), holds, usualHolds)
	}
	const fewGaps, leastGap = 5, 0.01
	if len(gaps) > fewGaps && slice.Median(gaps) <= leastGap*steps {
		return 0, errNoClock
	}
	if err != nil || !f.has(holdRole) {
		return steps, err
	}
	ofHolds, err := f.stepsOf(cmp.Or(f.statedUnit(holdRole), given), holds, usualHolds)
	for _, t := range f.takes {
		for i, e := range t.entries {
			t.entries[i].up = e.down + e.up*steps/ofHolds
		}
	}
	return steps, err
}

// stepsOf goes by the unit if there is one, and otherwise by one in which the spans are usual.
func (f *file) stepsOf(unit string, spans []float64, usual [2]float64) (float64, error) {
	if unit != "" || spans == nil {
		return cmp.Or(perSecond[unit], 1), nil
	}
	median := slice.Median(spans)
	for _, steps := range []float64{stepsOfDate(float64(f.takes[0].origin)), 1, 1e3, 1e6, 1e9} {
		if median >= usual[0]*steps && median <= usual[1]*steps {
			return steps, nil
		}
	}
	return 0, fmt.Errorf("the unit of the times is not certain, as a typical key takes %.3g of it; "+
		"set dataset.columns.time_unit, or name it in the header, as in down_ms", median)
}

// stepsOfDate returns the steps in a second at which a time is a date of this century, or else 1.
func stepsOfDate(at float64) float64 {
	if at > 6.2e17 && at < 6.6e17 || at > 1.2e17 && at < 1.5e17 { // since the year 1, or since 1601
		return perSecond["ticks"]
	}
	for steps := 1.0; steps <= 1e9; steps *= 10 {
		if at > 1e9*steps && at < 4e9*steps { // since 1970
			return steps
		}
	}
	return 1
}

// spans returns some holds, and some times from one press to the next.
func (f *file) spans() (holds, gaps []float64) {
	const enough = 100
	for _, t := range slice.Sample(f.takes, enough) {
		downs, last := map[int32]float64{}, math.NaN()
		for _, e := range t.entries[:min(len(t.entries), 100*enough)] {
			switch down, held := downs[e.key]; {
			case f.has(holdRole):
				holds = append(holds, e.up)
			case !f.has(eventRole):
				holds = append(holds, e.up-e.down)
			case !math.IsNaN(e.down):
				downs[e.key] = e.down
			case held:
				holds = append(holds, e.up-down)
				delete(downs, e.key)
			}
			if !math.IsNaN(e.down) {
				gaps, last = append(gaps, e.down-last), e.down
			}
		}
	}
	isKnown := func(span float64) bool { return !math.IsNaN(span) }
	return slice.Filter(holds, isKnown), slice.Filter(gaps, isKnown)
}
