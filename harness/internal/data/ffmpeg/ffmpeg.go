// Package ffmpeg decodes compressed and rare sound files with the program ffmpeg, each of them once.
//
// The decoded stream is kept in blocks, so that a take can be cut from a long recording without the
// rest. They lie in the cache or, without one, in a temporary file that goes with the process.
package ffmpeg

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"earmark/harness/internal/engine/cache"
)

const (
	blockBytes = 512 << 10
	// MaxBytes is the most that one file may decode to: 12 hours of stereo at 48 kHz.
	MaxBytes = 16 << 30
)

// Stream is a decoded file, as a WAV of floats whose header states no length. It is not safe for concurrent use.
type Stream struct {
	summary
	source *source
	cache  *cache.Store
	block  []byte // the one that was read last
	number int64  // of that block
}

// summary is stored after the blocks, so that it stands for a finished decoding.
type summary struct {
	Track
	Size int64         // bytes
	Took time.Duration // its share of the processor time
}

// source is a file as it was when opened.
type source struct {
	path string
	rate int

	mutex   sync.Mutex // held while it is hashed or decoded, so that other takes of the file wait for that
	digest  cache.Key
	summary *summary
}

var sources sync.Map // a file's path, size and time to its *source

// File is an open file that ffmpeg is to decode.
type File struct {
	*os.File
	Info fs.FileInfo
	Rate int // to decode it at; 0 for that of the decoder
}

func (f File) source() *source {
	id := fmt.Sprintln(f.Name(), f.Info.Size(), f.Info.ModTime().UnixNano())
	known, _ := sources.LoadOrStore(id, &source{path: f.Name(), rate: f.Rate})
	return known.(*source)
}

// Open decodes a file, unless that has been done. The cache may be nil.
func Open(file File, store *cache.Store) (*Stream, error) {
	s := file.source()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err := s.lookUp(file, store)
	if err == nil && s.summary == nil {
		err = s.decode(store)
	}
	if err != nil {
		return nil, err
	}
	return &Stream{summary: *s.summary, source: s, cache: store}, nil
}

// summaryBlock is the number under which the summary is stored.
const summaryBlock = -1

func (s *source) key(block int64) cache.Key {
	return xxh3.Hash128(fmt.Append(nil, "decoded sound ", s.digest, block))
}

// lookUp finds the summary of an earlier decoding, or else checks the file for a new one.
func (s *source) lookUp(file File, store *cache.Store) error {
	if s.summary != nil {
		return nil
	}
	hash := xxh3.New()
	fmt.Fprint(hash, Build())
	if _, err := io.Copy(hash, io.NewSectionReader(file, 0, file.Info.Size())); err != nil {
		return err
	}
	s.digest = hash.Sum128()
	if stored, ok := store.Get(s.key(summaryBlock)); ok {
		return json.Unmarshal(stored, &s.summary)
	}
	return checkOgg(io.NewSectionReader(file, 0, file.Info.Size()))
}

var blockBuffers = sync.Pool{New: func() any { return new([blockBytes]byte) }}

// keepBlocks stores a decoded stream, and returns its size.
func (s *source) keepBlocks(wav io.Reader, store *cache.Store) (size int64, err error) {
	block := blockBuffers.Get().(*[blockBytes]byte)
	defer blockBuffers.Put(block)
	for size <= MaxBytes {
		n, err := io.ReadFull(wav, block[:])
		if n == 0 && errors.Is(err, io.EOF) {
			return size, nil
		}
		if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return 0, err
		}
		if err := keep(store, s.key(size/blockBytes), block[:n]); err != nil {
			return 0, err
		}
		size += int64(n)
	}
	return 0, fmt.Errorf("it decodes to more than the limit of %d GiB; split it", MaxBytes>>30)
}

// finish notes that the blocks are whole and sound.
func (s *source) finish(decoded summary, store *cache.Store) {
	s.summary = &decoded
	stored, _ := json.Marshal(decoded)         // it holds only numbers and text
	_ = store.Put(s.key(summaryBlock), stored) // without it, the next run decodes again
}

// block returns part of the stream. If the cache has lost it, the file is decoded into the spool, which loses nothing.
func (s *source) block(number int64, store *cache.Store) ([]byte, error) {
	key := s.key(number)
	if block, ok := store.Get(key); ok {
		return block, nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if _, found := spooled.Load(key); !found {
		if err := s.decode(nil); err != nil {
			return nil, err
		}
	}
	section, found := spooled.Load(key)
	if !found {
		return nil, io.EOF // the file has changed since it was opened
	}
	block := make([]byte, section.(*io.SectionReader).Size())
	_, err := section.(*io.SectionReader).ReadAt(block, 0)
	return block, err
}

// ReadAt implements [io.ReaderAt].
func (s *Stream) ReadAt(into []byte, offset int64) (n int, err error) {
	for n < len(into) {
		at := offset + int64(n)
		if at >= s.Size {
			return n, io.EOF
		}
		if s.block == nil || s.number != at/blockBytes {
			s.number = at / blockBytes
			if s.block, err = s.source.block(s.number, s.cache); err != nil {
				return n, err
			}
		}
		if at%blockBytes >= int64(len(s.block)) {
			return n, io.EOF // the file has changed since it was opened
		}
		n += copy(into[n:], s.block[at%blockBytes:])
	}
	return n, nil
}

// The spool keeps the blocks that no cache takes. Its file has no name, so that even a killed process leaves nothing.
var (
	spooled   sync.Map // cache.Key to *io.SectionReader
	spoolSize atomic.Int64
)

var spoolFile = sync.OnceValues(func() (*os.File, error) {
	path, flags := filepath.Join(os.TempDir(), "earmark-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL
	if runtime.GOOS == "windows" {
		const deleteOnClose = 0x04000000
		return os.OpenFile(path, flags|deleteOnClose, 0o600)
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, err
	}
	return file, os.Remove(path)
})

// keep puts a block into the cache or else the spool.
func keep(store *cache.Store, key cache.Key, block []byte) error {
	if store != nil && store.Put(key, block) == nil {
		return nil
	}
	size := int64(len(block))
	offset := spoolSize.Add(size) - size
	file, err := spoolFile()
	if err == nil {
		_, err = file.WriteAt(block, offset)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the decoded sound in %s: %s; set TMPDIR to a folder with room",
			os.TempDir(), err.Error())
	}
	spooled.Store(key, io.NewSectionReader(file, offset, size))
	return nil
}
