package audio

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

const (
	chunkHeader = 8 // bytes of name and size
	mostChunks  = 10_000
)

func isWAV(magic []byte) bool {
	return hasAt(magic, 8, "WAVE") && slices.Contains([]string{"RIFF", "RIFX", "RF64", "BW64"}, string(magic[:4]))
}

// riff finds a WAV file's format and samples. It ignores the outer size, which editors often leave wrong.
//
// github.com/tphakala/go-wav cannot do this job. It hides the slots' width and where the
// samples begin, takes the tags that end a piped file for sound, and refuses big-endian
// files and those whose fmt chunk comes last. Making up for that would take this same walk.
type riff struct {
	*window
	order      binary.ByteOrder
	format     []byte
	data       int64 // where the samples begin
	dataSize   int64
	rf64Length int64 // the size of the samples, where 32 bits may not hold it
}

func (f *File) openWAV(start int64) error {
	r := riff{window: f.bytes, order: binary.LittleEndian}
	if hasAt(r.peek(start, 4), 0, "RIFX") {
		r.order = binary.BigEndian
	}
	r.walk(start + 12)
	switch {
	case r.err != nil:
		return r.err
	case len(r.format) < 16 || r.data == 0:
		return errors.New("the WAV file is damaged or cut short: it lacks its fmt or data chunk; copy it again")
	case r.dataSize > r.size-r.data:
		return fmt.Errorf("the WAV file is cut short: it has %d of %d bytes of sound. "+
			"Copy it again, or to keep what is there %s", r.size-r.data, r.dataSize, f.conversion())
	}
	e, foreign := r.encoding()
	if foreign != "" {
		return f.unsupported("WAV with " + foreign)
	}
	if err := f.describe("WAV", int(r.order.Uint32(r.format[4:])), int(r.order.Uint16(r.format[2:])), e); err != nil {
		return err
	}
	f.locate(r.data, r.dataSize)
	return nil
}

func (r *riff) walk(at int64) {
	for range mostChunks {
		chunk := r.peek(at, chunkHeader+40)
		if len(chunk) < chunkHeader || r.format != nil && r.data != 0 {
			return
		}
		size := int64(r.order.Uint32(chunk[4:]))
		body := chunk[chunkHeader:min(int64(len(chunk)), chunkHeader+size)]
		at += chunkHeader
		switch string(chunk[:4]) {
		case "fmt ":
			r.format = slices.Clone(body)
		case "ds64":
			if len(body) >= 16 {
				r.rf64Length = max(0, int64(r.order.Uint64(body[8:])))
			}
		case "data":
			r.data, r.dataSize = at, r.sizeOfData(at, cmp.Or(r.rf64Length, size))
			size = r.dataSize
			if r.format != nil || size > r.size {
				return
			}
		}
		// A chunk of odd size should be padded, but not every writer knows.
		at += size
		if size%2 == 1 && !r.chunkAt(at) {
			at++
		}
	}
}

// chunkAt reports whether a chunk could begin there.
func (r *riff) chunkAt(at int64) bool {
	chunk := r.peek(at, chunkHeader)
	return len(chunk) == chunkHeader && at+chunkHeader+int64(r.order.Uint32(chunk[4:])) <= r.size &&
		!slices.ContainsFunc(chunk[:4], func(b byte) bool { return b < ' ' || b > '~' })
}

// sizeOfData sees through what a program states when it writes to a pipe: 0, or about 2 or 4 GiB.
func (r *riff) sizeOfData(at, stated int64) int64 {
	const slack = 1 << 17
	near := func(limit int64) bool { return stated > limit-slack && stated < limit+slack }
	unfilled := stated == 0 && !r.onlyChunksFrom(at)
	placeholder := r.rf64Length == 0 && (near(1<<31) || near(1<<32)) && at+stated != r.size && !r.chunkAt(at+stated)
	if !unfilled && !placeholder {
		return stated
	}
	// GStreamer ends such a file with its tags.
	const longestTags = 4096
	tailStart := max(at, r.size-longestTags)
	tail := r.peek(tailStart, longestTags)
	if i := bytes.LastIndex(tail, []byte("LIST")); i >= 0 && r.onlyChunksFrom(tailStart+int64(i)) {
		return tailStart + int64(i) - at
	}
	return r.size - at
}

// onlyChunksFrom tells tags at the end of a file from sound.
func (r *riff) onlyChunksFrom(at int64) bool {
	for n := 0; n < mostChunks && r.chunkAt(at); n++ {
		size := int64(r.order.Uint32(r.peek(at+4, 4)))
		at += chunkHeader + size + size%2
	}
	return at >= r.size
}

var (
	wavKinds  = map[uint16]numberKind{1: signedPCM, 3: floatPCM, 6: aLaw, 7: muLaw}
	wavCodecs = map[uint16]string{
		0x02: "Microsoft ADPCM", 0x11: "IMA ADPCM", 0x22: "TrueSpeech", 0x31: "GSM 6.10", 0x40: "G.721 ADPCM",
		0x45: "G.726 ADPCM", 0x50: "MPEG audio", 0x55: "MP3", 0x64: "G.726 ADPCM", 0xFF: "AAC",
		0x161: "WMA", 0x28F: "G.722", 0x2000: "AC-3",
	}
)

// encoding reads the fmt chunk, or names the codec that cannot be read.
func (r *riff) encoding() (e encoding, foreign string) {
	field := func(at int) int { return int(r.order.Uint16(r.format[at:])) }
	tag, channels, stride, bits, validBits := uint16(field(0)), max(1, field(2)), field(12), field(14), 0
	if tag == 0xFFFE && len(r.format) >= 28 {
		tag, validBits = uint16(r.order.Uint32(r.format[24:])), field(18)
	}
	kind, known := wavKinds[tag]
	if !known {
		return e, cmp.Or(wavCodecs[tag], fmt.Sprintf("the codec 0x%04X", tag))
	}
	e = encoding{kind: kind, width: (bits + 7) / 8, bigEndian: r.order == binary.BigEndian}
	if kind == signedPCM && stride == 4*channels && (bits == 24 || bits == 32 && validBits == 24) && !e.bigEndian {
		spare, certain := r.spareBits()
		if certain || bits == 32 {
			return encoding{width: 4, spare: spare}, ""
		}
	}
	widths := [...][]int{signedPCM: {1, 2, 3, 4}, floatPCM: {4, 8}, aLaw: {1}, muLaw: {1}}
	if !slices.Contains(widths[kind], e.width) || stride > e.width*channels {
		return e, fmt.Sprintf("%d-bit samples in slots of %d bytes", bits, stride/channels)
	}
	if kind == signedPCM && e.width == 1 {
		e.kind = unsignedPCM
	}
	return e, ""
}

// spareBits finds at which end of their 4-byte slots 24-bit samples lie. Writers
// differ and the header does not tell, but the first sound in the file does.
func (r *riff) spareBits() (spare int, certain bool) {
	for done := int64(0); done < r.dataSize; done += 4 * blockSamples {
		used, topUsed := int32(0), false
		for _, slot := range view[int32](r.peek(r.data+done, int(min(4*blockSamples, r.dataSize-done)))) {
			used |= slot
			topUsed = topUsed || slot>>24 != 0 && slot>>23 != -1
		}
		switch {
		case used&0xFF != 0 && !topUsed:
			return 8, true
		case used != 0:
			return 0, used&0xFF == 0
		}
	}
	return 0, true
}
