package quality

import (
	"cmp"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
)

// Take is a take as the checks see it.
type Take struct {
	User, Session string
	Place         string // for messages
	Recorded      Recorder
	Labels        map[string]string
	*Facts
	Kept       float32 // seconds of it that are used; 0 stands for all of them
	Available  float32 // seconds that would be used without a limit on the length; 0 stands for Kept
	ProbeFound bool    // a front end has found the probe in it, so it holds the sound however faintly
}

func (t Take) kept() float32 { return cmp.Or(t.Kept, t.Seconds) }

// Heard leaves out the takes that are silent, or have no audio.
func Heard(takes []Take) []Take {
	return slice.Filter(takes, func(t Take) bool { return t.Facts != nil && !t.Silent() })
}

// Recorder is how a take was recorded and stored.
type Recorder struct {
	Rate, Channels     int
	Format, LossyCodec string
}

// RecorderOf describes a recording as it was read.
func RecorderOf(r audio.Recording) Recorder {
	return Recorder{r.Rate, len(r.Channels), r.Format, r.LossyCodec}
}

// The kinds of failure that the checks find. Features have kinds of their own.
const (
	Silence     feature.Failure = "silence"
	TooShort    feature.Failure = "too short"
	UnlikeUsers feature.Failure = "unlike any user's sound" // only a model's guard says so
)

// Failure is why a take is a failure to acquire. That of a good take is zero.
type Failure struct {
	Kind   feature.Failure // what code compares and counts
	Detail string          // for people alone; it may be empty
}

func (f Failure) String() string {
	if f.Detail == "" {
		return string(f.Kind)
	}
	return string(f.Kind) + ": " + f.Detail
}
