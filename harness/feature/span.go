package feature

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"earmark/harness/setting"
)

// Span is the length of a frame or a hop. It is written as a time (25ms), in samples
// (2048 samples), as a share of the frame (50%) or as the word whole, which is its zero value.
type Span struct {
	Time    time.Duration
	Samples int
	Percent float64
}

// maxSpan keeps the conversion to samples from overflowing.
const maxSpan = time.Hour

func (s Span) whole() bool { return s == Span{} }

// samples rounds down, as HTK does.
func (s Span) samples(rate, frame int) int {
	return s.Samples + int(s.Time*time.Duration(rate)/time.Second) + int(s.Percent*float64(frame)/100)
}

// UnmarshalText reads a span. A bare number is refused, since it could mean samples or milliseconds.
func (s *Span) UnmarshalText(text []byte) error {
	word := string(text)
	*s = Span{}
	if word == "whole" {
		return nil
	}
	var err error
	if digits, ok := strings.CutSuffix(strings.TrimSuffix(word, "s"), "sample"); ok {
		s.Samples, err = strconv.Atoi(strings.TrimSpace(digits))
	} else if digits, ok := strings.CutSuffix(word, "%"); ok {
		s.Percent, err = strconv.ParseFloat(strings.TrimSpace(digits), 64)
	} else {
		s.Time, err = setting.ParseDuration(word)
	}
	if err != nil || math.IsNaN(s.Percent) {
		return fmt.Errorf("%q is not a length with its unit, such as 25ms or 512 samples", word)
	}
	if s.whole() || s.Time < 0 || s.Samples < 0 || s.Percent < 0 {
		return fmt.Errorf("%s is not above zero", word)
	}
	if s.Time > maxSpan || s.Samples > math.MaxInt32 || s.Percent > math.MaxInt32 {
		return fmt.Errorf("%s is far too long", word)
	}
	return nil
}

// MarshalText writes what UnmarshalText reads.
func (s Span) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s Span) String() string {
	switch {
	case s.Samples != 0:
		return fmt.Sprint(s.Samples, " samples")
	case s.Percent != 0:
		return fmt.Sprint(s.Percent, "%")
	case s.Time != 0:
		return s.Time.String()
	}
	return "whole"
}
