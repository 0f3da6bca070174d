package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"earmark/harness/internal/kernel"
	"earmark/harness/internal/store/staging"
)

// LimitVariable names the environment variable that sets the cache's size.
const LimitVariable = "EARMARK_CACHE_LIMIT"

const defaultLimit = 5e9

// OpenUser opens the user's cache, which evicts the entries that were used longest ago.
func OpenUser() (*Store, error) {
	home, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("no place for the cache: %w; run with --no-cache", err)
	}
	limit := uint64(defaultLimit)
	if text := os.Getenv(LimitVariable); text != "" {
		if limit, err = humanize.ParseBytes(text); err != nil || int64(limit) <= 0 {
			return nil, fmt.Errorf("%s=%s is not a size such as 500MB or 20GB", LimitVariable, text)
		}
	}
	salt, err := executable()
	return &Store{
		dir: filepath.Join(home, "earmark"), salt: slices.Concat(salt, []byte(kernel.Name())), limit: int64(limit),
		advice: `that is the cache: make room with "earmark cache clear", or run with --no-cache`,
	}, err
}

// Usage is how full a store is.
type Usage struct {
	Dir          string
	Entries      int
	Bytes, Limit int64
}

// Usage measures the store.
func (s *Store) Usage() Usage {
	usage := Usage{Dir: s.dir, Limit: s.limit}
	for _, entry := range s.entries() {
		usage.Entries++
		usage.Bytes += entry.Size()
	}
	return usage
}

// entries lists the store's own files, newest first, with those that a killed run left half written.
func (s *Store) entries() []fs.FileInfo {
	listing, _ := os.ReadDir(s.dir) // a store that cannot be listed is as good as empty
	var entries []fs.FileInfo
	for _, item := range listing {
		info, err := item.Info()
		if err != nil {
			continue
		}
		abandoned := staging.IsPartial(item.Name()) && time.Since(info.ModTime()) > time.Minute
		if abandoned || strings.HasSuffix(item.Name(), entrySuffix) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return entries
}

// Trim evicts entries until the store is within its limit.
func (s *Store) Trim() {
	if s == nil || s.limit == 0 {
		return
	}
	s.written.Store(0)
	var kept int64
	for _, entry := range s.entries() {
		if kept+entry.Size() <= s.limit {
			kept += entry.Size()
		} else {
			_ = os.Remove(filepath.Join(s.dir, entry.Name())) // another run may have been quicker
		}
	}
}

// Clear removes every entry, and no other file.
func (s *Store) Clear() error {
	for _, entry := range s.entries() {
		if err := os.Remove(filepath.Join(s.dir, entry.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
