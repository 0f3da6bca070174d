package ffmpeg

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"earmark/harness/internal/engine/cache"
)

// DecodeTogether spares [Open] a process for each of the files: to start one takes far longer than to decode a
// short take. It reports nothing. A file that is in any doubt is left to Open, which decodes it alone.
func DecodeTogether(files []File, store *cache.Store) {
	if runtime.GOOS == "windows" { // where a process inherits no further pipes
		return
	}
	var pending []*source
	for _, file := range files {
		if s := file.source(); s.mutex.TryLock() {
			defer s.mutex.Unlock()
			if s.lookUp(file, store) == nil && s.summary == nil {
				pending = append(pending, s)
			}
		}
	}
	decodeHalving(pending, store)
}

// decodeHalving tries each half by itself where ffmpeg does not say which file is at fault.
// It returns false if ffmpeg was interrupted or did not start.
func decodeHalving(files []*source, store *cache.Store) bool {
	if len(files) < 2 {
		return true
	}
	err := decodeMany(files, store)
	const interrupted = 255 // ffmpeg's status after a signal that it caught; after any other, there is none
	exit, exited := errors.AsType[*exec.ExitError](err)
	if errors.Is(err, errDoubt) || exited && exit.Exited() && exit.ExitCode() != interrupted {
		half := len(files) / 2
		return decodeHalving(files[:half], store) && decodeHalving(files[half:], store)
	}
	return err == nil
}

var errDoubt = errors.New("ffmpeg complains of one of the files")

// decodeMany finishes all of the files or none. Each has two pipes, so that even a killed process leaves nothing.
func decodeMany(files []*source, store *cache.Store) error {
	var log strings.Builder
	program := command(files, func(i int) (packets, wav int) { return stderr + 1 + 2*i, stderr + 2 + 2*i })
	program.Stderr = &log
	outputs, err := startWithPipes(program, 2*len(files))
	if err != nil {
		return err
	}
	packets, sizes := make([]strings.Builder, len(files)), make([]int64, len(files))
	errs := make([]error, len(outputs))
	var readers sync.WaitGroup
	for i, output := range outputs {
		readers.Go(func() {
			if i%2 == 0 {
				_, errs[i] = io.Copy(&packets[i/2], output)
			} else {
				sizes[i/2], errs[i] = files[i/2].keepBlocks(output, store)
			}
			if errs[i] != nil {
				_ = program.Process.Kill() // it may have ended already
			}
		})
	}
	readers.Wait()
	closeAll(outputs)
	if err := errors.Join(program.Wait(), errors.Join(errs...)); err != nil {
		return err
	}

	said := log.String()
	for _, s := range files {
		said = s.withoutName(said)
	}
	logs, tracks := splitLog(said, len(files)), make([]Track, len(files))
	if logs == nil {
		return errDoubt
	}
	for i := range files {
		if tracks[i], err = judge(logs[i]+packets[i].String(), nil); err != nil {
			return errDoubt
		}
	}
	for i, s := range files {
		s.finish(summary{tracks[i], sizes[i], timeOf(program) / time.Duration(len(files))}, store)
	}
	return nil
}

// startWithPipes returns what the program writes to the descriptors after its standard error.
func startWithPipes(program *exec.Cmd, count int) (outputs []*os.File, err error) {
	defer func() {
		closeAll(program.ExtraFiles)
		if err != nil {
			closeAll(outputs)
		}
	}()
	for range count {
		output, input, err := os.Pipe()
		if err != nil {
			return outputs, err
		}
		outputs, program.ExtraFiles = append(outputs, output), append(program.ExtraFiles, input)
	}
	return outputs, program.Start()
}

func closeAll(pipes []*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close() // nothing was written here
	}
}
