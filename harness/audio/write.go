package audio

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/go-audio/wav"
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/store/staging"
)

// The format tags of a WAV file.
const (
	integerTag = 1
	floatTag   = 3
)

// WriteWAV saves a recording as 16-bit PCM, rounded and clipped to the nearest multiple
// of 1/32768. The comment, if any, becomes a tag.
func WriteWAV(path string, r Recording, comment string) error {
	floats := r.interleaved()
	samples := make([]int16, len(floats))
	f32.Float32ToInt16Scale(samples, floats, 32768)
	return saveWAV(path, r, integerTag, samples, comment)
}

// WriteFloatWAV is [WriteWAV] with 32-bit floats, which keep every sample as it is.
func WriteFloatWAV(path string, r Recording, comment string) error {
	return saveWAV(path, r, floatTag, r.interleaved(), comment)
}

func (r Recording) interleaved() []float32 {
	if len(r.Channels) == 1 {
		return r.Channels[0]
	}
	samples := slices.Concat(r.Channels...) // only for its length
	f32.InterleaveN(samples, r.Channels)
	return samples
}

func saveWAV[T int16 | float32](path string, r Recording, tag int, samples []T, comment string) error {
	if len(r.Channels) == 0 || r.Rate < MinFileRate || r.Rate > MaxFileRate || len(samples) >= MaxSamples {
		return fmt.Errorf("%s: the recording's rate, channels or length do not fit a WAV file", path)
	}
	return staging.ReplaceWith(path, func(file io.Writer) error {
		return encodeWAV(file.(io.WriteSeeker), r, tag, samples, comment)
	})
}

func encodeWAV[T int16 | float32](file io.WriteSeeker, r Recording, tag int, samples []T, comment string) error {
	// The encoder is slow in three ways, which are avoided here: it syncs an *os.File,
	// sets aside a minute of memory for each channel, and encodes samples one by one.
	encoder := wav.NewEncoder(struct{ io.WriteSeeker }{file}, r.Rate, 8*binary.Size(T(0)), 0, tag)
	encoder.NumChans = len(r.Channels)
	if comment != "" {
		if len(comment)%2 == 0 {
			comment += "\x00" // the encoder does not pad its tags
		}
		encoder.Metadata = &wav.Metadata{Comments: comment}
	}
	err := encoder.WriteFrame(memory.Bytes(samples))
	if err == nil {
		encoder.NumChans = len(samples) // to size the data chunk, which was written as one frame
		err = encoder.Close()
	}
	return err
}
