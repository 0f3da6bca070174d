package feature

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/tphakala/simd/f32"
)

// htkTicks is how many of HTK's units of time make a second.
const htkTicks = 10_000_000

// htkHeader opens a parameter file, which is big-endian throughout.
type htkHeader struct {
	Frames, Period int32
	FrameSize      int16
	Kind           uint16
}

// A kind is one base, plus qualifiers.
const (
	htkWaveform = 0
	htkIntegers = 5 // reflection coefficients in 16 bits
	htkLPCC     = 3
	htkMFCC     = 6
	htkFBank    = 7
	htkUser     = 9
	htkDiscrete = 10
	htkPLP      = 11
	htkBase     = 63

	htkEnergy        = 1 << 6
	htkDeltas        = 1 << 8
	htkAccelerations = 1 << 9
	htkCompressed    = 1 << 10
	htkChecksum      = 1 << 12
	htkC0            = 1 << 13
	htkThirds        = 1 << 15
)

// A compressed file spends four frames on a float32 scale and offset for each value.
const htkScaleFrames = 4

func parseHTK(data []byte) (Matrix, error) {
	var h htkHeader
	read, err := binary.Decode(data, binary.BigEndian, &h)
	valueSize, leastFrames := 4, 0
	if h.Kind&htkCompressed != 0 {
		valueSize, leastFrames = 2, htkScaleFrames
	}
	frames, frameSize, base := int(h.Frames), int(h.FrameSize), h.Kind&htkBase
	if err != nil || base > htkPLP || frames < leastFrames || frameSize < 1 || frameSize%valueSize != 0 ||
		base == htkWaveform || base == htkIntegers || base == htkDiscrete {
		return Matrix{}, errors.New("neither a .npy file nor an HTK file of real-valued features; " +
			"write it with numpy.save or HCopy")
	}
	body, size, width := data[read:], frames*frameSize, frameSize/valueSize
	checked := h.Kind&htkChecksum != 0 && len(body) == size+2
	if len(body) != size && !checked {
		return Matrix{}, fmt.Errorf("not a .npy file, and as an HTK file it promises %d frames of %d bytes, "+
			"but %d bytes follow; write it again", frames, frameSize, len(body))
	}
	if checked && binary.BigEndian.Uint16(body[size:]) != checksum(body[:size]) {
		return Matrix{}, errors.New("the HTK checksum does not match, so the file is damaged; write it again")
	}
	if h.Kind&htkCompressed != 0 {
		return expandHTK(body[:size], frames-htkScaleFrames, width), nil
	}
	return fromRows(frames, width, numbers[float32](body[:size], binary.BigEndian)), nil
}

func expandHTK(body []byte, frames, width int) Matrix {
	factors := numbers[float32](body[:8*width], binary.BigEndian)
	m := fromRows(frames, width, numbers[int16](body[8*width:], binary.BigEndian))
	for j := range width {
		f32.AddScalar(m.Column(j), m.Column(j), factors[width+j])
		f32.Scale(m.Column(j), m.Column(j), 1/factors[j])
	}
	return m
}

// checksum is the remainder of the bytes, read as one long number.
func checksum(data []byte) uint16 {
	const modulus = 36897
	var rest uint64
	for ; len(data) >= 4; data = data[4:] {
		rest = (rest<<32 | uint64(binary.BigEndian.Uint32(data))) % modulus
	}
	if len(data) >= 2 { // a compressed file may hold an odd number of values
		rest = (rest<<16 | uint64(binary.BigEndian.Uint16(data))) % modulus
	}
	return uint16(rest)
}

// WriteHTK writes features as HCopy would: uncompressed, with a checksum. The kind is
// USER where HTK has none for the preset's columns, and the frame period is a nominal
// 10 ms where the preset has no hop.
func WriteHTK(w io.Writer, m Matrix, preset Method, rate int) error {
	if 4*m.Width > math.MaxInt16 {
		return fmt.Errorf("an HTK file holds at most %d values a frame, not %d; write CSV instead", math.MaxInt16/4,
			m.Width)
	}
	h := htkHeader{int32(m.Frames), htkTicks / 100, int16(4 * m.Width), htkUser | htkChecksum}
	if own, ours := preset.(htkPreset); ours {
		if s, err := own.stages(rate); err == nil && !s.averaged && s.width == m.Width {
			h.Period, h.Kind = own.htkPeriod(rate), own.htkKind()|htkChecksum
		}
	}
	body := make([]byte, 0, 4*len(m.Data)+2)
	for frame := range m.Frames {
		for i := range m.Width {
			body = binary.BigEndian.AppendUint32(body, math.Float32bits(m.At(frame, i)))
		}
	}
	if err := binary.Write(w, binary.BigEndian, h); err != nil {
		return err
	}
	_, err := w.Write(binary.BigEndian.AppendUint16(body, checksum(body)))
	return err
}

// htkPreset knows the header of its HTK files.
type htkPreset interface {
	staged
	htkPeriod(rate int) int32
	htkKind() uint16
}

// htkPeriod is, as with HCopy, the time that was asked for, not the one that whole samples make.
func (f Framing) htkPeriod(rate int) int32 {
	if f.Hop.Time != 0 {
		return int32(f.Hop.Time / (time.Second / htkTicks))
	}
	return int32(f.Hop.samples(rate, f.Frame.samples(rate, 0)) * htkTicks / rate)
}

func (f *FrontEnd) htkKind() uint16 {
	first, _ := f.columns()
	if first != 0 || f.Scale != "mel" || f.Slopes == "gammatone" || f.Log == "cube-root" ||
		f.DeltaAxis == "coefficients" || f.Cepstra == 0 && f.Energy == "c0" {
		return htkUser
	}
	if f.Cepstra == 0 {
		return f.qualified(htkFBank)
	}
	return f.qualified(htkMFCC)
}

func (f *FrontEnd) qualified(kind uint16) uint16 {
	if f.usesEnergy() {
		kind |= htkEnergy
	} else if f.Energy == "c0" {
		kind |= htkC0
	}
	for _, qualifier := range []uint16{htkDeltas, htkAccelerations, htkThirds}[:f.Deltas] {
		kind |= qualifier
	}
	return kind
}
