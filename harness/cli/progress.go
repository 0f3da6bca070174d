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
	mutex sync.Mutex
	bars  *mpb.Progress
	bar   *mpb.Bar
	stage string
}

func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return &progress{}
	}
	return &progress{bars: mpb.New(mpb.WithOutput(w), mpb.WithWidth(48))}
}

// Update is safe for concurrent use.
func (p *progress) Update(stage string, done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bars == nil {
		return
	}
	if stage != p.stage {
		p.dropBar()
		p.stage, p.bar = stage, p.bars.AddBar(0,
			mpb.PrependDecorators(decor.Name(stage, decor.WCSyncSpaceR)),
			mpb.AppendDecorators(
				decor.Percentage(decor.WCSyncSpaceR), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	}
	p.bar.SetTotal(int64(total), false)
	p.bar.SetCurrent(int64(done))
}

// Close clears the bar. Later calls do nothing.
func (p *progress) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bars != nil {
		p.dropBar()
		p.bars.Wait()
		p.bars = nil
	}
}

func (p *progress) dropBar() {
	if p.bar != nil {
		p.bar.Abort(true)
	}
}
