package audio

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/tphakala/go-flac/pcm"
)

// flacSamplesPerByte is more than FLAC can pack, even of silence.
const flacSamplesPerByte = 1 << 13

// flacReader decodes any stretch of a FLAC stream.
type flacReader struct {
	*File
	stream   extent
	decoder  *pcm.Decoder
	position int64 // the sample that the decoder gives next
	sought   bool  // it has not read all samples before that one
}

func (f *File) openFLAC(start int64) error {
	const id3v1Size = 128 // of the tag that music players put at the end
	r := &flacReader{File: f, stream: extent{start, f.bytes.size - start}}
	if r.stream.size > id3v1Size && hasAt(f.bytes.peek(f.bytes.size-id3v1Size, 3), 0, "TAG") {
		r.stream.size -= id3v1Size
	}
	if err := r.rewind(); err != nil {
		return damagedFLAC(err)
	}
	info := r.decoder.Info()
	width := (info.BitDepth + 7) / 8
	e := encoding{width: width, spare: 8*width - info.BitDepth}
	if err := f.describe("FLAC", info.SampleRate, info.Channels, e); err != nil {
		return err
	}
	length, most := int64(info.TotalSamples), f.bytes.size*flacSamplesPerByte
	if length == 0 { // an encoder that writes to a pipe cannot state it
		end, err := r.decoder.SeekToSample(most)
		if err != nil {
			return damagedFLAC(err)
		}
		length, r.position = end, -1
	}
	if length >= most {
		return damagedFLAC(io.ErrUnexpectedEOF)
	}
	f.Codec, f.Length, f.stored = "flac", int(length), r.read
	return nil
}

func (r *flacReader) content() *io.SectionReader {
	return io.NewSectionReader(r.bytes.file, r.stream.offset, r.stream.size)
}

// rewind makes a new decoder, as one that has ever sought checks no MD5 sum.
func (r *flacReader) rewind() (err error) {
	r.position, r.sought = 0, false
	r.decoder, err = pcm.NewDecoder(r.content())
	return err
}

func (r *flacReader) seek(sample int64) (err error) {
	if sample == r.position {
		return nil
	}
	if sample == 0 {
		return r.rewind()
	}
	r.sought = true
	r.position, err = r.decoder.SeekToSample(sample)
	if err == nil && r.position != sample {
		return errors.New("a frame is missing")
	}
	return err
}

func (r *flacReader) read(from, count int) ([]byte, error) {
	stored := r.bytes.scratch.bytes[:count*r.Channels*r.encoding.width]
	err := r.seek(int64(from))
	if err == nil {
		_, err = io.ReadFull(r.decoder, stored)
		r.position += int64(count)
	}
	if err == nil && from+count == r.Length && !r.sought {
		err = r.checkEnd()
	}
	if err != nil {
		r.position = -1
		return nil, damagedFLAC(err)
	}
	return stored, nil
}

// checkEnd reads past the last sample, which is when the decoder compares the MD5 sum and notices half a frame.
func (r *flacReader) checkEnd() error {
	if _, err := r.decoder.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errors.New("it holds more samples than its header says"))
	}
	if r.decoder.Info().MD5 != [16]byte{} {
		return nil
	}
	content, err := io.ReadAll(r.content())
	if err == nil && !framesInOrder(content, r.Length) {
		return errors.New("its frames are out of order")
	}
	return err
}

// framesInOrder looks for each frame's number after that of the one before. It is for
// streams without an MD5 sum, as the decoder reads frames in any order.
func framesInOrder(stream []byte, length int) bool {
	const blockSizesAt, numberAt = 8, 2 // in the stream, and after a frame's sync code
	sizes := stream[blockSizesAt:]
	least, most := int(binary.BigEndian.Uint16(sizes)), int(binary.BigEndian.Uint16(sizes[2:]))
	if least != most || most == 0 {
		return true // frames of varying size are numbered otherwise
	}
	for frame := 0; frame*most < length; {
		var found bool
		_, stream, found = bytes.Cut(stream, []byte{0xFF, 0xF8})
		if !found {
			return false
		}
		if frameNumber(stream[min(numberAt, len(stream)):]) == frame {
			frame++
		}
	}
	return true
}

// frameNumber reads a number that is coded as UTF-8 codes a character, or returns -1.
func frameNumber(code []byte) int {
	if len(code) == 0 {
		return -1
	}
	size := bits.LeadingZeros8(^code[0])
	if size > len(code) {
		return -1
	}
	number := int(code[0] & (0x7F >> size))
	for i := 1; i < size; i++ {
		number = number<<6 | int(code[i]&0x3F)
	}
	return number
}

func damagedFLAC(cause error) error {
	return fmt.Errorf("the FLAC file is damaged or cut short (%w); copy it again", cause)
}
