package audio

import (
	"errors"
	"fmt"
	"io"
	"os"
	"unsafe"

	"github.com/go-audio/wav"
	"github.com/tphakala/simd/f32"
)

// WriteWAV saves a recording as 16-bit PCM, rounded and clipped to the nearest multiple
// of 1/32768. The comment, if any, becomes a tag.
func WriteWAV(path string, r Recording, comment string) error {
	if len(r.Channels) == 0 || r.Rate < MinFileRate || r.Rate > MaxFileRate || len(r.Channels)*len(r.Channels[0]) > MaxSamples {
		return fmt.Errorf("%s: the recording's rate, channels or length do not fit a WAV file", path)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := errors.Join(encodeWAV(file, r, comment), file.Close()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func encodeWAV(file io.WriteSeeker, r Recording, comment string) error {
	interleaved := r.Channels[0]
	if len(r.Channels) > 1 {
		interleaved = make([]float32, len(r.Channels)*len(interleaved))
		f32.InterleaveN(interleaved, r.Channels)
	}
	samples := make([]int16, len(interleaved))
	f32.Float32ToInt16Scale(samples, interleaved, 32768)

	// The encoder is slow in three ways, which are avoided here: it syncs an *os.File,
	// sets aside a minute of memory for each channel, and encodes samples one by one.
	const bits, integerPCM = 16, 1
	encoder := wav.NewEncoder(struct{ io.WriteSeeker }{file}, r.Rate, bits, 0, integerPCM)
	encoder.NumChans = len(r.Channels)
	if comment != "" {
		if len(comment)%2 == 0 {
			comment += "\x00" // the encoder does not pad its tags
		}
		encoder.Metadata = &wav.Metadata{Comments: comment}
	}
	if err := encoder.WriteFrame(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(samples))), 2*len(samples))); err != nil {
		return err
	}
	encoder.NumChans = len(samples) // to size the data chunk, which was written as one frame
	return encoder.Close()
}
