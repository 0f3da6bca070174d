package cli

import (
	"io"
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// progress shows one bar at a time on a terminal, and nothing elsewhere.
type progress struct {
	w     io.Writer
	mutex sync.Mutex
	bars  *mpb.Progress // nil while nothing is shown
	bar   *mpb.Bar
	stage string
}

func newProgress(w io.Writer) *progress {
	if !isTerminal(w) || os.Getenv("TERM") == "dumb" {
		return &progress{}
	}
	return &progress{w: w}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Update is safe for concurrent use.
func (p *progress) Update(stage string, done, total int) {
	if p.w == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bars == nil || stage != p.stage {
		p.Close()
		p.stage, p.bars = stage, mpb.New(mpb.WithOutput(p.w), mpb.WithWidth(48))
		p.bar = p.bars.AddBar(0,
			mpb.PrependDecorators(decor.Name(stage, decor.WCSyncSpaceR)),
			mpb.AppendDecorators(
				decor.Percentage(decor.WCSyncSpaceR), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	}
	p.bar.SetTotal(int64(total), false)
	p.bar.SetCurrent(int64(done))
}

// Close clears the bar, once the work that updates it has ended.
func (p *progress) Close() {
	if p.bars != nil {
		p.bar.Abort(true)
		p.bars.Wait()
		p.bars = nil
	}
}
