package ffmpeg

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// judge reads what ffmpeg said of one file, with its list of packets. The error is that of the process.
func judge(log string, exit error) (Track, error) {
	if strings.Contains(log, "dtx mode is not implemented") {
		return Track{}, errors.New("it stores pauses as AMR silence frames (DTX), which ffmpeg drops, so that later " +
			"sound would move; convert it to WAV with sox, or with `ffmpeg -c:a libopencore_amrnb -i IN OUT.wav`")
	}
	if complaint := firstComplaint(log); complaint != "" {
		exit = errors.New(complaint)
	}
	if exit != nil {
		return Track{}, fmt.Errorf("ffmpeg cannot decode it (%w); copy it again, as it may be damaged or cut short",
			exit)
	}
	return readTrack(log), nil
}

// splitLog gives each of several inputs the lines that it would have had alone, or returns nil if it cannot tell.
// Ffmpeg opens and then describes one input after the other. What it says once all are open may be of any.
func splitLog(log string, inputs int) []string {
	logs, described := make([]string, inputs), 0
	var decoding strings.Builder
	for line := range strings.Lines(log) {
		if strings.HasPrefix(line, "[info] Input #") {
			described++
		}
		switch {
		case described > inputs:
			return nil
		case described > 0 && (containerLine.MatchString(line) || durationLine.MatchString(line)):
			logs[described-1] += line
		case strings.HasPrefix(line, "[info] "):
		case described < inputs:
			logs[described] += line
		default:
			decoding.WriteString(line)
		}
	}
	if described < inputs {
		return nil
	}
	for i := range logs {
		logs[i] += decoding.String()
	}
	return logs
}

var (
	complaintLine = regexp.MustCompile(`(?m)^((?:\[[^]\n]* @ [^]\n]*\] )*)\[(?:error|fatal|panic)\] (.*\S)`)
	containerLine = regexp.MustCompile(`(?m)^\[info\] Input #\d+, (\w+)`)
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
