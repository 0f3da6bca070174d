package source

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
)

// markedMoment is the sound of a cut at a mark that has no length.
type markedMoment struct{ stretch }

// WithoutMarks returns the way to get cuts like these from a recording that has no label file:
// marked moments are taken to be presses, and marked stretches give windows of their median length.
func (c Cutting) WithoutMarks(cuts []dataset.Take) Cutting {
	if c.At != AtMarks {
		return c
	}
	cuts = slice.Filter(cuts, func(t dataset.Take) bool { return t.Failure == "" })
	lengths := slice.Map(cuts, func(t dataset.Take) time.Duration { return t.End - t.Start })
	slices.Sort(lengths)
	if _, isMoment := cuts[0].Audio.(markedMoment); isMoment {
		return Cutting{At: AtPresses, Length: c.Length, Before: c.Before}
	}
	return Cutting{At: AtWindows, Length: max(shortestCut, lengths[len(lengths)/2])}
}

// Alone cuts a recording that belongs to no dataset. Its label file, if it has one, lies beside
// it; otherwise it is cut in the other way. A recording that is shorter than a window stays whole.
func (c Cutting) Alone(recording dataset.Take, withoutMarks Cutting) ([]dataset.Take, error) {
	if c.At == AtMarks && !c.hasMarksBeside(recording) {
		c = withoutMarks
	}
	cuts, _, err := c.cut(recording, new(Locator), "")
	if err == nil && c.At == AtWindows && cuts[0].Failure != "" {
		return []dataset.Take{recording}, nil
	}
	return cuts, err
}

func (c Cutting) hasMarksBeside(recording dataset.Take) bool {
	name, err := recording.FillIn(c.Marks)
	if err != nil || !strings.HasPrefix(c.Marks, "{path}") {
		return false
	}
	_, err = os.Stat(name)
	return !errors.Is(err, fs.ErrNotExist)
}
