package audio

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/tphakala/go-flac/pcm"
)

// flacSamplesPerByte is more than FLAC can pack, even of silence.
const flacSamplesPerByte = 1 << 13

func (f *File) openFLAC(start int64) error {
	decoder, err := pcm.NewDecoder(io.NewSectionReader(f.bytes.file, start, f.bytes.size-start))
	if err != nil {
		return damagedFLAC(err)
	}
	info := decoder.Info()
	width := (info.BitDepth + 7) / 8
	e := encoding{width: width, spare: 8*width - info.BitDepth}
	if err := f.describe("FLAC", info.SampleRate, info.Channels, e); err != nil {
		return err
	}
	position, most := int64(0), f.bytes.size*flacSamplesPerByte
	f.Length = int(info.TotalSamples)
	if f.Length == 0 {
		// An encoder that writes to a pipe cannot state the length.
		if position, err = decoder.SeekToSample(most); err != nil {
			return damagedFLAC(err)
		}
		f.Length = int(position)
	}
	if int64(f.Length) >= most {
		return damagedFLAC(io.ErrUnexpectedEOF)
	}
	f.stored = func(from, count int) ([]byte, error) {
		if position != int64(from) {
			if position, err = decoder.SeekToSample(int64(from)); err != nil || position != int64(from) {
				return nil, damagedFLAC(cmp.Or(err, errors.New("a frame is missing")))
			}
		}
		stored := f.bytes.scratch.bytes[:count*f.Channels*width]
		if _, err := io.ReadFull(decoder, stored); err != nil {
			return nil, damagedFLAC(err)
		}
		position += int64(count)
		return stored, nil
	}
	return nil
}

func damagedFLAC(cause error) error {
	return fmt.Errorf("the FLAC file is damaged or cut short (%w); copy it again", cause)
}
