package audio

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"earmark/harness/internal/base/lfs"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/store/staging"
)

// Limits on what is read. A longer recording can still be cut into takes.
const (
	MaxSamples  = 1 << 30 // in all channels together: 93 minutes of stereo at 96 kHz
	MaxDuration = 12 * time.Hour
	MaxChannels = 256
	MinFileRate = 100
	MaxFileRate = 3_072_000
)

// Header is what a file says about its sound.
type Header struct {
	Format   string // for people, such as "WAV 24-bit"
	Codec    string // as ffmpeg names it, such as "aac", "opus" or "flac"; "pcm" for plain WAV
	Lossy    bool   // the codec has changed the samples
	Rate     int
	Channels int
	Length   int // samples in each channel
}

// File is an open recording, of which any stretch can be decoded. Its errors name the file.
type File struct {
	Header
	path     string
	bytes    *window
	cache    *cache.Store
	encoding encoding
	took     time.Duration // ffmpeg
	// stored returns from 1 to count samples of every channel, interleaved, from the given one on.
	stored func(from, count int) ([]byte, error)
}

// Read decodes a whole file. A file without a header needs raw.
func Read(path string, raw *RawFormat) (Recording, error) {
	file, err := Open(path, raw)
	if err != nil {
		return Recording{}, err
	}
	defer file.Close()
	return file.Read(0, file.Length)
}

// Open reads a file's header. The content decides the format, not the name. Anything but
// PCM and FLAC is decoded at once by the program ffmpeg, though only once in a process.
func Open(path string, raw *RawFormat) (*File, error) { return OpenCached(path, raw, nil) }

// OpenCached is [Open], but keeps what ffmpeg decodes for later runs, unless the store is nil.
func OpenCached(path string, raw *RawFormat, store *cache.Store) (*File, error) {
	bytes, err := openWindow(path)
	f := &File{path: path, bytes: bytes, cache: store}
	if err != nil {
		return nil, f.blame(err)
	}
	if err := f.readHeader(raw); err != nil {
		f.Close()
		return nil, f.blame(err)
	}
	return f, nil
}

// Stat describes the file as it was when opened.
func (f *File) Stat() fs.FileInfo { return f.bytes.info }

// FFmpegTime is the processor time that the program took to decode the file, now or for an earlier run.
func (f *File) FFmpegTime() time.Duration { return f.took }

// Close releases the file. What was read stays valid.
func (f *File) Close() { f.bytes.close() }

// CheckStretch refuses a stretch that the file lacks, or that is too long for one take.
func (f *File) CheckStretch(from, to int) error {
	length := to - from
	switch {
	case from < 0 || length < 0 || to > f.Length:
		return f.blame(fmt.Errorf("it lasts %.3f s, so it has no stretch from %.3f to %.3f s",
			f.seconds(f.Length), f.seconds(from), f.seconds(to)))
	case length > MaxSamples/f.Channels || f.seconds(length) > MaxDuration.Seconds():
		return f.blame(fmt.Errorf("%.0f minutes are too long for one take: "+
			"the limits are %d samples and %.0f hours; cut it into takes with a manifest's start and end",
			f.seconds(length)/60, MaxSamples, MaxDuration.Hours()))
	}
	return nil
}

// Read decodes the samples from one index up to, but without, another.
func (f *File) Read(from, to int) (Recording, error) {
	length := to - from
	if err := f.CheckStretch(from, to); err != nil {
		return Recording{}, err
	}
	channels := make([][]float32, f.Channels)
	for c := range channels {
		channels[c] = memory.Samples(length)
	}
	step := blockSamples / f.Channels
	for done := 0; done < length; {
		stored, err := f.stored(from+done, min(step, length-done))
		if err == nil {
			err = f.encoding.decode(channels, done, stored, f.bytes.scratch)
		}
		if err != nil {
			return Recording{}, f.blame(err)
		}
		done += len(stored) / (f.Channels * f.encoding.width)
	}
	recording := Recording{Rate: f.Rate, Channels: channels, Format: f.Format}
	if f.Lossy {
		recording.LossyCodec = f.Codec
	}
	return recording, nil
}

func (f *File) seconds(samples int) float64 { return float64(samples) / float64(f.Rate) }

func (f *File) blame(err error) error { return fmt.Errorf("%s: %w", f.path, staging.Cause(err)) }

func (f *File) readHeader(raw *RawFormat) error {
	start := f.bytes.afterID3()
	magic := f.bytes.peek(start, lfs.HeadBytes)
	switch foreign := foreignFormat(f.path, magic); {
	case f.bytes.err != nil:
		return f.bytes.err
	case isWAV(magic):
		return f.openWAV(start)
	case hasAt(magic, 0, "fLaC"):
		return f.openFLAC(start)
	case lfs.IsPointer(magic):
		return lfs.ErrPointer
	case f.bytes.size == 0 && (raw == nil || foreign != ""):
		return errors.New("the file is empty; copy it again, or leave it out with dataset.exclude")
	case foreign != "":
		return f.openForeign(foreign)
	case raw != nil:
		return f.openRaw(*raw)
	case frameFormat(magic) != "" && !IsRawName(f.path):
		return f.openForeign(frameFormat(magic))
	case start > 0:
		return f.openForeign("MP3") // its tag may be followed by padding
	}
	return errors.New("it does not begin like any known sound file; " +
		"for headerless PCM set dataset.raw, as in {rate: 44100, encoding: s16le}")
}

// afterID3 skips the tag that music players put in front of any kind of file.
func (w *window) afterID3() int64 {
	const headerSize = 10
	tag := w.peek(0, headerSize)
	if len(tag) < headerSize || !hasAt(tag, 0, "ID3") {
		return 0
	}
	return headerSize + int64(tag[6])<<21 + int64(tag[7])<<14 + int64(tag[8])<<7 + int64(tag[9])
}

func hasAt(bytes []byte, at int, text string) bool {
	return len(bytes) >= at+len(text) && string(bytes[at:at+len(text)]) == text
}

// describe fills in the header, if the rate and the channels lie within the limits.
func (f *File) describe(container string, rate, channels int, e encoding) error {
	if rate < MinFileRate || rate > MaxFileRate {
		return fmt.Errorf("its rate of %d Hz lies outside the limits of %d and %d Hz", rate, MinFileRate, MaxFileRate)
	}
	if channels < 1 || channels > MaxChannels {
		return fmt.Errorf("it has %d channels; the limits are 1 and %d", channels, MaxChannels)
	}
	f.encoding = e
	f.Header = Header{Format: container + " " + e.String(), Codec: "pcm", Rate: rate, Channels: channels}
	if law := [...]string{aLaw: "pcm_alaw", muLaw: "pcm_mulaw"}[e.kind]; law != "" {
		f.Codec, f.Lossy = law, true
	}
	return nil
}

// extent is a part of a file, in bytes.
type extent struct{ offset, size int64 }

// locate says where uncompressed samples lie: in one part of the file, or in several that follow each other in time.
func (f *File) locate(parts ...extent) {
	stride := int64(f.Channels * f.encoding.width)
	for i, part := range parts {
		parts[i].size -= part.size % stride
		f.Length += int(part.size / stride)
	}
	f.stored = func(from, count int) ([]byte, error) {
		skip, wanted := int64(from)*stride, int64(count)*stride
		part := 0
		for ; skip >= parts[part].size; part++ {
			skip -= parts[part].size
		}
		stored := f.bytes.peek(parts[part].offset+skip, int(min(wanted, parts[part].size-skip)))
		return stored, f.bytes.err
	}
}
