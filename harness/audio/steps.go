package audio

import (
	"fmt"
	"math"
	"time"

	"earmark/harness/internal/base/memory"
	"earmark/harness/setting"
)

// Settings is the audio section of an experiment. Its steps run in the order of its fields.
type Settings struct {
	Channel  Channel       `key:"channel" default:"mean" help:"Which channel to use: the mean of all, left, right, or a number from 1."`
	Offset   string        `key:"offset" default:"remove" oneof:"remove keep" help:"What to do with a take's DC offset, which is its mean. HTK keeps it."`
	Rate     int           `key:"rate" min:"0" max:"768000" unit:"Hz" help:"Resample to this rate. 0 keeps the recorded rate, which must then be the same in every take."`
	BadTakes string        `key:"bad_takes" default:"fail" oneof:"fail keep" help:"Whether a take that lacks the sound, or most of it, is a failure to acquire. With keep, identify also scores sounds that are unlike those of every user."`
	Bumps    string        `key:"bumps" default:"skip" oneof:"skip keep" help:"Whether the onset skips a click or a knock before a sustained sound. With keep, the first loud sound is the onset."`
	Start    Mark          `key:"start" default:"0s" help:"Where the cut begins: a time into the take, or onset for where its sound begins."`
	End      Mark          `key:"end" default:"0s" help:"Where the cut ends: a time into the take, or onset to keep only the silence before the sound. 0s is the take's end."`
	Length   time.Duration `key:"length" min:"0s" max:"24h" help:"The longest part of a take that is used, counted from start. 0s keeps the whole take."`
	Noise    *Noise        `key:"noise" help:"Noise to add to the cut."`
}

// lowestRate catches a rate that was typed in kHz.
const lowestRate = 1000

// Check refuses settings that would leave nothing of any take.
func (s Settings) Check() error {
	switch {
	case s.Rate > 0 && s.Rate < lowestRate:
		return setting.Errorf("rate",
			"%d Hz is below the least allowed, %d Hz; a rate is written like 16000", s.Rate, lowestRate)
	case s.End.Onset && s.Start.Onset, s.End.Time > 0 && s.End.Time <= s.Start.Time:
		return setting.Errorf("end", "the cut would be empty: it starts at %s and ends at %s", s.Start, s.End)
	}
	return nil
}

// onsetGuard is left out before an onset that ends a cut, as a sound's attack starts below the noise.
const onsetGuard = 10 * time.Millisecond

// Trim returns the part of the signal between start and end. It shares the samples.
func (s Settings) Trim(sig Signal) Signal {
	start, end := Samples(s.Start.Time, sig.Rate), len(sig.Samples)
	if s.End.Time > 0 {
		end = min(end, Samples(s.End.Time, sig.Rate))
	}
	if s.Start.Onset {
		start, _ = s.Onset(sig)
	}
	if s.End.Onset {
		onset, found := s.Onset(sig)
		if found {
			end = max(0, onset-Samples(onsetGuard, sig.Rate))
		}
	}
	return Signal{sig.Rate, sig.Samples[min(start, end):end]}
}

// KeepsBadTakes reports whether a take that lacks the sound is used all the same.
func (s Settings) KeepsBadTakes() bool { return s.BadTakes == "keep" }

// Centre returns the signal without its offset, unless the setting offset keeps it.
func (s Settings) Centre(sig Signal) Signal {
	if s.Offset == "keep" {
		return sig
	}
	if offset := offsetOf(sig.Samples); offset != 0 {
		sig.Samples = memory.Copy(sig.Samples)
		subtract(sig.Samples, offset)
	}
	return sig
}

// Onset is [Onset] or [FirstRise], as the setting bumps says.
func (s Settings) Onset(sig Signal) (sample int, found bool) {
	if s.Bumps == "keep" {
		return FirstRise(sig)
	}
	return Onset(sig)
}

// Keep returns how many samples of a trimmed signal the length keeps.
func (s Settings) Keep(sig Signal) int {
	if s.Length == 0 {
		return len(sig.Samples)
	}
	return min(len(sig.Samples), Samples(s.Length, sig.Rate))
}

// Samples returns the whole number of samples that comes nearest to a duration.
func Samples(duration time.Duration, rate int) int {
	return int(math.Round(duration.Seconds() * float64(rate)))
}

// Mark is a place in a take: its onset, or else a time from its first sample.
type Mark struct {
	Onset bool
	Time  time.Duration
}

func (m Mark) String() string {
	if m.Onset {
		return "onset"
	}
	return m.Time.String()
}

func (m Mark) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

func (m *Mark) UnmarshalText(text []byte) error {
	if string(text) == "onset" {
		*m = Mark{Onset: true}
		return nil
	}
	at, err := setting.ParseDuration(string(text))
	if err != nil || at < 0 {
		return fmt.Errorf("%q is neither onset nor a time into the take, such as 500ms or 1.5s", text)
	}
	*m = Mark{Time: at}
	return nil
}
