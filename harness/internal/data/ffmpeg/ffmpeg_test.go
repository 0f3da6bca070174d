package ffmpeg

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"earmark/harness/internal/engine/cache"
)

func TestAFileIsDecodedOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "long.aiff")
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("needs ffmpeg")
	}
	if err := exec.Command("ffmpeg", "-f", "lavfi", "-i", "anoisesrc=d=8", path).Run(); err != nil {
		t.Fatal(err)
	}
	store, _ := cache.OpenWork(t.TempDir())
	programs := os.Getenv("PATH")
	read := func(hasFFmpeg bool) []byte {
		t.Helper()
		t.Setenv("PATH", map[bool]string{true: programs, false: t.TempDir()}[hasFFmpeg])
		file, _ := os.Open(path)
		defer file.Close() //nolint:errcheck // it was only read
		info, _ := file.Stat()
		stream, err := Open(File{file, info, 0}, store)
		if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(io.NewSectionReader(stream, 0, stream.Size))
		if err != nil || len(content) < 8*48000*4 {
			t.Fatal(len(content), err)
		}
		return content
	}
	first := read(true)
	sources.Clear()
	if !bytes.Equal(read(false), first) {
		t.Error("a later run found other sound in the cache")
	}
	sources.Clear()
	build := Build
	Build = func() string { return "another version" }
	file, _ := os.Open(path)
	info, _ := file.Stat()
	if _, err := Open(File{file, info, 0}, store); !errors.Is(errors.Join(err, file.Close()), ErrMissing) {
		t.Error("the cache gave one version's sound to another:", err)
	}
	Build = build
	read(false)
	if err := store.Clear(); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(read(true), first) || !bytes.Equal(read(false), first) {
		t.Error("the sound changed when the cache lost it")
	}
}

const log = `[info] Input #0, mp3, from 'file:a':
[info]   Duration: 00:01:02.50, start: 0.000000, bitrate: 78 kb/s
#tb 0: 1/16000
#codec_id 0: aac
0,      -1024,      -1024,     1024,      468, 0x03c2dfde, F=0x5, S=1,       10
0,      15360,      15360,      640,      533, 0xf51b04f7
[info] size=      64kB
`

func TestReadTrack(t *testing.T) {
	if got := readTrack(log); got != (Track{"aac", time.Second, 62200 * time.Millisecond}) {
		t.Errorf("%+v", got)
	}
}

func FuzzOgg(f *testing.F) {
	f.Add("OggS" + strings.Repeat("\x00", 22) + "\x01\x02ab")
	f.Fuzz(func(t *testing.T, content string) {
		if err := checkOgg(strings.NewReader(content)); err != nil && !strings.HasPrefix(content, "OggS") {
			t.Fatal(err)
		}
	})
}

func FuzzLog(f *testing.F) {
	f.Add(log + "[ogg @ 0x1] [error] CRC mismatch!\n")
	f.Fuzz(func(t *testing.T, log string) {
		if track := readTrack(log); track.Least < 0 || len(firstComplaint(log)) > len(log) {
			t.Fatal(track)
		}
	})
}
