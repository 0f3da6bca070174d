package audio

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
)

type numberKind int

const (
	signedPCM numberKind = iota
	unsignedPCM
	floatPCM
	aLaw
	muLaw
)

// encoding is how one sample is stored.
type encoding struct {
	kind      numberKind
	width     int // bytes
	spare     int // bits above an integer that carry nothing
	bigEndian bool
}

func (e encoding) String() string {
	suffix := [...]string{floatPCM: " float", aLaw: " A-law", muLaw: " µ-law"}
	return strconv.Itoa(8*e.width-e.spare) + "-bit" + suffix[e.kind]
}

// decode writes a block of interleaved samples to the channels, from an index on.
func (e encoding) decode(channels [][]float32, at int, stored []byte, s *scratch) error {
	n := len(stored) / e.width
	samples := s.floats[:n]
	if len(channels) == 1 {
		samples = channels[0][at : at+n]
	}
	if e.bigEndian {
		stored = swapBytes(stored, e.width)
	}
	e.convert(samples, stored, s.integers[:n])
	// A NaN or an infinity spreads to the sum, as does a value whose power would overflow later.
	const mostEnergy = 1e28
	if e.kind == floatPCM && !(f32.DotProduct(samples, samples) < mostEnergy) {
		return errors.New("it holds samples that are NaN, infinite or far beyond full scale; export it again")
	}
	if len(channels) > 1 {
		parts := make([][]float32, len(channels))
		for c, channel := range channels {
			parts[c] = channel[at : at+n/len(channels)]
		}
		f32.DeinterleaveN(parts, samples)
	}
	return nil
}

func (e encoding) convert(samples []float32, stored []byte, integers []int32) {
	switch {
	case e.kind == floatPCM && e.width == 4:
		copy(samples, memory.View[float32](stored))
	case e.kind == floatPCM:
		for i, value := range memory.View[float64](stored) {
			samples[i] = float32(value)
		}
	case e.width == 1:
		for i, code := range stored {
			samples[i] = byteValues[e.kind][code]
		}
		if e.spare > 0 {
			f32.Scale(samples, samples, e.scale()*128)
		}
	case e.width == 2:
		f32.Int16ToFloat32Scale(samples, memory.View[int16](stored), e.scale())
	case e.width == 3:
		for i := range integers {
			sample := stored[3*i:][:3]
			integers[i] = int32(sample[0])<<8 | int32(sample[1])<<16 | int32(sample[2])<<24
		}
		f32.Int32ToFloat32Scale(samples, integers, e.scale()/256)
	default:
		for i, value := range memory.View[int32](stored) {
			integers[i] = value << (e.spare & 31)
		}
		f32.Int32ToFloat32Scale(samples, integers, 1.0/(1<<31))
	}
}

// scale is the value of an integer's lowest bit.
func (e encoding) scale() float32 { return float32(math.Ldexp(1, 1-8*e.width+e.spare)) }

func swapBytes(stored []byte, width int) []byte {
	swapped := slices.Clone(stored)
	for sample := range slices.Chunk(swapped, width) {
		slices.Reverse(sample)
	}
	return swapped
}

// byteValues holds what each one-byte sample means. The two laws are those of ITU-T G.711.
var byteValues = func() (values [muLaw + 1][256]float32) {
	for code := range 256 {
		values[signedPCM][code] = float32(int8(code)) / 128
		values[unsignedPCM][code] = float32(code-128) / 128

		sign := float32(code>>7*2-1) / 32768
		a, mu := code^0x55, ^code
		size := a&15<<4 + 8
		if segment := a >> 4 & 7; segment > 0 {
			size = (size + 256) << (segment - 1)
		}
		values[aLaw][code] = sign * float32(size)
		values[muLaw][code] = sign * float32((mu&15<<3+132)<<(mu>>4&7)-132)
	}
	return values
}()

// RawFormat describes PCM files that have no header.
type RawFormat struct {
	Rate     int    `key:"rate" required:"true" min:"100" max:"3072000" unit:"Hz" help:"The sample rate."`
	Channels int    `key:"channels" default:"1" min:"1" max:"256" help:"The number of channels. Their samples alternate."`
	Encoding string `key:"encoding" default:"s16le" oneof:"s8 u8 s16le s16be s24le s24be s32le s32be f32le f32be f64le f64be alaw mulaw" help:"The format of one sample, as ffmpeg names it: signed, unsigned or float, then bits, then little- or big-endian."`
}

var rawEncodings = map[string]encoding{
	"s8": {width: 1}, "u8": {kind: unsignedPCM, width: 1},
	"s16le": {width: 2}, "s16be": {width: 2, bigEndian: true},
	"s24le": {width: 3}, "s24be": {width: 3, bigEndian: true},
	"s32le": {width: 4}, "s32be": {width: 4, bigEndian: true},
	"f32le": {kind: floatPCM, width: 4}, "f32be": {kind: floatPCM, width: 4, bigEndian: true},
	"f64le": {kind: floatPCM, width: 8}, "f64be": {kind: floatPCM, width: 8, bigEndian: true},
	"alaw": {kind: aLaw, width: 1}, "mulaw": {kind: muLaw, width: 1},
}

func (f *File) openRaw(raw RawFormat) error {
	e, known := rawEncodings[raw.Encoding]
	if !known {
		return fmt.Errorf("unknown raw encoding %q", raw.Encoding)
	}
	if err := f.describe("raw", raw.Rate, raw.Channels, e); err != nil {
		return err
	}
	if stride := raw.Channels * e.width; f.bytes.size%int64(stride) != 0 {
		return fmt.Errorf("its %d bytes are no multiple of %d, so it is cut short or dataset.raw does not describe it",
			f.bytes.size, stride)
	}
	f.locate(extent{0, f.bytes.size})
	return nil
}
