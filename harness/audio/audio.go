// Package audio decodes, resamples, cuts and adds noise to recordings.
package audio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/tphakala/simd/f32"
	"github.com/zeebo/xxh3"

	"earmark/harness/internal/base/memory"
)

// Recording is decoded sound. Full scale is 1, and all channels have one length.
type Recording struct {
	Rate     int // samples a second
	Channels [][]float32

	Format     string // of the file that it was read from, as in [Header]; otherwise empty
	LossyCodec string // the codec of that file, if it changed the samples
}

// Signal is one channel of sound. Its samples may be shared, so they are read-only.
type Signal struct {
	Rate    int
	Samples []float32
}

// Duration is how long the signal lasts.
func (s Signal) Duration() time.Duration {
	return time.Duration(len(s.Samples)) * time.Second / time.Duration(s.Rate)
}

// Fingerprint is equal for recordings of the same sound, whatever files they came from.
func (r Recording) Fingerprint() xxh3.Uint128 {
	h := xxh3.New()
	r.WriteContent(h)
	return h.Sum128()
}

// WriteContent feeds a hash with the rate, and each channel's length and little-endian samples.
func (r Recording) WriteContent(hash io.Writer) {
	for _, channel := range r.Channels {
		fmt.Fprintln(hash, r.Rate, len(channel))
		_, _ = hash.Write(memory.Bytes(channel))
	}
}

// Channel is one channel of a recording, counted from 1, or the mean of all.
type Channel int

const (
	Mean Channel = iota
	Left
	Right
)

var channelNames = []string{Mean: "mean", Left: "left", Right: "right"}

func (c Channel) String() string {
	if c <= Right {
		return channelNames[c]
	}
	return strconv.Itoa(int(c))
}

func (c Channel) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

func (c *Channel) UnmarshalText(text []byte) error {
	if named := slices.Index(channelNames, string(text)); named >= 0 {
		*c = Channel(named)
		return nil
	}
	number, err := strconv.Atoi(string(text))
	if err != nil || number < 1 {
		return fmt.Errorf("%q is not mean, left, right or a channel's number, counted from 1", text)
	}
	*c = Channel(number)
	return nil
}

// Pick returns one channel, sharing its samples, or the mean of all. It refuses a mean in which
// the channels cancel.
func (r Recording) Pick(c Channel) (Signal, error) {
	var powers channelPowers
	signal, err := r.pick(c, &powers)
	if err := cmp.Or(err, powers.check()); err != nil {
		return Signal{}, err
	}
	return signal, nil
}

func (r Recording) pick(c Channel, powers *channelPowers) (Signal, error) {
	if c == Mean {
		mean := r.Mono()
		powers.add(r, mean)
		return mean, nil
	}
	if int(c) > len(r.Channels) {
		return Signal{}, fmt.Errorf(
			"audio.channel is %s, but the recording has only %d; choose mean or a lower number", c, len(r.Channels))
	}
	return Signal{r.Rate, r.Channels[c-1]}, nil
}

// channelPowers compares the mean of the channels with what unrelated channels would leave in it.
type channelPowers struct{ mean, unrelated float64 }

func (p *channelPowers) add(r Recording, mean Signal) {
	if len(r.Channels) == 1 {
		return
	}
	weight := float64(len(mean.Samples))
	for _, channel := range r.Channels {
		p.unrelated += weight * float64(f32.Variance(channel)) / float64(len(r.Channels)*len(r.Channels))
	}
	p.mean += weight * float64(f32.Variance(mean.Samples))
}

func (p *channelPowers) check() error {
	const leastShare = 0.1
	if p.mean < leastShare*p.unrelated {
		return errors.New("its channels cancel in their mean, as when one is inverted; " +
			"set audio.channel to left, right or a number")
	}
	return nil
}

// Mono returns the mean of the channels. A single channel is shared, not copied.
func (r Recording) Mono() Signal {
	if len(r.Channels) == 1 {
		return Signal{r.Rate, r.Channels[0]}
	}
	mean := make([]float32, len(r.Channels[0]))
	for _, channel := range r.Channels {
		f32.AddScaled(mean, 1/float32(len(r.Channels)), channel)
	}
	return Signal{r.Rate, mean}
}
