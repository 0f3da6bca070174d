package source

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/keylog"
)

// Clocks compares the logs of some recordings with their sound. It returns how many seconds later each sound
// is than its log, and a sentence. Where too few presses are heard, it gives the median of the others.
func Clocks(ctx context.Context, takes []dataset.Take) (offsets []float64, sentence string, err error) {
	offsets, found := make([]float64, len(takes)), make([]int, len(takes))
	err = parallel.For(ctx, len(takes), func(i int) error {
		heard, err := Strokes(takes[i].Audio)
		offsets[i], found[i] = keylog.Offset(takes[i].Keys, heard)
		return err
	})
	var sure []float64
	var unsure []int
	keys, met := 0, 0
	for i, take := range takes {
		if keys, met = keys+len(take.Keys), met+found[i]; 2*found[i] > len(take.Keys) {
			sure = append(sure, offsets[i])
		} else if len(take.Keys) > 0 {
			unsure = append(unsure, i)
		}
	}
	if sure == nil {
		clear(offsets)
		return offsets, "the logged keys are not heard, so the logger's clock cannot be checked", err
	}
	sentence = fmt.Sprintf("the sound is %+.0f ms off the logger's clock (+ is later; the median of %+.0f to "+
		"%+.0f ms), and %.0f%% of the logged keys are then heard", 1000*slice.Median(sure),
		1000*slices.Min(sure), 1000*slices.Max(sure), 100*float64(met)/float64(keys))
	for _, i := range unsure {
		offsets[i] = slice.Median(sure)
	}
	if unsure != nil {
		places := slice.Map(unsure, func(i int) string { return takes[i].Place() })
		sentence += "; the median stands in where most are not: " + wording.Some(places)
	}
	return offsets, sentence, err
}

// AtLoggedKeys reports whether the cuts follow the dataset's key log.
func (c Cutting) AtLoggedKeys() bool { return c.At == AtKeys || c.At == AtMarks && c.Marks == "" }

// alignKeys puts the keys on the clock of the sound that is to be cut. Those that nobody asked for are dropped.
func (l *loader) alignKeys(ctx context.Context) error {
	takes := l.data.Takes
	switch {
	case takes[0].Keys == nil && l.Cut.AtLoggedKeys():
		return fmt.Errorf(`dataset.cut: %s has no key log; name one in dataset.keys, or label files as in `+
			`{at: marks, marks: "{path}.txt"}`, l.data.Name)
	case takes[0].Keys == nil || takes[0].Audio == nil:
		return nil
	case l.Keys == "" && !l.Cut.AtLoggedKeys():
		for i := range takes {
			takes[i].Keys = nil
		}
		return nil
	}
	offsets, sentence, err := Clocks(ctx, takes)
	l.warn("dataset.cut goes by the sound: %s", sentence)
	for i, offset := range offsets {
		takes[i].Keys = slice.Map(takes[i].Keys, func(key dataset.Key) dataset.Key {
			return dataset.Key{Name: key.Name, Down: key.Down + offset, Up: key.Up + offset}
		})
	}
	return err
}

// runsOfKeys leaves out a last one that the log does not fill.
func (c Cutting) runsOfKeys(keys []dataset.Key) [][]dataset.Key {
	count := max(c.Count, 1)
	return slices.Collect(slices.Chunk(keys[:len(keys)/count*count], count))
}

func (c Cutting) tooFewKeys() string {
	return "fewer than " + wording.Count(max(c.Count, 1), "logged key")
}

// cutLog cuts a take that has no sound.
func (c Cutting) cutLog(whole dataset.Take) (cuts []dataset.Take) {
	runs := c.runsOfKeys(whole.Keys)
	if runs == nil {
		runs, whole.Failure = [][]dataset.Key{{}}, c.tooFewKeys()
	}
	whole.Labels, whole.Values = maps.Clone(whole.Labels), nil
	whole.SetLabel(RecordingLabel, whole.Path)
	for i, run := range runs {
		cut := whole
		cut.Take, cut.Labels, cut.Keys = whole.Take+"-"+strconv.Itoa(i+1), maps.Clone(whole.Labels), run
		if len(run) > 0 {
			cut.Path += fmt.Sprintf(" (keys %d to %d)", i*len(run)+1, (i+1)*len(run))
		}
		cuts = append(cuts, cut)
	}
	return cuts
}

// keyMarks returns a moment for a single key. A longer run ends before the next key, or as a moment's cut does.
func (c Cutting) keyMarks(keys []dataset.Key, length time.Duration) (marks []Mark) {
	at := func(key dataset.Key) time.Duration {
		return time.Duration(key.Down * float64(time.Second)).Round(time.Millisecond)
	}
	for i, run := range c.runsOfKeys(keys) {
		mark := Mark{Start: at(run[0]), End: at(run[0]), Text: run[0].Name}
		if len(run) > 1 {
			mark.Start, mark.End = mark.Start-c.Before, at(run[len(run)-1])-c.Before+momentLength
			if next := (i + 1) * len(run); next < len(keys) {
				mark.End = min(mark.End, at(keys[next])-c.Before)
			}
		}
		if mark.End >= 0 && mark.Start < length && !slices.Contains(c.Skip, mark.Text) {
			marks = append(marks, mark)
		}
	}
	return marks
}

// keysWithin returns those that are pressed in a stretch of their recording.
func keysWithin(keys []dataset.Key, start, end time.Duration) []dataset.Key {
	first := func(at time.Duration) int {
		i, _ := slices.BinarySearchFunc(keys, at.Seconds(), func(k dataset.Key, t float64) int {
			return cmp.Compare(k.Down, t)
		})
		return i
	}
	return keys[first(start):first(end)]
}

// forgetKeys drops the names of the keys once select has used them, or the results would spell out the text.
func (l *loader) forgetKeys() error {
	for i := 0; i < len(l.data.Takes) && l.Cut != nil && l.Cut.AtLoggedKeys(); i++ {
		delete(l.data.Takes[i].Labels, MarkLabel)
	}
	return nil
}
