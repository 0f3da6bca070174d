package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/signal/press"
	"earmark/harness/setting"
)

// The places at which a recording can be cut.
const (
	AtWindows = "windows"
	AtPresses = "presses"
	AtMarks   = "marks"
	AtKeys    = "keys"
)

// The labels that cuts gain.
const (
	RecordingLabel = "recording"
	MarkLabel      = "mark"
)

const (
	// momentLength is that of a cut at a press or another moment, unless one is set.
	momentLength = 200 * time.Millisecond
	// shortestCut catches a length or a hop that was typed in the wrong unit.
	shortestCut = time.Millisecond
)

// Cutting says how each recording becomes several takes.
type Cutting struct {
	At     string        `key:"at" oneof:"windows presses marks keys" help:"What becomes a take: each window of the recording, each key press that is heard, each mark of a label file, or each run of logged keys."`
	Count  int           `key:"count" min:"0" max:"10000000" unit:"keys" since:"3" help:"How many logged keys make a take. With 0 or 1, each key's sound is cut like a press."`
	Length time.Duration `key:"length" min:"0s" max:"12h" help:"How long a cut is. Windows need it. With 0s, a press or a marked moment gives 200ms, and a marked stretch keeps its own length."`
	Hop    time.Duration `key:"hop" min:"0s" max:"12h" help:"The time from the start of one window to that of the next. With 0s, windows do not overlap."`
	Before time.Duration `key:"before" default:"20ms" min:"0s" max:"1h" help:"How long before a press or a marked moment its cut begins."`
	Marks  string        `key:"marks" help:"Each recording's label file, such as {path}.txt: lines of TIME TEXT, an Audacity label track or a Praat TextGrid. {path} stands for the recording's path without its extension, and other labels work too. It is relative to the dataset's folder. Left out, the logged keys are the marks."`
	Tier   string        `key:"tier" help:"The tier to read, where a TextGrid has several."`
	Skip   []string      `key:"skip" help:"The texts of marks that are no takes, such as [sil, sp] for pauses."`
}

// Check refuses keys that are missing, or that would have no effect.
func (c Cutting) Check() error {
	switch {
	case c.At == "":
		return errors.New("say where to cut, with at: windows, presses, marks or keys")
	case c.At == AtWindows && c.Length == 0:
		return errors.New("windows need a length, as in {at: windows, length: 3s}")
	case c.At != AtKeys && c.Count != 0:
		return setting.Errorf("count", "applies only with at: keys")
	case c.Length > 0 && c.Length < shortestCut:
		return setting.Errorf("length", "%v is below the least allowed, %v", c.Length, shortestCut)
	case c.Hop > 0 && c.Hop < shortestCut:
		return setting.Errorf("hop", "%v is below the least allowed, %v", c.Hop, shortestCut)
	case c.At != AtWindows && c.Hop != 0:
		return setting.Errorf("hop", "applies only to windows")
	case c.At != AtMarks && (c.Marks != "" || c.Tier != "" || c.Skip != nil):
		return errors.New("marks, tier and skip apply only with at: marks")
	case c.At == AtPresses && c.Before >= cmp.Or(c.Length, momentLength):
		return setting.Errorf("before", "the cut would end before its press; lower before, or raise length")
	}
	return nil
}

// cutAll puts each recording's cuts in its place.
func (l *loader) cutAll(ctx context.Context) error {
	if l.Cut == nil {
		return nil
	}
	_, isMarked := l.data.Takes[0].Labels[MarkLabel]
	switch {
	case l.data.Takes[0].Audio == nil && (l.Cut.At != AtKeys || l.Cut.Count < 2):
		return fmt.Errorf("dataset.cut: %s has no recordings to cut; "+
			"a key log is cut as in {at: keys, count: 200}", l.data.Name)
	case l.Table != "":
		return errors.New("dataset.cut: a row of dataset.table describes a whole recording, not a cut; leave one out")
	case l.Render != nil:
		return errors.New("dataset.cut: rendered takes cannot be cut; choose their length with audio.length")
	case isMarked && (l.Cut.At == AtMarks || l.Cut.At == AtKeys):
		return errors.New("dataset.cut: the recordings already have a label named mark; give it another name")
	}
	ReadTogether(l.data.Takes)
	if err := l.alignKeys(ctx); err != nil {
		return err
	}
	cuts, unsettled := make([][]dataset.Take, len(l.data.Takes)), make([]bool, len(l.data.Takes))
	err := parallel.For(ctx, len(cuts), func(i int) (err error) {
		cuts[i], unsettled[i], err = l.Cut.cut(l.data.Takes[i], &l.disk, l.dir)
		return err
	})
	if err != nil {
		return err
	}
	var doubted []string
	for i, recording := range l.data.Takes {
		if unsettled[i] {
			doubted = append(doubted, recording.Place())
		}
	}
	if doubted != nil {
		l.warn("dataset.cut: the sound does not settle the presses in %s, so some cuts may be of other sounds: %s",
			wording.Count(len(doubted), "recording"), wording.Some(doubted))
	}
	l.data.Takes, l.data.Columns = slices.Concat(cuts...), nil
	if len(l.data.Takes) > MaxTakes {
		return errTooManyCuts
	}
	if !slices.ContainsFunc(l.data.Takes, func(t dataset.Take) bool { return t.Failure == "" }) {
		return fmt.Errorf("dataset.cut: no recording gives a cut, such as %s (%s)",
			l.data.Takes[0].Place(), l.data.Takes[0].Failure)
	}
	slices.SortFunc(l.data.Takes, compareTakes)
	return nil
}

