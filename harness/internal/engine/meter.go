package engine

import "sync/atomic"

// Progress is told how far a stage has got. It is called concurrently.
type Progress func(stage string, done, total int)

// meter turns many small steps into at most a thousand reports.
type meter struct {
	report Progress
	stage  string
	scale  float64
	ticks  atomic.Int64
}

const reports, ticksPerReport = 1000, 1 << 30

func newMeter(report Progress, stage string, total float64) *meter {
	return &meter{report: report, stage: stage, scale: reports * ticksPerReport / max(total, 1)}
}

func (m *meter) add(amount float64) {
	if m.report == nil {
		return
	}
	step := int64(amount * m.scale)
	now := m.ticks.Add(step)
	if now/ticksPerReport != (now-step)/ticksPerReport {
		m.report(m.stage, int(min(now/ticksPerReport, reports)), reports)
	}
}
