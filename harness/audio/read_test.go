package audio

import (
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"earmark/harness/internal/base/memory"
	_ "earmark/harness/internal/base/testenv"
)

func packed(values ...any) string {
	var bytes []byte
	for _, value := range values {
		bytes, _ = binary.Append(bytes, binary.LittleEndian, value)
	}
	return string(bytes)
}

func chunkOf(name, body string) string { return name + packed(uint32(len(body))) + body }

func fmtChunk(tag, channels, stride, bits uint16) string {
	return chunkOf("fmt ", packed(tag, channels, uint32(8000), 8000*uint32(stride), stride, bits))
}

func wavOf(chunks ...string) string { return chunkOf("RIFF", "WAVE"+strings.Join(chunks, "")) }

func savedAs(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

var (
	mono16, halves16 = fmtChunk(1, 1, 2, 16), packed(int16(16384), int16(-8192))
	infoTags         = chunkOf("LIST", "INFO"+chunkOf("ISFT", "abc\x00"))
)

// Each of these files holds 0.5 and -0.25.
var readableWAVs = map[string]string{
	"16-bit":           wavOf(mono16, chunkOf("data", halves16)),
	"8-bit":            wavOf(fmtChunk(1, 1, 1, 8), chunkOf("data", "\xC0\x60")),
	"24-bit":           wavOf(fmtChunk(1, 1, 3, 24), chunkOf("data", "\x00\x00\x40\x00\x00\xE0")),
	"24 high in 32":    wavOf(fmtChunk(1, 1, 4, 24), chunkOf("data", "\x00\x00\x00\x40\x00\x00\x00\xE0")),
	"float":            wavOf(fmtChunk(3, 1, 4, 32), chunkOf("data", packed(float32(0.5), float32(-0.25)))),
	"double":           wavOf(fmtChunk(3, 1, 8, 64), chunkOf("data", packed(0.5, -0.25))),
	"piped by ffmpeg":  wavOf(mono16, infoTags, "data\xFF\xFF\xFF\xFF", halves16),
	"piped by sox":     wavOf(mono16, "data\x00\xF0\xFF\x7F", halves16),
	"piped by arecord": wavOf(mono16, "data\x00\x00\x00\x80", halves16),
	"piped, then tags": wavOf(mono16, "data\x00\x00\xFF\x7F", halves16, infoTags),
	"size 0":           wavOf(mono16, "data\x00\x00\x00\x00", halves16),
	"outer size short": "RIFF\x20\x00\x00\x00WAVE" + mono16 + chunkOf("data", halves16),
	"outer size long":  "RIFF\x30\x00\x00\x00WAVE" + mono16 + chunkOf("data", halves16),
	"padded chunk":     wavOf(chunkOf("iXML", "abc"), "\x00", mono16, chunkOf("data", halves16)),
	"unpadded chunk":   wavOf(chunkOf("iXML", "abc"), mono16, chunkOf("data", halves16)),
	"large chunk":      wavOf(mono16, chunkOf("JUNK", strings.Repeat("j", 200_000)), chunkOf("data", halves16)),
	"fmt last":         wavOf(chunkOf("data", halves16), mono16),
	"tags last":        wavOf(mono16, chunkOf("data", halves16), infoTags),
	"ID3 first":        "ID3\x03\x00\x00\x00\x00\x00\x02ab" + wavOf(mono16, chunkOf("data", halves16)),
	"header counted":   wavOf(mono16, "data\x30\x00\x00\x00", halves16),
	"block size wrong": wavOf(fmtChunk(1, 1, 4, 16), chunkOf("data", halves16)),
	"two files joined": wavOf(mono16, chunkOf("data", halves16[:2]), infoTags) +
		wavOf(mono16, chunkOf("data", halves16[2:])),
	"two data chunks": wavOf(mono16, chunkOf("data", halves16[:2]), chunkOf("data", halves16[2:])),
	"ID3 last":        wavOf(mono16, chunkOf("data", halves16)) + "TAG" + strings.Repeat("t", 125),
	"zeros last":      wavOf(mono16, chunkOf("data", halves16)) + strings.Repeat("\x00", 4000),
	"RF64": "RF64\xFF\xFF\xFF\xFFWAVE" + chunkOf("ds64", packed(uint64(0), uint64(4), uint64(2), uint32(0))) +
		mono16 + "data\xFF\xFF\xFF\xFF" + halves16 + infoTags,
}

func TestReadFormsOfWAV(t *testing.T) {
	for name, content := range readableWAVs {
		got, err := Read(savedAs(t, "x.WAV", content), nil)
		want := Recording{Rate: 8000, Channels: [][]float32{{0.5, -0.25}}}
		if err != nil || got.Rate != want.Rate || !reflect.DeepEqual(got.Channels, want.Channels) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestReadLow24BitsOfSlots(t *testing.T) {
	got, err := Read(savedAs(t, "x.wav",
		wavOf(fmtChunk(1, 1, 4, 24), chunkOf("data", "\x01\x00\x00\x00\x00\x00\xE0\xFF"))), nil)
	if err != nil || !slices.Equal(got.Channels[0], []float32{1.0 / (1 << 23), -0.25}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestReadTakesNoTagsForSound(t *testing.T) {
	got, err := Read(savedAs(t, "x.wav", wavOf(mono16, chunkOf("data", ""), infoTags)), nil)
	if err != nil || len(got.Channels[0]) != 0 {
		t.Errorf("got %v, %v", got, err)
	}
}

// pipedFLAC is eight zeros, as the flac tool writes them to a pipe: without their number.
const pipedFLAC = "fLaC\x80\x00\x00\x22\x10\x00\x10\x00\x00\x00\x00\x00\x00\x00\x01\xF4\x00\xF0" +
	"\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xFF\xF8\x64\x08\x00\x07\xF6\x00\x00\x00\x6D\x4F"

func TestReadFLACOfUnknownLength(t *testing.T) {
	got, err := Read(savedAs(t, "x.flac", pipedFLAC), nil)
	want := Recording{Rate: 8000, Channels: [][]float32{make([]float32, 8)}}
	if err != nil || got.Rate != want.Rate || !reflect.DeepEqual(got.Channels, want.Channels) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestReadRefuses(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, c := range []struct{ name, content, want string }{
		{"short.wav", wavOf(mono16, "data\x32\x00\x00\x00", halves16), "cut short: it has 4 of 50 bytes"},
		{"stale.wav", wavOf(mono16, chunkOf("data", halves16)) + strings.Repeat(halves16, 20), "but 80 more follow"},
		{"mixed.wav", readableWAVs["16-bit"] + readableWAVs["8-bit"], "different formats"},
		{"gaps.wav", wavOf(fmtChunk(1, 1, 4, 16), chunkOf("data", "\x00\x00\x01\x02")), "slots of 4 bytes"},
		{"pointer.m4a", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "`git lfs pull`"},
		{"header.wav", wavOf(mono16), "lacks its fmt or data chunk"},
		{"nan.wav", wavOf(fmtChunk(3, 1, 4, 32), chunkOf("data", packed(float32(0), float32(math.NaN())))), "NaN"},
		{"inf.wav", wavOf(fmtChunk(3, 1, 8, 64), chunkOf("data", packed(1e300))), "infinite"},
		{"none.wav", wavOf(fmtChunk(1, 0, 2, 16), chunkOf("data", halves16)), "0 channels"},

		{"slots.wav", wavOf(fmtChunk(1, 1, 4, 24), chunkOf("data", "\x01\x02\x03\x04")), "slots of 4 bytes"},
		{"empty.wav", "", "empty"},
		{"phone.wav", "\x00\x00\x00\x18ftypM4A \x00\x00\x00\x00", "MPEG-4, which needs ffmpeg"},
		{"song.wav", "\xFF\xFB\x90\x00", "MP3"},
		{"tagged.mp3", "ID3\x03\x00\x00\x00\x00\x00\x00", "apt install ffmpeg"},
		{"it's.wav", wavOf(mono16, "data\x00\x01\x00\x00"), `it'\''s.flac'`},
		{"cut.flac", pipedFLAC + pipedFLAC[42:50], "damaged or cut short"},
		{"x.raw", halves16, "set dataset.raw"},
		{"x.flac", "fLaC\x00\x00", "damaged or cut short"},
	} {
		path := savedAs(t, c.name, c.content)
		_, err := Read(path, nil)
		if err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestReadRefusesLongTakesButCutsThem(t *testing.T) {
	path := savedAs(t, "long.wav", wavOf(mono16, "data\xFF\xFF\xFF\xFF", halves16))
	if err := os.Truncate(path, 2*8000*int64(MaxDuration.Seconds()+1)); err != nil {
		t.Skip(err)
	}
	file, err := Open(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.Read(0, file.Length); err == nil || !strings.Contains(err.Error(), "too long") {
		t.Errorf("whole: %v", err)
	}
	if got, err := file.Read(1, 3); err != nil || !slices.Equal(got.Channels[0], []float32{-0.25, 0}) {
		t.Errorf("cut: %v, %v", got, err)
	}
}

func TestReadRaw(t *testing.T) {
	got, err := Read(savedAs(t, "x.raw", "\x40\x00\xE0\x00"), &RawFormat{Rate: 44100, Channels: 2, Encoding: "s16be"})
	want := Recording{Rate: 44100, Channels: [][]float32{{0.5}, {-0.25}}}
	if err != nil || got.Rate != want.Rate || !reflect.DeepEqual(got.Channels, want.Channels) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := Read(savedAs(t, "x.raw", "abc"), &RawFormat{Rate: 44100, Channels: 1, Encoding: "s16le"}); err == nil {
		t.Error("half a sample was accepted")
	}
}

func TestWriteThenRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.wav")
	rapid.Check(t, func(t *rapid.T) {
		want := Recording{Rate: 44100, Channels: make([][]float32, rapid.IntRange(1, 5).Draw(t, "channels"))}
		length, stride := rapid.IntRange(0, 40_000).Draw(t, "length"), rapid.IntRange(1, 9999).Draw(t, "stride")
		for c := range want.Channels {
			want.Channels[c] = make([]float32, length)
			for i := range length {
				want.Channels[c][i] = float32(int16(i*stride+c)) / 32768
			}
		}
		if err := WriteWAV(path, want, rapid.StringN(0, 5, -1).Draw(t, "comment")); err != nil {
			t.Fatal(err)
		}
		got, err := Read(path, nil)
		if err != nil || got.Rate != want.Rate || !slices.EqualFunc(got.Channels, want.Channels, slices.Equal) {
			t.Fatalf("the samples changed: %v", err)
		}
	})
}

// TestReadAgreesWithSox has sox write each form, and decode it again to floats.
func TestReadAgreesWithSox(t *testing.T) {
	sox, err := exec.LookPath("sox")
	if err != nil {
		t.Skip("needs sox")
	}
	for _, form := range []string{
		"-b 8 x.flac", "-b 16 x.flac", "-b 24 -c 2 x.flac", "-b 16 -c 3 x.flac", "-b 24 -c 2 x.wav", "-b 32 -c 6 x.wav",
		"-b 16 -B x.wav", "-b 8 x.wav", "-e a-law x.wav", "-e mu-law x.wav", "-e float -b 64 x.wav",
	} {
		dir, words := t.TempDir(), strings.Fields(form)
		path := filepath.Join(dir, words[len(words)-1])
		run := func(args string) []byte {
			command := exec.Command(sox, strings.Fields(args)...)
			command.Dir = dir
			out, err := command.Output()
			if err != nil {
				t.Fatal(args, err)
			}
			return out
		}
		run("-R -n -r 24000 " + form + " synth 2 whitenoise sine 300 vol 0.9")
		want := memory.View[float64](run(filepath.Base(path) + " -t f64 -"))
		file, err := Open(path, nil)
		if err != nil || file.Length != 48000 || file.Rate != 24000 {
			t.Fatal(form, file, err)
		}
		for _, stretch := range [][2]int{{0, 48000}, {30001, 48000}, {5, 20000}} {
			got, err := file.Read(stretch[0], stretch[1])
			if err != nil {
				t.Fatal(form, err)
			}
			for c, channel := range got.Channels {
				for i, sample := range channel {
					if sample != float32(want[(stretch[0]+i)*file.Channels+c]) {
						t.Fatalf("%s: sample %d of channel %d differs", form, stretch[0]+i, c)
					}
				}
			}
		}
		file.Close()
		if err := os.Truncate(path, file.Stat().Size()-100); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path, nil); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%s, cut short: %v", form, err)
		}
	}
}

func TestReadAgreesWithLibsndfile(t *testing.T) {
	dir := filepath.Join(os.Getenv("EARMARK_DATA"), "wav-formats")
	table, err := os.ReadFile(filepath.Join(dir, "expected.csv"))
	if err != nil {
		t.Skip("needs EARMARK_DATA")
	}
	rows, err := csv.NewReader(strings.NewReader(string(table))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		got, err := Read(filepath.Join(dir, row[0]), nil)
		if err != nil {
			if row[1] == "read" || !strings.Contains(err.Error(), "ADPCM; convert it with: ffmpeg") {
				t.Error(err)
			}
			continue
		}
		shape := fmt.Sprint(got.Rate, len(got.Channels), len(got.Channels[0]))
		if shape != strings.Join(row[2:5], " ") {
			t.Errorf("%v: got %s", row, shape)
		}
		energy := 0.0
		for _, sample := range got.Channels[0] {
			energy += float64(sample) * float64(sample)
		}
		rms := math.Sqrt(energy / float64(len(got.Channels[0])))
		if want, err := strconv.ParseFloat(row[5], 64); err == nil && math.Abs(rms-want) > 1e-5*want {
			t.Errorf("%v: got %g", row, rms)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, content := range readableWAVs {
		f.Add([]byte(content[:min(len(content), 200)]))
	}
	f.Add([]byte(pipedFLAC))
	f.Setenv("PATH", f.TempDir()) // ffmpeg is not under test
	path := filepath.Join(f.TempDir(), "x.wav")
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(path, content, 0o644); err != nil {
			t.Fatal(err)
		}
		got, err := Read(path, nil)
		if err != nil && !strings.HasPrefix(err.Error(), path) ||
			err == nil && (got.Rate < MinFileRate || len(got.Channels) == 0) {
			t.Fatal(got.Rate, err)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, c := range []struct {
		name                   string
		channels, width, count int
	}{{"short", 1, 2, 4000}, {"3s", 1, 2, 132_300}, {"minute of 24-bit stereo", 2, 3, 5_760_000}} {
		stride := c.channels * c.width
		path := savedAs(b, "x.wav", wavOf(fmtChunk(1, uint16(c.channels), uint16(stride), uint16(8*c.width)),
			chunkOf("data", strings.Repeat("a", c.count*stride))))
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(c.count * stride))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(path, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
