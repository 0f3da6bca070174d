package audio

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"
)

// blockSamples are converted at a time: few enough to stay in the processor's cache.
const blockSamples = 1 << 14

// scratch is the working memory of one open file.
type scratch struct {
	bytes    [8 * blockSamples]byte
	integers [blockSamples]int32
	floats   [blockSamples]float32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// window shows a file through a buffer, so that a short one costs a single read.
type window struct {
	file    *os.File
	info    fs.FileInfo
	content io.ReaderAt // the file, or what ffmpeg has made of it
	size    int64       // of the content
	scratch *scratch
	start   int64  // where in the file held begins
	held    []byte // part of scratch.bytes
	err     error  // the first failure to read
}

func openWindow(path string) (*window, error) {
	// O_NONBLOCK keeps a named pipe from hanging, and spares Go four system calls.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("a folder, pipe or device, not a file")
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return &window{file: file, info: info, content: file, size: info.Size(), scratch: scratches.Get().(*scratch)}, nil
}

func (w *window) close() {
	if w.file.Close() == nil {
		scratches.Put(w.scratch)
	}
}

// peek returns n bytes, or as many as the file has. They last until the next call.
func (w *window) peek(offset int64, n int) []byte {
	end := min(offset+int64(n), w.size)
	if end <= offset {
		return nil
	}
	if offset < w.start || end > w.start+int64(len(w.held)) {
		room := w.scratch.bytes[:min(int64(len(w.scratch.bytes)), w.size-offset)]
		got, err := w.content.ReadAt(room, offset)
		if errors.Is(err, io.EOF) {
			err = errors.New("the file shrank while it was read")
		}
		w.start, w.held, w.err = offset, room[:got], cmp.Or(w.err, err)
	}
	return w.held[offset-w.start : min(end-w.start, int64(len(w.held)))]
}
