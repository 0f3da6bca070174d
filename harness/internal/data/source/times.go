package source

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/setting"
)

// maxTime is the latest time in a manifest.
const maxTime = 1000 * time.Hour

const unitAdvice = "times are read as seconds, unless dataset.columns.time_unit is ms or samples"

// speechBrain is the header of that toolkit's manifests, whose start and stop count samples.
var speechBrain = []string{"id", "duration", "wav", "start", "stop", "spkid"}

// timeColumn is a manifest's column of starts, ends or durations.
type timeColumn struct {
	index int
	unit  string // of its bare numbers: s, ms or samples
}

// stretches says which columns cut the takes out of their files.
type stretches struct {
	columns     []timeColumn // the start and the end; none where the takes are whole files
	endIsLength bool         // the second column holds durations
	stated      *timeColumn  // durations beside ends in seconds, which show if those are in another unit
}

// findStretches gives the columns of times their roles. A duration without a start is only a label.
func (t *table) findStretches() (stretches, error) {
	header := slice.Map(t.Header.Cells, sheet.Simplify)
	durations := role{"duration", t.Duration, durationNames}.find(header)
	t.findOnsets(header, durations != nil)
	hasStart, hasEnd := t.has("start"), t.has("end")
	switch {
	case !hasStart && !hasEnd && t.Start == "" && t.End == "" && t.Duration == "":
		return stretches{}, nil
	case !hasStart:
		return stretches{}, t.missing("start")
	case t.Duration != "" && !slices.Contains(header, sheet.Simplify(t.Duration)):
		return stretches{}, t.noColumn("duration", t.Duration)
	case !hasEnd && (len(durations) != 1 || t.End != ""):
		return stretches{}, t.missing("end")
	}
	unit := t.TimeUnit
	if !slices.Contains([]string{"", "s", "ms", "samples"}, unit) {
		return stretches{}, t.Errorf(t.Header, "a manifest's times are in s, ms or samples, and not in %s", unit)
	}
	if len(header) >= len(speechBrain) && slices.Equal(header[:len(speechBrain)], speechBrain) {
		unit = cmp.Or(unit, "samples")
	}
	if !hasEnd {
		t.index["end"] = durations[0]
	} else if slices.Contains(durations, t.index["end"]) {
		return stretches{}, t.Errorf(t.Header, "the column %q is a duration, not an end; "+
			"name it in dataset.columns.duration", t.Header.Cells[t.index["end"]])
	}
	start, end := t.timeColumn(t.index["start"], unit), t.timeColumn(t.index["end"], unit)
	s := stretches{columns: []timeColumn{start, end}, endIsLength: !hasEnd}
	if hasEnd && unit == "" && end.unit == "s" && len(durations) == 1 {
		s.stated = new(t.timeColumn(durations[0], ""))
	}
	return s, nil
}

// findOnsets places two names that mean a time only in company. An offset is
// an end beside an onset, as in sound event lists, and a start beside a duration, as NeMo has it.
func (t *table) findOnsets(header []string, hasDuration bool) {
	onset, offset := slices.Index(header, "onset"), slices.Index(header, "offset")
	labels := slice.Map(t.Labels, sheet.Simplify)
	switch {
	case t.has("start") || t.has("end") || t.Start != "" || t.End != "":
	case slices.Contains(labels, "onset") || slices.Contains(labels, "offset"):
	case onset >= 0 && offset >= 0:
		t.index["start"], t.index["end"] = onset, offset
	case hasDuration && max(onset, offset) >= 0:
		t.index["start"] = max(onset, offset)
	}
}

// timeColumn takes the unit from the column's name, as in start_ms, unless one is given.
func (t *table) timeColumn(index int, unit string) timeColumn {
	name := sheet.Simplify(t.Header.Cells[index])
	switch {
	case unit != "":
	case inMilliseconds.MatchString(name):
		unit = "ms"
	case inSamples.MatchString(name):
		unit = "samples"
	}
	return timeColumn{index, cmp.Or(unit, "s")}
}

var (
	inMilliseconds = regexp.MustCompile(`(ms|msec|millis|milliseconds)$`)
	inSamples      = regexp.MustCompile(`samples?$`)
)

// countSamples reports whether the times depend on each file's rate.
func (s stretches) countSamples() bool {
	return slices.ContainsFunc(s.columns, func(c timeColumn) bool { return c.unit == "samples" })
}

// readStretch returns a take's place within its file of that rate: 0 and 0 for the whole file.
func (t *table) readStretch(s stretches, row sheet.Row, rate int) (start, end time.Duration, err error) {
	if !slices.ContainsFunc(s.columns, func(c timeColumn) bool { return row.Cells[c.index] != "" }) {
		return 0, 0, nil
	}
	var times [2]time.Duration
	for i, column := range s.columns {
		var ok bool
		times[i], ok = column.read(row, rate)
		name, cell := t.Header.Cells[column.index], row.Cells[column.index]
		if !ok && column.unit == "samples" {
			return 0, 0, t.Errorf(row, "the column %q holds %q, not a count of samples; "+
				"for seconds, set dataset.columns.time_unit to s", name, cell)
		}
		if !ok {
			return 0, 0, t.Errorf(row, "the column %q holds %q, not a time such as 62.5, 500ms or 1:02.5; "+
				"for a whole file leave both times empty; %s", name, cell, unitAdvice)
		}
	}
	start, end = times[0], times[1]
	if s.endIsLength {
		end += start
	}
	if end <= start {
		return 0, 0, t.Errorf(row, "the take ends at %v, which is not after its start at %v", end, start)
	}
	// A duration may be rounded, or be that of the whole file. But no other unit is within a hundred times.
	if s.stated != nil {
		if stated, ok := s.stated.read(row, rate); ok && stated > 0 && end-start > 100*stated {
			return 0, 0, t.Errorf(row, "the take lasts %v by its start and end, but %v by its duration; %s",
				end-start, stated, unitAdvice)
		}
	}
	return start, end, nil
}

func (c timeColumn) read(row sheet.Row, rate int) (time.Duration, bool) {
	cell := row.Cells[c.index]
	count, isNumber := sheet.Number(cell)
	switch {
	case c.unit == "samples":
		seconds, ok := fromSeconds(count / float64(rate))
		return seconds, ok && isNumber && count == math.Trunc(count)
	case c.unit == "ms" && isNumber:
		return fromSeconds(count / 1000)
	}
	return ParseTime(cell)
}

// ParseTime reads seconds, a time with its unit, or [hours:]minutes:seconds.
func ParseTime(cell string) (time.Duration, bool) {
	if typed, err := setting.ParseDuration(strings.Replace(cell, ",", ".", 1)); err == nil {
		return typed, typed >= 0 && typed <= maxTime
	}
	var seconds float64
	for i, part := range strings.Split(cell, ":") {
		value, ok := sheet.Number(part)
		if !ok || math.Signbit(value) || i > 0 && value >= 60 || i > 2 {
			return 0, false
		}
		seconds = 60*seconds + value
	}
	return fromSeconds(seconds)
}

func fromSeconds(seconds float64) (time.Duration, bool) {
	return time.Duration(math.Round(seconds * float64(time.Second))), seconds >= 0 && seconds <= maxTime.Seconds()
}
