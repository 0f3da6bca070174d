package source

import (
	"os"
	"sync"
	"sync/atomic"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
)

// With more files, one ffmpeg process is no faster for each. With more bytes, a look at one take would cost too much.
const batchFiles, batchBytes = 32, 4 << 20

// batch is neighbouring files that need ffmpeg. All are decoded when the first is opened.
type batch struct {
	files []*file
	bytes int64
	next  *batch

	begun, done atomic.Bool
	once        sync.Once
}

// ReadTogether says that takes will be read in about this order, so that their files can share ffmpeg processes.
func ReadTogether(takes []dataset.Take) {
	var last *batch
	seen := map[*file]bool{}
	for _, take := range takes {
		stored, inFile := take.Audio.(stretch)
		if !inFile || !audio.HasForeignName(stored.path) || seen[stored.file] {
			continue
		}
		seen[stored.file], stored.batch = true, nil
		info, err := os.Stat(stored.path)
		if err != nil || info.Size() > batchBytes/2 {
			continue
		}
		if last == nil || len(last.files) == batchFiles || last.bytes+info.Size() > batchBytes {
			next := new(batch)
			if last != nil {
				last.next = next
			}
			last = next
		}
		last.files, last.bytes, stored.batch = append(last.files, stored.file), last.bytes+info.Size(), last
	}
}

// await returns once the batch is decoded. If another worker is at it, this one first decodes a later batch.
func (b *batch) await() {
	if b == nil || b.done.Load() {
		return
	}
	for idle := b; idle != nil; idle = idle.next {
		if !idle.begun.Swap(true) {
			idle.once.Do(idle.decode)
			break
		}
	}
	b.once.Do(b.decode)
}

func (b *batch) decode() {
	audio.DecodeTogether(slice.Map(b.files, func(f *file) string { return f.path }), b.files[0].cache)
	b.done.Store(true)
}
