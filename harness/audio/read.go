package audio

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"earmark/harness/internal/stage"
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
	Rate     int
	Channels int
	Length   int // samples in each channel
}

// File is an open recording, of which any stretch can be decoded. Its errors name the file.
type File struct {
	Header
	path     string
	bytes    *window
	encoding encoding
	// stored returns count samples of every channel, interleaved, from the given one on.
	stored func(from, count int) ([]byte, error)
}

// Read decodes a whole WAV or FLAC file. A file without a header needs raw.
func Read(path string, raw *RawFormat) (Recording, error) {
	file, err := Open(path, raw)
	if err != nil {
		return Recording{}, err
	}
	defer file.Close()
	return file.Read(0, file.Length)
}

// Open reads a file's header. The content decides the format, not the name.
func Open(path string, raw *RawFormat) (*File, error) {
	bytes, err := openWindow(path)
	f := &File{path: path, bytes: bytes}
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

// Close releases the file. What was read stays valid.
func (f *File) Close() { f.bytes.close() }

// Read decodes the samples from one index up to, but without, another.
func (f *File) Read(from, to int) (Recording, error) {
	length := to - from
	switch {
	case from < 0 || length < 0 || to > f.Length:
		return Recording{}, f.blame(fmt.Errorf("it lasts %.3f s, so it has no stretch from %.3f to %.3f s",
			f.seconds(f.Length), f.seconds(from), f.seconds(to)))
	case length > MaxSamples/f.Channels || f.seconds(length) > MaxDuration.Seconds():
		return Recording{}, f.blame(fmt.Errorf("%.0f minutes are too long for one take: "+
			"the limits are %d samples and %.0f hours; cut it into takes with a manifest's start and end",
			f.seconds(length)/60, MaxSamples, MaxDuration.Hours()))
	}
	channels := make([][]float32, f.Channels)
	for c := range channels {
		channels[c] = make([]float32, length)
	}
	step := blockSamples / f.Channels
	for done := 0; done < length; done += step {
		stored, err := f.stored(from+done, min(step, length-done))
		if err == nil {
			err = f.encoding.decode(channels, done, stored, f.bytes.scratch)
		}
		if err != nil {
			return Recording{}, f.blame(err)
		}
	}
	return Recording{Rate: f.Rate, Channels: channels}, nil
}

func (f *File) seconds(samples int) float64 { return float64(samples) / float64(f.Rate) }

func (f *File) blame(err error) error { return fmt.Errorf("%s: %w", f.path, stage.Cause(err)) }

func (f *File) readHeader(raw *RawFormat) error {
	start := f.afterID3()
	magic := f.bytes.peek(start, 16)
	switch foreign := foreignFormat(f.path, magic); {
	case f.bytes.err != nil:
		return f.bytes.err
	case isWAV(magic):
		return f.openWAV(start)
	case hasAt(magic, 0, "fLaC"):
		return f.openFLAC(start)
	case foreign != "":
		return f.unsupported(foreign)
	case raw != nil:
		return f.openRaw(*raw)
	case frameFormat(magic) != "" && !IsRawName(f.path):
		return f.unsupported(frameFormat(magic))
	case f.bytes.size == 0:
		return errors.New("the file is empty; copy it again, or leave it out with dataset.exclude")
	}
	return fmt.Errorf("neither WAV nor FLAC. For headerless PCM set dataset.raw, "+
		"as in {rate: 44100, encoding: s16le}; %s", f.conversion())
}

// afterID3 skips the tag that music players put in front of any kind of file.
func (f *File) afterID3() int64 {
	const headerSize = 10
	tag := f.bytes.peek(0, headerSize)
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
	f.Header, f.encoding = Header{Format: container + " " + e.String(), Rate: rate, Channels: channels}, e
	return nil
}

// locate says where uncompressed samples lie.
func (f *File) locate(offset, size int64) {
	stride := f.Channels * f.encoding.width
	f.Length = int(size / int64(stride))
	f.stored = func(from, count int) ([]byte, error) {
		return f.bytes.read(offset+int64(from)*int64(stride), count*stride)
	}
}
