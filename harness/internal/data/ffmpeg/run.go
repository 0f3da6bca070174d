package ffmpeg

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"earmark/harness/internal/engine/cache"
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

// command has ffmpeg write two things of each file's first sound track: a list of its packets, which names the codec
// and says where the sound ends, and a WAV stream of floats. They go to the descriptors that outputs gives.
func command(files []*source, outputs func(file int) (packets, wav int)) *exec.Cmd {
	args := []string{
		"-nostdin", "-hide_banner", "-nostats", "-loglevel", "repeat+level+info", "-xerror", "-filter_threads", "1",
	}
	for _, s := range files { // options hold for one input only
		args = append(args, "-protocol_whitelist", "file", "-format_whitelist", demuxers, "-err_detect", "crccheck",
			"-threads", "1", "-i", "file:"+s.path)
	}
	for i, s := range files {
		track := strconv.Itoa(i) + ":a:0"
		packets, wav := outputs(i)
		args = append(args, "-map", track, "-codec", "copy")
		if packets == stderr {
			args = append(args, "-flush_packets", "1") // so that no line of the log falls into one of the list
		}
		args = append(args, "-f", "framecrc", "pipe:"+strconv.Itoa(packets),
			"-map", track, "-codec", "pcm_f32le", "-map_metadata", "-1")
		if s.rate > 0 {
			args = append(args, "-ar", strconv.Itoa(s.rate))
		}
		args = append(args, "-flush_packets", "0", "-f", "wav", "pipe:"+strconv.Itoa(wav))
	}
	program := exec.Command("ffmpeg", args...)
	program.Env = append(program.Environ(), "AV_LOG_FORCE_NOCOLOR=1")
	return program
}

const stdout, stderr = 1, 2

// decode fills the cache, with a process for this file alone. The spool takes what the cache cannot.
func (s *source) decode(store *cache.Store) error {
	var log strings.Builder
	program := command([]*source{s}, func(int) (packets, wav int) { return stderr, stdout })
	program.Stderr = &log
	wav, err := program.StdoutPipe()
	if err == nil {
		err = program.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return ErrMissing
	}
	if err != nil {
		return err
	}
	size, err := s.keepBlocks(wav, store)
	if err != nil {
		_ = program.Process.Kill() // it may have ended already
		_ = program.Wait()
		return err
	}
	exit := program.Wait()
	track, err := judge(s.withoutName(log.String()), exit)
	if err == nil {
		s.finish(summary{track, size, timeOf(program)}, store)
	}
	return err
}

func timeOf(ended *exec.Cmd) time.Duration {
	return ended.ProcessState.UserTime() + ended.ProcessState.SystemTime()
}

// withoutName takes the file's name out of a log, as it may read like anything that ffmpeg says.
func (s *source) withoutName(log string) string {
	return strings.NewReplacer("'file:"+s.path+"'", "it", "file:"+s.path+": ", "").Replace(log)
}
