package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"earmark/datasets"
	"earmark/harness/audio"
	"earmark/harness/internal/data/source"
)

// served returns a fetcher that reaches only a server of the test's own.
func served(t *testing.T, handle http.HandlerFunc) *Fetcher {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	f := New()
	f.Mirror, f.Pause = server.URL, time.Millisecond
	return f
}

func sending(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content) }
}

// oneFile is a dataset that unpacks to t.csv, holding "hello".
func oneFile(form string) datasets.Entry {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte("t.csv\nhello")))
	return datasets.Entry{Name: "toy",
		Download: datasets.Download{Files: []string{"t.csv"}, Form: form, Folder: "keep", Digest: digest}}
}

// fetched fetches into a new folder, and returns all that lies in and beside it afterwards.
func fetched(t *testing.T, f *Fetcher, entry datasets.Entry) (files []string, outcome Outcome, err error) {
	home := t.TempDir()
	outcome, err = f.Fetch(t.Context(), entry, filepath.Join(home, "toy"))
	for _, pattern := range []string{"*", "*/*"} {
		found, _ := filepath.Glob(filepath.Join(home, pattern))
		for _, path := range found {
			files = append(files, filepath.ToSlash(path[len(home)+1:]))
		}
	}
	return files, outcome, err
}

func TestRetries(t *testing.T) {
	var requests atomic.Int32
	f := served(t, func(w http.ResponseWriter, r *http.Request) {
		switch requests.Add(1) {
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			w.Header().Set("Content-Length", "50")
			fmt.Fprint(w, "broken off")
		case 3:
			fmt.Fprint(w, "stalled")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			fmt.Fprint(w, "hello")
		}
	})
	f.Patience, f.Attempts = 200*time.Millisecond, 10
	var share float64
	f.Progress = func(_ string, done, total int) { share = float64(done) / float64(total) }
	files, _, err := fetched(t, f, oneFile("plain"))
	if err != nil || !slices.Equal(files, []string{"toy", "toy/t.csv"}) || share != 1 {
		t.Error(files, share, err)
	}
}

func TestRetryAfter(t *testing.T) {
	const noon = "Sat, 02 Jan 2027 12:00:00 GMT"
	for text, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "Sat, 02 Jan 2027 12:00:07 GMT": 7 * time.Second, "": 0, "-1": 0, "soon": 0,
	} {
		if got := retryAfter(http.Header{"Retry-After": {text}, "Date": {noon}}); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
	var refused atomic.Pointer[time.Time]
	f := served(t, func(w http.ResponseWriter, r *http.Request) {
		refused.CompareAndSwap(nil, new(time.Now()))
		if time.Since(*refused.Load()) < time.Second {
			askingToWait("1")(w, r)
			return
		}
		fmt.Fprint(w, "hello")
	})
	f.Attempts = 2
	if _, _, err := fetched(t, f, oneFile("plain")); err != nil {
		t.Error(err)
	}
}

func askingToWait(seconds string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", seconds)
		w.WriteHeader(http.StatusTooManyRequests)
	}
}

func archiveOf(entries ...tar.Header) string {
	var buffer bytes.Buffer
	zipped := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(zipped)
	for _, entry := range entries {
		if entry.Linkname == "" {
			entry.Size = 5
		}
		_ = archive.WriteHeader(&entry)
		fmt.Fprint(archive, "hello"[:entry.Size])
	}
	_, _ = archive.Close(), zipped.Close()
	return buffer.String()
}

func TestUnpacksOnlyPlainFilesOfItsFolder(t *testing.T) {
	archive := archiveOf(tar.Header{Name: "top/README"}, tar.Header{Name: "top/keep/t.csv"},
		tar.Header{Name: "top/keep/link", Typeflag: tar.TypeSymlink, Linkname: "../README"})
	files, _, err := fetched(t, served(t, sending(archive)), oneFile("tar.gz"))
	if err != nil || !slices.Equal(files, []string{"toy", "toy/t.csv"}) {
		t.Error(files, err)
	}
}

