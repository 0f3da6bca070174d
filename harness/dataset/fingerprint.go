package dataset

import (
	"fmt"
	"io"
	"unsafe"

	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
)

// Fingerprint is equal for recordings of the same sound, whatever files they came from.
func Fingerprint(r audio.Recording) xxh3.Uint128 {
	h := xxh3.New()
	WriteContent(h, r)
	return h.Sum128()
}

// WriteContent feeds a hash with a recording's rate, and each channel's length and little-endian samples.
func WriteContent(hash io.Writer, r audio.Recording) {
	for _, channel := range r.Channels {
		fmt.Fprintln(hash, r.Rate, len(channel))
		_, _ = hash.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(channel))), 4*len(channel)))
	}
}
