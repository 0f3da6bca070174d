// Package audio decodes, resamples, cuts and adds noise to recordings.
package audio

import (
	"fmt"
	"io"
	"time"

	"github.com/zeebo/xxh3"

	buffers "earmark/harness/internal/base/memory"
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
		_, _ = hash.Write(buffers.Bytes(channel))
	}
}