func TestFailuresLeaveNothing(t *testing.T) {
	for _, c := range []struct {
		form   string
		handle http.HandlerFunc
		want   string
	}{
		{"plain", http.NotFound, "(attempt 1): the server answers 404 Not Found\nTo get it by hand, save t.csv"},
		{"plain", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "(attempt 4)"},
		{"plain", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9999999999") },
			"larger than the limit"},
		{"plain", askingToWait("7200"), "asks to try again in 2h"},
		{"plain", sending("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
		{"plain", sending("<html>Please log in"), "discarded, as its content has the digest"},
		{"tar.gz", sending("<html>Please log in"), "not a tar.gz"},
		{"tar.gz", sending(archiveOf(tar.Header{Name: "../keep/t.csv"})), "outside its folder"},
	} {
		files, _, err := fetched(t, served(t, c.handle), oneFile(c.form))
		if err == nil || !strings.Contains(err.Error(), c.want) || files != nil {
			t.Errorf("want %q, got %v and the files %v", c.want, err, files)
		}
	}
}

func TestUnconfirmedDigestOnlyWarns(t *testing.T) {
	entry := oneFile("plain")
	entry.Download.Unconfirmed = true
	files, outcome, err := fetched(t, served(t, sending("other")), entry)
	if err != nil || len(files) != 2 || !strings.Contains(outcome.Warning, "is kept") {
		t.Error(files, outcome, err)
	}
}

func TestWhatIsThereStays(t *testing.T) {
	f, dir := served(t,
		func(http.ResponseWriter, *http.Request) { t.Error("nothing should be asked for") }), t.TempDir()
	for content, wrong := range map[string]bool{"hello": false, "my own": true} {
		if err := os.WriteFile(filepath.Join(dir, "t.csv"), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		outcome, err := f.Fetch(t.Context(), oneFile("plain"), dir)
		after, _ := os.ReadFile(filepath.Join(dir, "t.csv"))
		if !outcome.Present || (err != nil) != wrong || string(after) != content {
			t.Error(content, outcome, err)
		}
	}
}

func TestInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f, dir := served(t, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() }), t.TempDir()
	_, err := f.Fetch(ctx, oneFile("plain"), dir)
	if left, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Error(left, err)
	}
}

const dumpOfTenRows = "dimensions:\n\tN = 1 ;\ndata:\n\n Data.IR =\n" +
	" 1, 0,\n 0, 2, 3, 0, 0, 4, 5, 0, 0, 6, 7, 0, 0, 8, 9, 0, 0, 10 ;\n\n Data.SamplingRate = 48000 ;\n}"

func TestParseDumpPairsTheEarsThatPlayed(t *testing.T) {
	got, err := parseDump(dumpOfTenRows)
	want := (audio.Recording{Rate: 48000, Channels: [][]float32{{3}, {4}}})
	if err != nil || !reflect.DeepEqual(got[1], want) {
		t.Error(got, err)
	}
}

func FuzzParseDump(f *testing.F) {
	f.Add(dumpOfTenRows)
	f.Fuzz(func(t *testing.T, dump string) {
		if got, err := parseDump(dump); err == nil && len(got) != fittings {
			t.Fatal(got)
		}
	})
}

func sharedData(t *testing.T) string {
	if os.Getenv("EARMARK_DATA") == "" {
		t.Skip("needs EARMARK_DATA")
	}
	return os.Getenv("EARMARK_DATA")
}

func TestCatalogueDigests(t *testing.T) {
	for _, entry := range datasets.All() {
		if got, err := Digest(t.Context(), filepath.Join(sharedData(t), entry.Name)); got != entry.Download.Digest {
			t.Errorf("%s has the digest %s: %v", entry.Name, got, err)
		}
	}
}

func TestSOFAGivesTheKnownSamples(t *testing.T) {
	data, dir := sharedData(t), t.TempDir()
	if _, err := exec.LookPath("ncdump"); err != nil {
		t.Skip("needs ncdump")
	}
	entry, _ := datasets.Find("ari-hpir")
	entry.Download.Files = []string{"hpir_nh2.sofa", "hpir_nh22.sofa", "hpir_nh236.sofa", "hpir_nh1002.sofa"}
	_, err := served(t, http.FileServer(http.Dir(filepath.Join(data, "ari-sofa"))).ServeHTTP).Fetch(t.Context(), entry,
		dir)
	if err != nil {
		t.Fatal(err)
	}
	listing, _ := source.List(t.Context(), dir)
	if len(listing.Files) != 20 {
		t.Fatal(listing)
	}
	for _, name := range listing.Files {
		got, err := audio.Read(filepath.Join(dir, name), nil)
		want, _ := audio.Read(filepath.Join(data, "ari-hpir", name), nil)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Error(name, "differs", err)
		}
	}
}
