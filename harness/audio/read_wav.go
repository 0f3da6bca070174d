package audio

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/wording"
)

const (
	chunkHeader = 8 // bytes of name and size
	riffHeader  = 12
	plainHeader = 44 // bytes before the samples of the simplest file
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
	first, parts, err := f.findSamples(start)
	if err != nil {
		return err
	}
	e, isPCM, err := first.encoding()
	if err != nil {
		return fmt.Errorf("%w; %s", err, f.conversion(""))
	}
	if !isPCM {
		return f.openForeign("WAV")
	}
	rate, channels := first.order.Uint32(first.format[4:]), first.order.Uint16(first.format[2:])
	if err := f.describe("WAV", int(rate), int(channels), e); err != nil {
		return err
	}
	f.locate(parts...)
	return nil
}

// findSamples accounts for all of the file. A recorder that saves its sound piece by piece may leave several
// WAV files joined end to end, or a header that counts only the first piece.
func (f *File) findSamples(start int64) (first *riff, parts []extent, err error) {
	for {
		r, err := f.readRIFF(start)
		if err != nil {
			return nil, nil, err
		}
		first = cmp.Or(first, r)
		if !bytes.Equal(r.format, first.format) {
			return nil, nil, errors.New("it is several WAV files of different formats, joined; save each by itself")
		}
		parts = append(parts, extent{r.data, r.dataSize})
		var more []extent
		more, start = r.chunksFrom(r.next(r.data, r.dataSize))
		parts = append(parts, more...)
		switch {
		case isWAV(r.peek(start, riffHeader)):
		case start <= r.data+r.dataSize+1 && r.mayBeSound(start):
			return nil, nil, fmt.Errorf("the WAV header counts %d bytes of sound, but %d more follow, as when a "+
				"recording is broken off. To keep them all, %s",
				r.dataSize, r.size-start, f.conversion("-ignore_length 1 "))
		default:
			return first, parts, r.err
		}
	}
}

func (f *File) readRIFF(start int64) (*riff, error) {
	r := &riff{window: f.bytes, order: binary.LittleEndian}
	if hasAt(r.peek(start, 4), 0, "RIFX") {
		r.order = binary.BigEndian
	}
	r.walk(start + riffHeader)
	present := r.size - r.data
	switch {
	case r.err != nil:
		return nil, r.err
	case len(r.format) < 16 || r.data == 0:
		return nil, errors.New("the WAV file is damaged or cut short: it lacks its fmt or data chunk; copy it again")
	case r.dataSize > present+plainHeader && r.dataSize != r.size-start:
		return nil, fmt.Errorf("the WAV file is cut short: it has %d of %d bytes of sound. "+
			"Copy it again, or to keep what is there %s", present, r.dataSize, f.conversion(""))
	}
	r.dataSize = min(r.dataSize, present) // many apps count the header as sound
	return r, nil
}

// conversion is the remedy for a file that only ffmpeg's leniency can save.
func (f *File) conversion(options string) string {
	target := strings.TrimSuffix(f.path, filepath.Ext(f.path)) + ".flac"
	return fmt.Sprintf("convert it with: ffmpeg %s-i %s %s", options, wording.ShellPath(f.path),
		wording.ShellPath(target))
}

// chunksFrom walks whole chunks. It returns the samples among them, and where the chunks end.
func (r *riff) chunksFrom(at int64) (more []extent, end int64) {
	end = at
	for range mostChunks {
		if isWAV(r.peek(end, riffHeader)) || !r.chunkAt(end) {
			break
		}
		chunk := r.peek(end, chunkHeader)
		body := extent{end + chunkHeader, int64(r.order.Uint32(chunk[4:]))}
		if hasAt(chunk, 0, "data") {
			more = append(more, body)
		}
		end = r.next(body.offset, body.size)
	}
	return more, end
}

// next returns where the chunk after this body begins. One of odd size should be padded, but not every writer knows.
func (r *riff) next(body, size int64) int64 {
	if size%2 == 1 && !r.chunkAt(body+size) {
		return body + size + 1
	}
	return body + size
}

