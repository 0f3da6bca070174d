package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/data/ffmpeg"
	"earmark/harness/internal/engine/cache"
)

// File returns the sound of a whole file. One without a header needs raw.
func File(path string, raw *audio.RawFormat) dataset.Source { return &file{path: path, raw: raw} }

func (l *loader) file(path string) *file { return &file{path: path, raw: l.Raw, cache: l.cache} }

// Stored is a [Source] that lies in a file.
type Stored interface {
	// Header describes the whole file, even where the take is a part of it.
	Header() (audio.Header, error)
}

type file struct {
	path  string
	raw   *audio.RawFormat
	cache *cache.Store // for what ffmpeg decodes; may be nil

	mutex   sync.Mutex
	hashed  *stamp // the state of the file that digest belongs to
	digest  xxh3.Uint128
	foreign bool // ffmpeg decodes it; known once it is hashed
}

type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

type hasher struct {
	xxh3.Hasher
	buffer [128 << 10]byte
}

var hashers = sync.Pool{New: func() any { return new(hasher) }}

// Digest reads the file once, however many takes are cut from it.
func (f *file) Digest() (xxh3.Uint128, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	content, err := os.OpenFile(f.path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a named pipe must not hang
	if err != nil {
		return f.digest, err
	}
	defer content.Close() //nolint:errcheck // it was only read
	info, err := content.Stat()
	if err != nil {
		return f.digest, err
	}
	now := stampOf(info)
	if f.hashed != nil && *f.hashed == now {
		return f.digest, nil
	}
	h := hashers.Get().(*hasher)
	defer hashers.Put(h)
	h.Reset()
	if f.raw != nil {
		fmt.Fprint(h, *f.raw)
	}
	start := h.buffer[:min(now.size, int64(len(h.buffer)))]
	if _, err := io.ReadFull(content, start); err != nil {
		return f.digest, err
	}
	if f.foreign = audio.NeedsFFmpeg(f.path, start, f.raw); f.foreign {
		fmt.Fprint(h, ffmpeg.Build())
	}
	_, _ = h.Write(start) // a hash takes everything
	if _, err := io.CopyBuffer(h, io.LimitReader(content, now.size-int64(len(start))), h.buffer[:]); err != nil {
		return f.digest, err
	}
	f.hashed, f.digest = &now, h.Sum128()
	return f.digest, nil
}

// FFmpegVersion is that of the program if it decodes any of these takes, which have been digested.
func FFmpegVersion(takes []dataset.Take) string {
	for _, take := range takes {
		sound := take.Audio
		if rendered, ok := sound.(dataset.Rendered); ok {
			sound = rendered.Response()
		}
		if stored, ok := sound.(interface{ isForeign() bool }); ok && stored.isForeign() {
			return ffmpeg.Version()
		}
	}
	return ""
}

func (f *file) isForeign() bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.foreign
}

func (f *file) Header() (audio.Header, error) {
	opened, err := audio.OpenCached(f.path, f.raw, f.cache)
	if err != nil {
		return audio.Header{}, err
	}
	defer opened.Close()
	return opened.Header, nil
}

func (f *file) Load() (audio.Recording, error) { return loadStretch(f) }

func loadStretch(from stretcher) (audio.Recording, error) {
	opened, err := from.open()
	if err != nil {
		return audio.Recording{}, err
	}
	defer opened.Close()
	return from.read(opened)
}

// open refuses a file that has changed since it was digested.
func (f *file) open() (*audio.File, error) {
	opened, err := audio.OpenCached(f.path, f.raw, f.cache)
	if err != nil {
		return nil, err
	}
	f.mutex.Lock()
	hashed := f.hashed
	f.mutex.Unlock()
	if hashed != nil && *hashed != stampOf(opened.Stat()) {
		opened.Close()
		return nil, errors.New(f.path + ": the file changed during the run; run again")
	}
	return opened, nil
}

func (f *file) stretch(h audio.Header) (from, to int) { return 0, h.Length }

func (f *file) read(opened *audio.File) (audio.Recording, error) {
	return opened.Read(0, opened.Length)
}

// Release lets later takes reuse the memory of a recording, if it was made for this one use.
// Nothing may refer to its samples any more.
func Release(from dataset.Source, recording audio.Recording) {
	switch from.(type) {
	case *file, cut, *rendering:
		for _, channel := range recording.Channels {
			memory.Recycle(channel)
		}
	}
}

// cut is a stretch of a file, of which nothing else is decoded.
type cut struct {
	*file
	start, end time.Duration
}

// endSlack allows for an end time that was rounded up.
const endSlack = 10 * time.Millisecond

func (c cut) Digest() (xxh3.Uint128, error) {
	whole, err := c.file.Digest()
	return derive(whole, c.start.String(), c.end.String()), err
}

func (c cut) Load() (audio.Recording, error) { return loadStretch(c) }

func (c cut) stretch(h audio.Header) (from, to int) {
	from, to = audio.Samples(c.start, h.Rate), audio.Samples(c.end, h.Rate)
	if to-h.Length <= audio.Samples(endSlack, h.Rate) {
		to = min(to, h.Length)
	}
	return from, to
}

func (c cut) read(opened *audio.File) (audio.Recording, error) {
	from, to := c.stretch(opened.Header)
	recording, err := opened.Read(from, to)
	if err != nil && to >= 2*max(1, opened.Length) {
		err = fmt.Errorf("%w; %s", err, unitAdvice)
	}
	return recording, err
}

// derive returns the digest of something made from another thing in the way that the words name.
func derive(from xxh3.Uint128, words ...string) xxh3.Uint128 {
	bytes := from.Bytes()
	return xxh3.HashString128(string(bytes[:]) + strings.Join(words, "\x00"))
}
