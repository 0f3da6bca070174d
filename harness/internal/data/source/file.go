package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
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
func File(path string, raw *audio.RawFormat) dataset.Source {
	return stretch{file: &file{path: path, raw: raw}}
}

func (l *loader) file(path string) stretch {
	return stretch{file: &file{path: path, raw: l.Raw, cache: l.cache}}
}

// Stored is a [Source] that lies in a file.
type Stored interface {
	// Header describes the whole file, even where the take is a part of it.
	Header() (audio.Header, error)
}

type file struct {
	path  string
	raw   *audio.RawFormat
	cache *cache.Store // for what ffmpeg decodes; may be nil
	batch *batch       // nil if it is decoded alone

	mutex   sync.Mutex
	hashed  atomic.Pointer[stamp] // the state of the file that digest belongs to
	digest  xxh3.Uint128
	foreign atomic.Bool // ffmpeg decodes it; known once it is hashed
	isCut   atomic.Bool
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
	if hashed := f.hashed.Load(); hashed != nil && *hashed == now {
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
	if audio.NeedsFFmpeg(f.path, start, f.raw) {
		f.foreign.Store(true)
		fmt.Fprint(h, ffmpeg.Build())
	}
	_, _ = h.Write(start) // a hash takes everything
	if _, err := io.CopyBuffer(h, io.LimitReader(content, now.size-int64(len(start))), h.buffer[:]); err != nil {
		return f.digest, err
	}
	f.digest = h.Sum128()
	f.hashed.Store(&now)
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

func (f *file) isForeign() bool { return f.foreign.Load() }

func (f *file) Header() (audio.Header, error) {
	opened, err := f.open()
	if err != nil {
		return audio.Header{}, err
	}
	defer opened.Close()
	return opened.Header, nil
}

// open refuses a file that has changed since it was digested.
func (f *file) open() (*audio.File, error) {
	f.batch.await()
	opened, err := audio.OpenCached(f.path, f.raw, f.cache)
	if err != nil {
		return nil, err
	}
	if hashed := f.hashed.Load(); hashed != nil && *hashed != stampOf(opened.Stat()) {
		opened.Close()
		return nil, errors.New(f.path + ": the file changed during the run; run again")
	}
	return opened, nil
}

// Release lets later takes reuse the memory of a recording, if it was made for this one use.
// Nothing may refer to its samples any more.
func Release(from dataset.Source, recording audio.Recording) {
	switch from.(type) {
	case stretch, spanCut, rendering:
		for _, channel := range recording.Channels {
			memory.Recycle(channel)
		}
	}
}

// stretch is a part of a file, of which nothing else is decoded. If it ends at 0, it is the whole file.
type stretch struct {
	*file
	start, end time.Duration
}

// endSlack allows for an end time that was rounded up.
const endSlack = 10 * time.Millisecond

func (s stretch) Digest() (xxh3.Uint128, error) {
	whole, err := s.file.Digest()
	if s.end == 0 {
		return whole, err
	}
	return derive(whole, s.start.String(), s.end.String()), err
}

func (s stretch) Load() (audio.Recording, error) {
	sound, err := s.openSound()
	if err != nil {
		return audio.Recording{}, err
	}
	defer sound.close()
	return sound.read(0, sound.length)
}

func (s stretch) openSound() (*sound, error) {
	opened, err := s.open()
	if err != nil {
		return nil, err
	}
	from, to := audio.Samples(s.start, opened.Rate), audio.Samples(s.end, opened.Rate)
	if s.end == 0 || to > opened.Length && to-opened.Length <= audio.Samples(endSlack, opened.Rate) {
		to = opened.Length
	}
	if from <= to && to <= opened.Length {
		return &sound{name: s.path, rate: opened.Rate, length: to - from, file: opened, first: from}, nil
	}
	defer opened.Close()
	return nil, fmt.Errorf("%w; %s", opened.CheckStretch(from, to), unitAdvice)
}
