package ffmpeg

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// ErrMissing says how to install the program.
var ErrMissing = errors.New("the program ffmpeg is not on the PATH; install it with `sudo apt install ffmpeg`, " +
	"`brew install ffmpeg`, `winget install ffmpeg` or `conda install -c conda-forge ffmpeg`")

// Installed reports whether the program is on the PATH.
func Installed() bool {
	_, err := exec.LookPath("ffmpeg")
	return err == nil
}

// Build is all that the program says of its version and libraries, or nothing if it is missing.
// Versions decode some codecs differently, so it belongs in every key of decoded sound.
var Build = sync.OnceValue(func() string {
	text, _ := exec.Command("ffmpeg", "-version").Output() // decoding reports what is wrong
	return string(text)
})

// Version is such as "5.1.6-0+deb12u1".
func Version() string {
	version, _, _ := strings.Cut(strings.TrimPrefix(Build(), "ffmpeg version "), " ")
	return version
}

// demuxers are the containers that ffmpeg may read. None of them refers to another file or an
// address, as a playlist does.
const demuxers = "aac,ac3,aiff,amr,ape,asf,au,caf,dss,eac3,flac,gsm,matroska,mov,mp3,nistsphere,ogg,w64,wav,wv"

// run has ffmpeg write a file's first sound track as a WAV stream of floats, at the given rate unless that is 0.
func run(path string, rate int, consume func(wav io.Reader) error) (Track, error) {
	args := []string{
		"-nostdin", "-hide_banner", "-nostats", "-loglevel", "repeat+level+info", "-xerror",
		"-protocol_whitelist", "file", "-format_whitelist", demuxers, "-err_detect", "crccheck", "-i", "file:" + path,
		// The list of packets names the codec, and says where the sound ends.
		"-map", "0:a:0", "-codec", "copy", "-flush_packets", "1", "-f", "framecrc", "pipe:2",
		"-map", "0:a:0", "-codec", "pcm_f32le", "-map_metadata", "-1",
	}
	if rate > 0 {
		args = append(args, "-ar", strconv.Itoa(rate))
	}
	command := exec.Command("ffmpeg", append(args, "-f", "wav", "pipe:1")...)
	command.Env = append(command.Environ(), "AV_LOG_FORCE_NOCOLOR=1")
	var log bytes.Buffer
	command.Stderr = &log
	wav, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return Track{}, ErrMissing
	}
	if err != nil {
		return Track{}, err
	}
	if err := consume(wav); err != nil {
		_ = command.Process.Kill() // it may have ended already
		_ = command.Wait()
		return Track{}, err
	}
	err = command.Wait()
	if strings.Contains(log.String(), "dtx mode is not implemented") {
		return Track{}, errors.New("it stores pauses as AMR silence frames (DTX), which ffmpeg drops, so that later " +
			"sound would move; convert it to WAV with sox, or with `ffmpeg -c:a libopencore_amrnb -i IN OUT.wav`")
	}
	if complaint := firstComplaint(log.String()); complaint != "" {
		err = errors.New(strings.TrimPrefix(complaint, "file:"+path+": "))
	}
	if err != nil {
		return Track{}, fmt.Errorf("ffmpeg cannot decode it (%w); copy it again, as it may be damaged or cut short",
			err)
	}
	return readTrack(log.String()), nil
}

var (
	complaintLine = regexp.MustCompile(`(?m)^((?:\[[^]\n]* @ [^]\n]*\] )*)\[(?:error|fatal|panic)\] (.*\S)`)
	containerLine = regexp.MustCompile(`(?m)^\[info\] Input #0, (\w+)`)
	durationLine  = regexp.MustCompile(`(?m)^\[info\]   Duration: (\d+):(\d+):([\d.]+),(?: start: ([\d.]+))?`)
	codecLine     = regexp.MustCompile(`(?m)^#codec_id 0: (\w+)`)
	timeBaseLine  = regexp.MustCompile(`(?m)^#tb 0: (\d+)/(\d+)`)
	packetLine    = regexp.MustCompile(`^0, *-?\d+, *(-?\d+), *(\d+),`) // its time and its duration
)

// firstComplaint finds damage that ffmpeg passes over with the exit status 0, such as a page with a wrong checksum.
// While it opens a file, it also complains of tags and covers, which are no part of the sound. There, only
// the container's own complaints count, unless that is MP3's, whose header is nothing but tags.
func firstComplaint(log string) string {
	opened, container := 0, ""
	if at := containerLine.FindStringSubmatchIndex(log); at != nil {
		opened, container = at[0], log[at[2]:at[3]]
	}
	for _, at := range complaintLine.FindAllStringSubmatchIndex(log, -1) {
		speaker := log[at[2]:at[3]]
		if at[0] >= opened || container != "mp3" && strings.HasPrefix(speaker, "["+container) {
			return log[at[4]:at[5]]
		}
	}
	return ""
}

// Track is what the container says about the sound.
type Track struct {
	Codec string // as ffmpeg names it
	// End is where an AAC track ends, which is before the encoder's padding does. It is 0 for other codecs.
	End time.Duration
	// Least is how long the sound must last if the file is whole, or 0 where its header does not tell.
	Least time.Duration
}

// Lossless reports whether the codec keeps every sample as it was.
func (t Track) Lossless() bool {
	isLinear := strings.HasPrefix(t.Codec, "pcm_") && !strings.HasSuffix(t.Codec, "law")
	return isLinear || slices.Contains([]string{"alac", "ape", "flac", "shorten", "wavpack", "wmalossless"}, t.Codec)
}

// overstatement is by how much the duration that ffmpeg prints may exceed that of a whole file, for the containers
// in which it notices no cut. It is rounded to 10 ms, and that of MP3 includes the encoder's delay and padding.
var overstatement = map[string]time.Duration{
	"aiff": 10 * time.Millisecond, "au": 10 * time.Millisecond, "nistsphere": 10 * time.Millisecond,
	"mp3": 300 * time.Millisecond,
}

func readTrack(log string) Track {
	var track Track
	if found := codecLine.FindStringSubmatch(log); found != nil {
		track.Codec = found[1]
	}
	if track.Codec == "aac" {
		track.End = endOfPackets(log)
	}
	container, stated := containerLine.FindStringSubmatch(log), durationLine.FindStringSubmatch(log)
	if container == nil || stated == nil || strings.Contains(log, "Estimating duration from bitrate") {
		return track
	}
	if slack, known := overstatement[container[1]]; known {
		duration, _ := time.ParseDuration(stated[1] + "h" + stated[2] + "m" + stated[3] + "s") // or else 0
		// An MP3 that was trimmed without re-encoding skips its start.
		skipped, _ := time.ParseDuration(stated[4] + "s")
		track.Least = max(0, duration-skipped-slack)
	}
	return track
}

func endOfPackets(log string) time.Duration {
	base := timeBaseLine.FindStringSubmatch(log)
	last := packetLine.FindStringSubmatch(log[strings.LastIndex(log, "\n0,")+1:])
	if base == nil || last == nil {
		return 0
	}
	number := func(digits string) float64 {
		value, _ := strconv.ParseFloat(digits, 64)
		return value
	}
	ticks := number(last[1]) + number(last[2])
	return time.Duration(ticks * number(base[1]) / number(base[2]) * float64(time.Second))
}
