package source

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/slice"
)

// spanSamples, in all channels together, are the most in a span: 47 s of mono at 44.1 kHz.
const spanSamples = 1 << 21

// span is a stretch that is decoded once for the overlapping cuts that cover it.
type span struct {
	stretch
	cuts int
	took atomic.Int64 // nanoseconds, to decode it
}

// spanCut is a cut that copies its samples from a span.
type spanCut struct {
	stretch
	span *span
}

// shareSpans has the runs of overlapping cuts of one recording read their sound together.
func shareSpans(cuts []dataset.Take, header audio.Header) {
	longest := spanSamples * time.Second / time.Duration(header.Rate*header.Channels)
	for len(cuts) > 0 {
		first, _ := cuts[0].Audio.(stretch)
		shared := &span{stretch: first, cuts: 1}
		for _, cut := range cuts[1:] {
			next, inFile := cut.Audio.(stretch)
			if !inFile || next.start < shared.start || next.start >= shared.end || next.end-shared.start > longest {
				break
			}
			shared.end, shared.cuts = max(shared.end, next.end), shared.cuts+1
		}
		for i := 0; i < shared.cuts && shared.cuts > 1; i++ {
			cuts[i].Audio = spanCut{cuts[i].Audio.(stretch), shared}
		}
		cuts = cuts[shared.cuts:]
	}
}

func (c spanCut) Load() (audio.Recording, error) {
	recording, err := c.span.hold()()
	if err != nil {
		return c.stretch.Load() // the fault may lie outside this cut
	}
	first := audio.Samples(c.span.start, recording.Rate)
	from, to := audio.Samples(c.start, recording.Rate)-first, audio.Samples(c.end, recording.Rate)-first
	recording.Channels = slice.Map(recording.Channels, func(channel []float32) []float32 {
		return memory.Copy(channel[min(from, len(channel)):min(to, len(channel))]) // the last end may be rounded up
	})
	return recording, nil
}

// heldSpan is the sound of a span, from the file as it was when last digested.
type heldSpan struct {
	*span
	hashed *stamp
	load   func() (audio.Recording, error)
}

// held has a span for each worker and some to spare, the one that was used last at its end.
var held struct {
	sync.Mutex
	spans []heldSpan
}

func (s *span) hold() (load func() (audio.Recording, error)) {
	held.Lock()
	defer held.Unlock()
	wanted := heldSpan{s, s.hashed.Load(), sync.OnceValues(s.decode)}
	i := slices.IndexFunc(held.spans, func(h heldSpan) bool { return h.span == s && h.hashed == wanted.hashed })
	if i >= 0 {
		wanted = held.spans[i]
		held.spans = slices.Delete(held.spans, i, i+1)
	} else if len(held.spans) > runtime.GOMAXPROCS(0)+1 {
		held.spans = slices.Delete(held.spans, 0, 1)
	}
	held.spans = append(held.spans, wanted)
	return wanted.load
}

func (s *span) decode() (audio.Recording, error) {
	started := time.Now()
	defer func() { s.took.Store(int64(time.Since(started))) }()
	return s.Load()
}

// SharedWork does the decoding that a take shares with others, and returns the take's part of the time.
// That of a recording which was cut does not count ffmpeg's time, as [Load] has spent it.
func SharedWork(from dataset.Source) time.Duration {
	switch from := from.(type) {
	case spanCut:
		_, _ = from.span.hold()() // loading the take reports what is wrong
		return time.Duration(from.span.took.Load() / int64(from.span.cuts))
	case rendering:
		SharedWork(from.from) // which is little, among all that is rendered from it
	case stretch:
		sound, err := from.openSound()
		if err != nil {
			return 0
		}
		defer sound.close()
		if !from.isCut.Load() {
			share := float64(sound.length) / float64(max(sound.file.Length, 1))
			return time.Duration(share * float64(sound.file.FFmpegTime()))
		}
	}
	return 0
}
