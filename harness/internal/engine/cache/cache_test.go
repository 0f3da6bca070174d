package cache_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"earmark/harness/internal/engine/cache"
)

func open(t *testing.T, limit string) *cache.Store {
	t.Helper()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv(cache.LimitVariable, limit)
	store, err := cache.OpenUser()
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func entries(store *cache.Store) []string {
	paths, _ := filepath.Glob(filepath.Join(store.Usage().Dir, "*.entry"))
	return paths
}

func TestADamagedEntryIsAMiss(t *testing.T) {
	store, key := open(t, "1MB"), cache.Key{Lo: 1}
	must(t, store.Put(key, []byte("scores")))
	if got, ok := store.Get(key); !ok || string(got) != "scores" {
		t.Fatalf("got %q", got)
	}
	whole, err := os.ReadFile(entries(store)[0])
	must(t, err)
	changed := bytes.Replace(whole, []byte("scores"), []byte("scored"), 1)
	for _, damaged := range [][]byte{nil, whole[:len(whole)-1], changed} {
		must(t, os.WriteFile(entries(store)[0], damaged, 0o666))
		if got, ok := store.Get(key); ok {
			t.Errorf("got %q", got)
		}
	}
}

func TestTheEntriesUsedLongestAgoAreEvicted(t *testing.T) {
	store := open(t, "2500B")
	for i := range uint64(2) {
		must(t, store.Put(cache.Key{Lo: i}, make([]byte, 1000)))
	}
	for _, path := range entries(store) {
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	store.Get(cache.Key{Lo: 0})
	must(t, store.Put(cache.Key{Lo: 2}, make([]byte, 1000)))
	for i, want := range []bool{true, false, true} {
		if _, kept := store.Get(cache.Key{Lo: uint64(i)}); kept != want {
			t.Errorf("entry %d kept: %v", i, kept)
		}
	}
}

func TestClearLeavesOtherFiles(t *testing.T) {
	store := open(t, "1MB")
	must(t, store.Put(cache.Key{}, nil))
	other := filepath.Join(store.Usage().Dir, "notes.txt")
	must(t, os.WriteFile(other, nil, 0o666))
	must(t, store.Clear())
	if _, err := os.Stat(other); err != nil || store.Usage().Entries != 0 {
		t.Errorf("%v, %+v", err, store.Usage())
	}
}