var errTooManyCuts = fmt.Errorf("dataset.cut: there would be more than the limit of %d takes; raise hop", MaxTakes)

// cut returns a recording's cuts. If it has none, one take stands for it, as a failure to acquire.
// They are unsettled if they are at presses of which many are in doubt.
func (c Cutting) cut(
	whole dataset.Take, disk *Locator, dir string,
) (cuts []dataset.Take, unsettled bool, err error) {
	if whole.Audio == nil {
		return c.cutLog(whole), false, nil
	}
	sound, err := openSound(whole.Path, whole.Audio)
	if err != nil {
		return nil, false, err
	}
	defer sound.close()
	var marks []Mark
	var failure string
	switch {
	case c.AtLoggedKeys():
		failure, marks = c.tooFewKeys(), c.keyMarks(whole.Keys, sound.duration())
	case c.At == AtWindows:
		failure = "shorter than a window"
		marks, err = c.windows(sound.duration())
	case c.At == AtPresses:
		failure = press.ErrNoPresses.Error()
		marks, unsettled, err = sound.presses()
	case c.At == AtMarks:
		failure = "no marks"
		marks, err = c.marksOf(whole, sound, disk, dir)
	}
	if err != nil {
		return nil, false, err
	}
	if len(marks) == 0 {
		failed := c.take(whole, sound, 1, Mark{})
		failed.Start, failed.End, failed.Failure = whole.Start, whole.End, failure
		failed.Audio = &derived{from: failed.Audio, how: []string{failure}} // its digest is not that of a usable take
		return []dataset.Take{failed}, false, nil
	}
	cuts = make([]dataset.Take, len(marks))
	for i, mark := range marks {
		cuts[i] = c.take(whole, sound, i+1, mark)
	}
	if sound.file != nil {
		shareSpans(cuts, sound.file.Header)
	}
	return cuts, unsettled, nil
}

// windows leaves out a last one that the recording does not fill.
func (c Cutting) windows(duration time.Duration) ([]Mark, error) {
	hop := cmp.Or(c.Hop, c.Length)
	if duration/hop > MaxTakes {
		return nil, errTooManyCuts
	}
	var windows []Mark
	for start := time.Duration(0); start+c.Length <= duration; start += hop {
		windows = append(windows, Mark{Start: start, End: start + c.Length})
	}
	return windows, nil
}

// marksOf reads a label file, whose times count from the start of the sound file. Of a
// recording that is a stretch of its file, it returns the marks that begin in that stretch.
func (c Cutting) marksOf(whole dataset.Take, sound *sound, disk *Locator, dir string) ([]Mark, error) {
	name, err := whole.FillIn(c.Marks)
	if err != nil {
		return nil, fmt.Errorf("dataset.cut.marks: %w", err)
	}
	path, found := disk.Find(dir, name)
	if !found {
		return nil, fmt.Errorf("%s has no label file %s; "+
			"add it, correct dataset.cut.marks, or list the recording under dataset.exclude", whole.Path, path)
	}
	marks, err := readMarks(path, c.Tier, sound.fileEnd())
	if err != nil {
		return nil, err
	}
	var own []Mark
	for _, mark := range marks {
		if mark.Start >= sound.fileEnd() || mark.End > sound.fileEnd()+endSlack {
			return nil, fmt.Errorf("%s:%d: the mark at %v lies past the end of %s, which lasts %v; "+
				"times are in seconds from the start of the file",
				path, mark.Line, mark.End, whole.Path, sound.fileEnd().Round(time.Millisecond))
		}
		mark.Start, mark.End = mark.Start-whole.Start, mark.End-whole.Start
		if mark.Start >= 0 && mark.Start < sound.duration() && !slices.Contains(c.Skip, mark.Text) {
			own = append(own, mark)
		}
	}
	return own, nil
}

// take makes the cut of that number. It is shorter where the recording begins or ends within it.
func (c Cutting) take(whole dataset.Take, sound *sound, number int, mark Mark) dataset.Take {
	start, length := mark.Start, cmp.Or(c.Length, mark.End-mark.Start)
	isMoment := mark.Start == mark.End
	if isMoment {
		start, length = start-c.Before, cmp.Or(c.Length, momentLength)
	}
	end := min(max(start+length, shortestCut), sound.duration())

	take := whole
	take.Take += "-" + strconv.Itoa(number)
	take.Start, take.End, take.Values = whole.Start+max(0, start), whole.Start+end, nil
	take.Keys = keysWithin(whole.Keys, start, end)
	take.Audio = excerpt(whole.Audio, take.Start, take.End)
	if stored, inFile := take.Audio.(stretch); inFile && isMoment && (c.At == AtMarks || c.At == AtKeys) {
		take.Audio = markedMoment{stored}
	}
	take.Labels = maps.Clone(whole.Labels)
	take.SetLabel(RecordingLabel, cmp.Or(whole.Labels[RecordingLabel], whole.Place()))
	if c.At == AtMarks || c.At == AtKeys && isMoment {
		take.SetLabel(MarkLabel, mark.Text)
	}
	return take
}
