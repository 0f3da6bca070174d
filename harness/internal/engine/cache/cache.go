// Package cache keeps computed bytes on disk under the digest of what they were made from.
package cache

import (
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"earmark/harness/internal/store/staging"
)

// Key is the digest of everything that an entry depends on.
type Key = xxh3.Uint128

// Store is a folder of entries that any number of processes can share. A nil store keeps nothing.
type Store struct {
	dir     string
	salt    []byte
	limit   int64 // bytes; 0 for none
	advice  string
	written atomic.Int64 // since the last trim
}

// executable is the digest of this program, since another build may compute other numbers.
var executable = sync.OnceValues(func() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	hash := xxh3.New128()
	err = copyFile(hash, path)
	return hash.Sum(nil), err
})

// OpenWork opens a folder in which shards leave their scores. Nothing is ever evicted
// from it, and nodes with different processors share its entries.
func OpenWork(dir string) (*Store, error) {
	salt, err := executable()
	return &Store{dir: dir, salt: salt, advice: "choose another folder with --work"}, err
}

func (s *Store) path(key Key) string {
	bytes := key.Bytes()
	sum := xxh3.Hash128(append(bytes[:], s.salt...)).Bytes()
	return filepath.Join(s.dir, hex.EncodeToString(sum[:])+entrySuffix)
}

const (
	entrySuffix   = ".entry"
	checksumBytes = 16
)

// Get returns an entry, unless it is missing or damaged.
func (s *Store) Get(key Key) (data []byte, ok bool) {
	if s == nil {
		return nil, false
	}
	path := s.path(key)
	entry, err := os.ReadFile(path)
	if err != nil || len(entry) < checksumBytes || [checksumBytes]byte(entry) != checksum(key, entry[checksumBytes:]) {
		return nil, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // only orders eviction
	return entry[checksumBytes:], true
}

// Put stores an entry, whole or not at all. Its pieces follow one another.
func (s *Store) Put(key Key, pieces ...[]byte) error {
	if s == nil {
		return nil
	}
	sum := checksum(key, pieces...)
	err := staging.MakeFolder(s.dir)
	if err == nil {
		err = staging.Replace(s.path(key), append([][]byte{sum[:]}, pieces...)...)
	}
	if os.IsNotExist(err) {
		return nil // another process cleared the folder meanwhile
	} else if err != nil {
		return fmt.Errorf("cannot write to %s: %w; %s", s.dir, staging.Cause(err), s.advice)
	}
	for _, piece := range pieces {
		s.written.Add(int64(len(piece)))
	}
	if s.limit > 0 && s.written.Load() > s.limit/8 {
		s.Trim()
	}
	return nil
}

// checksum covers the key too, so that an entry under the wrong name counts as damaged.
func checksum(key Key, pieces ...[]byte) [checksumBytes]byte {
	hash := xxh3.NewSeed128(key.Lo)
	for _, piece := range pieces {
		_, _ = hash.Write(piece) // it takes everything
	}
	return hash.Sum128().Bytes()
}

// DigestPath covers the names and the content of the files at a path, wherever that lies. It passes over
// what cannot be read: whoever needs that file reports it.
func DigestPath(root string) Key {
	hash := xxh3.New128()
	if root == "" {
		return hash.Sum128()
	}
	root, _ = filepath.EvalSymlinks(root)
	_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			err = copyFile(hash, path)
		}
		fmt.Fprintln(hash, filepath.ToSlash(strings.TrimPrefix(path, root)), err == nil)
		return nil
	})
	return hash.Sum128()
}

func copyFile(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	_, err = io.Copy(w, file)
	return err
}