// trailers begin what editors append to a WAV file, even if it is no whole chunk.
var trailers = []string{"LIST", "ID3", "id3 ", "TAG", "APETAGEX", "JUNK", "bext", "iXML", "_PMX", "cue ", "smpl"}

// mayBeSound reports whether the rest of the file is more than a few stray bytes, a tag or padding.
func (r *riff) mayBeSound(at int64) bool {
	opening := r.peek(at, chunkHeader)
	isTag := slices.ContainsFunc(trailers, func(name string) bool { return hasAt(opening, 0, name) })
	if isTag || r.size-at <= plainHeader {
		return false
	}
	for ; at < r.size; at += blockSamples {
		if len(bytes.Trim(r.peek(at, blockSamples), "\x00")) > 0 {
			return true
		}
	}
	return false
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
		at = r.next(at, size)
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
	_, end := r.chunksFrom(at)
	return end >= r.size || isWAV(r.peek(end, riffHeader))
}

var wavKinds = map[uint16]numberKind{1: signedPCM, 3: floatPCM, 6: aLaw, 7: muLaw}

// imaADPCM is not left to ffmpeg unasked, as that gives slightly other samples than libsndfile does.
const imaADPCM = 0x11

// encoding reads the fmt chunk. Samples that are not PCM are compressed, as with MP3 or GSM.
func (r *riff) encoding() (e encoding, isPCM bool, err error) {
	field := func(at int) int { return int(r.order.Uint16(r.format[at:])) }
	tag, channels, stride, bits, validBits := uint16(field(0)), max(1, field(2)), field(12), field(14), 0
	if tag == 0xFFFE && len(r.format) >= 28 {
		tag, validBits = uint16(r.order.Uint32(r.format[24:])), field(18)
	}
	if tag == imaADPCM {
		return e, false, errors.New("earmark does not read WAV with IMA ADPCM")
	}
	kind, known := wavKinds[tag]
	if !known {
		return e, false, nil
	}
	e = encoding{kind: kind, width: (bits + 7) / 8, bigEndian: r.order == binary.BigEndian}
	if kind == signedPCM && stride == 4*channels && (bits == 24 || bits == 32 && validBits == 24) && !e.bigEndian {
		spare, certain := r.spareBits()
		if certain || bits == 32 {
			return encoding{width: 4, spare: spare}, true, nil
		}
	}
	widths := [...][]int{signedPCM: {1, 2, 3, 4}, floatPCM: {4, 8}, aLaw: {1}, muLaw: {1}}
	if !slices.Contains(widths[kind], e.width) || stride > e.width*channels && !r.isPacked(bits) {
		return e, true, fmt.Errorf("earmark does not read WAV with %d-bit samples in slots of %d bytes",
			bits, stride/channels)
	}
	if kind == signedPCM && e.width == 1 {
		e.kind = unsignedPCM
	}
	return e, true, nil
}

// isPacked reports whether the samples follow each other without gaps, though the header's block size is too large
// for that. Many apps state a block size of 4 whatever they record. With gaps, every other sample would be 0.
func (r *riff) isPacked(bits int) bool {
	if bits != 8 && bits != 16 {
		return false
	}
	var used [2]bool // the even samples, and the odd ones
	for done := int64(0); done < r.dataSize && used == [2]bool{}; done += blockSamples {
		for i, b := range r.peek(r.data+done, int(min(blockSamples, r.dataSize-done))) {
			if b != 0 {
				used[i/(bits/8)%2] = true
			}
		}
	}
	return used[0] == used[1]
}

// spareBits finds at which end of their 4-byte slots 24-bit samples lie. Writers
// differ and the header does not tell, but the first sound in the file does.
func (r *riff) spareBits() (spare int, certain bool) {
	for done := int64(0); done < r.dataSize; done += 4 * blockSamples {
		used, topUsed := int32(0), false
		for _, slot := range memory.View[int32](r.peek(r.data+done, int(min(4*blockSamples, r.dataSize-done)))) {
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
