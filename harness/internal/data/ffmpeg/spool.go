package ffmpeg

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"earmark/harness/internal/engine/cache"
)

// spool keeps blocks in a temporary file that has no name, so that even a killed process leaves nothing.
type spool struct {
	mutex  sync.Mutex
	size   int64
	blocks map[cache.Key]*io.SectionReader
}

var spooled = spool{blocks: map[cache.Key]*io.SectionReader{}}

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

func (s *spool) put(key cache.Key, block []byte) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	file, err := spoolFile()
	if err == nil {
		_, err = file.WriteAt(block, s.size)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the decoded sound in %s: %s; set TMPDIR to a folder with room",
			os.TempDir(), err.Error())
	}
	s.blocks[key] = io.NewSectionReader(file, s.size, int64(len(block)))
	s.size += int64(len(block))
	return nil
}

func (s *spool) find(key cache.Key) *io.SectionReader {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.blocks[key]
}

func (s *spool) has(key cache.Key) bool { return s.find(key) != nil }

// get returns nothing for a block that is not there.
func (s *spool) get(key cache.Key) ([]byte, error) {
	section := s.find(key)
	if section == nil {
		return nil, nil
	}
	block := make([]byte, section.Size())
	_, err := section.ReadAt(block, 0)
	return block, err
}
