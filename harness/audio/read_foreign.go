package audio

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/internal/shell"
)

// foreignFormats are known by sight, so that an error can name them and a dataset does not overlook them.
var foreignFormats = []struct {
	name       string
	magicAt    int
	magic      string
	extensions []string
}{
	{"MP3", 0, "", []string{".mp3", ".mp2"}},
	{"MPEG-4 (AAC or Apple Lossless)", 4, "ftyp", []string{".m4a", ".mp4", ".aac", ".3gp", ".3ga", ".mov", ".qta"}},
	{"Ogg (Vorbis or Opus)", 0, "OggS", []string{".ogg", ".oga", ".opus", ".spx"}},
	{"AIFF", 8, "AIF", []string{".aif", ".aiff", ".aifc"}},
	{"Core Audio (CAF)", 0, "caff", []string{".caf"}},
	{"Sun AU", 0, ".snd", []string{".au", ".snd"}},
	{"NIST SPHERE", 0, "NIST_1A", []string{".sph", ".nist"}},
	{"Wave64", 0, "riff\x2E\x91", []string{".w64"}},
	{"AMR", 0, "#!AMR", []string{".amr", ".awb"}},
	{"Windows Media", 0, "\x30\x26\xB2\x75", []string{".wma"}},
	{"WebM or Matroska", 0, "\x1A\x45\xDF\xA3", []string{".webm", ".weba", ".mka", ".mkv"}},
	{"WavPack", 0, "wvpk", []string{".wv"}},
	{"Monkey's Audio", 0, "MAC \x96", []string{".ape"}},
	{"AC-3", 0, "", []string{".ac3"}},
	{"GSM 6.10", 0, "", []string{".gsm"}},
	{"Digital Speech Standard", 0, "", []string{".dss", ".ds2"}},
	{"SOFA (HDF5)", 0, "\x89HDF", []string{".sofa"}},
}

var ownExtensions = []string{".wav", ".wave", ".bwf", ".rf64", ".flac"}

// IsRawName reports whether a file's extension is one that headerless PCM goes by.
func IsRawName(path string) bool {
	return slices.Contains([]string{".raw", ".pcm"}, strings.ToLower(filepath.Ext(path)))
}

// HasSoundName reports whether a file's extension is that of a sound format, readable or not.
func HasSoundName(path string) bool {
	return slices.Contains(ownExtensions, strings.ToLower(filepath.Ext(path))) || IsRawName(path) ||
		HasForeignName(path)
}

// HasForeignName reports whether a file's extension is that of a sound format which has to be converted.
func HasForeignName(path string) bool { return foreignFormat(path, nil) != "" }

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

func (f *File) unsupported(format string) error {
	if strings.HasPrefix(format, "SOFA") {
		return fmt.Errorf("earmark does not read %s; save each response as a WAV file "+
			"(ncdump -v Data.IR %s prints them)", format, shell.Path(f.path))
	}
	return fmt.Errorf("earmark reads WAV and FLAC, and this is %s; %s", format, f.conversion())
}

func (f *File) conversion() string {
	extension, wanted := filepath.Ext(f.path), ".wav"
	if strings.EqualFold(extension, wanted) {
		wanted = ".flac"
	}
	target := strings.TrimSuffix(f.path, extension) + wanted
	return fmt.Sprintf("convert it with: ffmpeg -i %s %s", shell.Path(f.path), shell.Path(target))
}
