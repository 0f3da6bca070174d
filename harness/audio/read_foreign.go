package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/internal/base/lfs"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/ffmpeg"
	"earmark/harness/internal/engine/cache"
)

const sofa = "SOFA"

// foreignFormats are the containers that are left to ffmpeg. A file's first bytes
// decide which it is; its extension does only where they tell nothing.
var foreignFormats = []struct {
	name       string
	magicAt    int
	magic      string
	extensions []string
}{
	{"MP3", 0, "", []string{".mp3", ".mp2"}},
	{"AAC", 0, "", []string{".aac"}},
	{"MPEG-4", 4, "ftyp", []string{".m4a", ".m4b", ".mp4", ".3gp", ".3gpp", ".3g2", ".3ga", ".mov", ".qta"}},
	{"Ogg", 0, "OggS", []string{".ogg", ".oga", ".opus", ".spx"}},
	{"AIFF", 8, "AIF", []string{".aif", ".aiff", ".aifc"}},
	{"CAF", 0, "caff", []string{".caf"}},
	{"Sun AU", 0, ".snd", []string{".au", ".snd"}},
	{"NIST SPHERE", 0, "NIST_1A", []string{".sph", ".nist"}},
	{"Wave64", 0, "riff\x2E\x91", []string{".w64"}},
	{"AMR", 0, "#!AMR", []string{".amr", ".awb"}},
	{"Windows Media", 0, "\x30\x26\xB2\x75", []string{".wma"}},
	{"WebM", 0, "\x1A\x45\xDF\xA3", []string{".webm", ".weba", ".mka", ".mkv"}},
	{"WavPack", 0, "wvpk", []string{".wv"}},
	{"Monkey's Audio", 0, "MAC \x96", []string{".ape"}},
	{"AC-3", 0, "", []string{".ac3"}},
	{"GSM 6.10", 0, "", []string{".gsm"}},
	{"Digital Speech Standard", 0, "", []string{".dss", ".ds2"}},
	{sofa, 0, "\x89HDF", []string{".sofa"}},
}

var ownExtensions = []string{".wav", ".wave", ".bwf", ".rf64", ".flac"}

// IsRawName reports whether a file's extension is one that headerless PCM goes by.
func IsRawName(path string) bool {
	return slices.Contains([]string{".raw", ".pcm"}, strings.ToLower(filepath.Ext(path)))
}

// HasSoundName reports whether a file's extension is that of a sound format.
func HasSoundName(path string) bool {
	return slices.Contains(ownExtensions, strings.ToLower(filepath.Ext(path))) || IsRawName(path) ||
		HasForeignName(path)
}

// HasForeignName reports whether a file's extension is that of a sound format which needs ffmpeg.
func HasForeignName(path string) bool { return foreignFormat(path, nil) != "" }

// NeedsFFmpeg reports whether a file that begins so may be left to that program.
func NeedsFFmpeg(path string, start []byte, raw *RawFormat) bool {
	return !isWAV(start) && !hasAt(start, 0, "fLaC") && (raw == nil || foreignFormat(path, start) != "")
}

func foreignFormat(path string, magic []byte) string {
	byName, extension := "", strings.ToLower(filepath.Ext(path))
	for _, format := range foreignFormats {
		if format.magic != "" && hasAt(magic, format.magicAt, format.magic) {
			return format.name
		}
		if slices.Contains(format.extensions, extension) {
			byName = format.name
		}
	}
	return byName
}

// frameFormat knows the formats that begin with a mere sync word. Headerless PCM can begin alike.
func frameFormat(magic []byte) string {
	switch {
	case len(magic) < 3 || magic[0] != 0xFF || magic[1] == 0xFF:
		return ""
	case magic[1]&0xF6 == 0xF0:
		return "AAC"
	case magic[1]&0xE6 == 0xE2 && magic[2] < 0xF0:
		return "MP3"
	}
	return ""
}

// openForeign has ffmpeg decode the file, and reads the outcome as a WAV file.
func (f *File) openForeign(container string) error {
	if container == sofa {
		return fmt.Errorf("earmark does not read SOFA (HDF5); save each response as a WAV file "+
			"(ncdump -v Data.IR %s prints them)", wording.ShellPath(f.path))
	}
	stream, err := ffmpeg.Open(f.bytes.forFFmpeg(), f.cache)
	if errors.Is(err, ffmpeg.ErrMissing) {
		return fmt.Errorf("this is %s, which needs ffmpeg, but %w", container, err)
	}
	if err != nil {
		return err
	}
	f.bytes.content, f.bytes.size, f.bytes.held = stream, stream.Size, nil
	if err := f.openWAV(0); err != nil {
		return err
	}
	if f.seconds(f.Length) < stream.Least.Seconds() {
		return fmt.Errorf("the %s file is cut short: it has %.2f s of sound, and should have at least %.2f s; "+
			"copy it again", container, f.seconds(f.Length), stream.Least.Seconds())
	}
	const longestAACFrame = 2048
	if padding := f.Length - Samples(stream.End, f.Rate); stream.End > 0 && padding > 0 && padding < longestAACFrame {
		f.Length -= padding
	}
	f.Format, f.Codec, f.Lossy = container+" "+stream.Codec, stream.Codec, !stream.Lossless()
	f.took = stream.Took
	return nil
}

// DecodeTogether has one ffmpeg process decode those of some short files that their names and content leave to it,
// so that [OpenCached] finds them done. Any fault is left for that to report.
func DecodeTogether(paths []string, store *cache.Store) {
	var files []ffmpeg.File
	for _, path := range paths {
		w, err := openWindow(path)
		if err != nil {
			continue
		}
		defer w.close()
		magic := w.peek(w.afterID3(), lfs.HeadBytes)
		isSound := len(magic) > 0 && !lfs.IsPointer(magic) && foreignFormat(path, magic) != sofa
		if isSound && HasForeignName(path) && NeedsFFmpeg(path, magic, nil) {
			files = append(files, w.forFFmpeg())
		}
	}
	ffmpeg.DecodeTogether(files, store)
}

func (w *window) forFFmpeg() ffmpeg.File {
	return ffmpeg.File{File: w.file, Info: w.info, Rate: w.opusRate()}
}

// opusRate returns the rate of the sound that an Opus encoder was given, or else 0.
// Opus always decodes at 48 kHz, so the take has to be brought back to its own rate.
func (w *window) opusRate() int {
	const searched, rateAt = 8192, 4 // bytes; the second counts from the end of the name
	_, head, _ := bytes.Cut(w.peek(0, searched), []byte("OpusHead"))
	if len(head) < rateAt+4 {
		return 0
	}
	rate := int(binary.LittleEndian.Uint32(head[rateAt:]))
	if rate < 8000 || rate >= 48000 {
		return 0
	}
	return rate
}
