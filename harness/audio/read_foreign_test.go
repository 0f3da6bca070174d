package audio

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// folder runs programs among its files. It holds a.wav: 1 s of a sweep at 16 kHz.
type folder struct {
	*testing.T
	dir   string
	sweep []float32
}

func newFolder(t *testing.T) folder {
	f := folder{t, t.TempDir(), make([]float32, 16000)}
	for i := range f.sweep {
		second := float64(i) / 16000
		f.sweep[i] = float32(math.Round(8000*math.Sin(2*math.Pi*(200+1400*second)*second))) / 32768
	}
	if err := WriteWAV(f.path("a.wav"), Recording{Rate: 16000, Channels: [][]float32{f.sweep}}, ""); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) run(line string) []byte {
	words := strings.Fields(line)
	if _, err := exec.LookPath(words[0]); err != nil {
		f.Skip("needs", words[0])
	}
	command := exec.Command(words[0], words[1:]...)
	command.Dir = f.dir
	out, err := command.Output()
	if err != nil {
		f.Fatal(line, err)
	}
	return out
}

func (f folder) content(name string) []byte {
	content, err := os.ReadFile(f.path(name))
	if err != nil {
		f.Fatal(err)
	}
	return content
}

// Each file is renamed .wav, as its content alone must tell the format.
func TestReadWhatFFmpegMade(t *testing.T) {
	f := newFolder(t)
	f.run("ffmpeg -i a.wav a.m4a a.mp3 a.opus a.webm -c:a libvorbis a.ogg -c:a aac a.3gp a.aiff a.caf " +
		"-c:a alac alac.m4a -c:a flac a.oga")
	f.run("sox a.wav a.sph")
	for name, want := range map[string]string{
		"a.m4a": "MPEG-4 aac", "a.3gp": "MPEG-4 aac", "a.mp3": "MP3 mp3", "a.opus": "Ogg opus", "a.webm": "WebM opus",
		"a.ogg": "Ogg vorbis", "a.oga": "Ogg flac", "alac.m4a": "MPEG-4 alac", "a.aiff": "AIFF pcm_s16be",
		"a.caf": "CAF pcm_s16be", "a.sph": "NIST SPHERE pcm_s16le",
	} {
		file, err := Open(savedAs(t, "-it's: 100%.wav", string(f.content(name))), nil)
		if err != nil {
			t.Fatal(name, err)
		}
		got, err := file.Read(0, file.Length)
		file.Close()
		if err != nil || file.Format != want || got.Rate != 16000 || file.Length != 16000 {
			t.Errorf("%s: %+v, %v", name, file.Header, err)
			continue
		}
		difference := slices.Clone(got.Channels[0])
		for i := range difference {
			difference[i] -= f.sweep[i]
		}
		// A shift by one sample would leave 0.6 of the level.
		if left := Level(difference) / Level(f.sweep); left > 0.2 || file.Lossy != (left > 0) {
			t.Errorf("%s differs by %.3f of its level, and Lossy is %v", name, left, file.Lossy)
		}
	}
}

func TestReadRefusesDamageThatFFmpegPassesOver(t *testing.T) {
	f := newFolder(t)
	f.run("ffmpeg -i a.wav a.mp3 a.aiff a.webm -page_duration 100000 a.opus")
	for _, name := range []string{"a.mp3", "a.aiff", "a.webm", "a.opus"} {
		content := f.content(name)
		if name == "a.opus" {
			content[len(content)/2]++
		} else {
			content = content[:len(content)/2]
		}
		_, err := Read(savedAs(t, name, string(content)), nil)
		if err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestOggPagesAreWholeAndInOrder(t *testing.T) {
	f := newFolder(t)
	f.run("ffmpeg -i a.wav -page_duration 100000 a.opus")
	pages := strings.Split(string(f.content("a.opus")), "OggS")
	join := func(parts ...[]string) string { return strings.Join(slices.Concat(parts...), "OggS") }
	whole := join(pages)
	for name, content := range map[string]string{
		"cut":      whole[:len(whole)-20],
		"missing":  join(pages[:5], pages[6:]),
		"repeated": join(pages[:6], pages[5:]),
		"zeroed":   join(pages[:5]) + strings.Repeat("\x00", len(pages[5])+4) + "OggS" + join(pages[6:]),
	} {
		if _, err := Read(savedAs(t, "a.opus", content), nil); err == nil || !strings.Contains(err.Error(), "page") {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, content := range []string{whole + "TAG" + strings.Repeat("t", 125), join(pages[:7])} {
		if _, err := Read(savedAs(t, "a.opus", content), nil); err != nil {
			t.Error("whole pages:", err)
		}
	}
}

// The lengths are those that ffmpeg decodes.
func TestIntactFilesAreRead(t *testing.T) {
	newFolder(t).run("ffmpeg -version")
	for name, length := range map[string]int{"badart": 88237, "emptycomm": 88237, "nobom": 88237, "trim": 6673} {
		if got, err := Read("testdata/"+name+".mp3", nil); err != nil || len(got.Channels[0]) != length {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := Read("testdata/dtx.amr", nil); err == nil || !strings.Contains(err.Error(), "silence frames") {
		t.Error(err)
	}
}

func TestFFmpegOpensNoOtherFile(t *testing.T) {
	f := newFolder(t)
	if err := os.WriteFile(f.path("list.mp3"), []byte("ffconcat version 1.0\nfile a.wav\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	f.run("ffmpeg -i list.mp3 -f null -") // by itself, it follows the list
	if _, err := Read(f.path("list.mp3"), nil); err == nil || !strings.Contains(err.Error(), "whitelist") {
		t.Error(err)
	}
}

// flac -t refuses each of these.
func TestReadChecksFLAC(t *testing.T) {
	f := newFolder(t)
	f.run("flac -s --no-padding --no-seektable --blocksize=64 a.wav")
	const lengthAt, sumAt, sumSize = 22, 26, 16
	whole := f.content("a.flac")
	erased := func(from, to int) []byte { return slices.Concat(whole[:from], make([]byte, to-from), whole[to:]) }
	swapped := func(content []byte) []byte {
		// A header: the sync code, codes for a small block at 16 kHz and for 16-bit mono, and the frame's number.
		start := func(frame byte) int { return bytes.Index(content, []byte{0xFF, 0xF8, 0x65, 0x08, frame}) }
		a, b, c := start(5), start(6), start(7)
		return slices.Concat(content[:a], content[b:c], content[a:b], content[c:])
	}
	piped := erased(lengthAt, sumAt+sumSize)
	for name, content := range map[string][]byte{
		"wrong sum":                 erased(sumAt, sumAt+4),
		"wrong sum, unknown length": erased(lengthAt, sumAt+4),
		"swapped":                   swapped(whole),
		"swapped, no sum":           swapped(erased(sumAt, sumAt+sumSize)),
		"cut, unknown length":       piped[:len(piped)-9],
	} {
		_, err := Read(savedAs(t, "x.flac", string(content)), nil)
		if err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, content := range []string{string(piped), string(whole) + "TAG" + strings.Repeat("t", 125)} {
		if got, err := Read(savedAs(t, "x.flac", content), nil); err != nil || !slices.Equal(got.Channels[0], f.sweep) {
			t.Error("a whole file:", err)
		}
	}
}
