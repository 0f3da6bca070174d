package audio

import (
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	buffers "earmark/harness/internal/base/memory"
)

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
