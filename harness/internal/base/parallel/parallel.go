// Package parallel runs loops on a fixed number of workers that nested loops share, with results
// that do not depend on that number.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

type poolKey struct{}

// pool holds one token for each idle worker.
type pool chan struct{}

// WithWorkers returns a context whose loops keep at most n goroutines busy, the
// caller's included. Without it, loops run on the caller alone.
func WithWorkers(ctx context.Context, n int) context.Context {
	idle := make(pool, n)
	for range n - 1 {
		idle <- struct{}{}
	}
	return context.WithValue(ctx, poolKey{}, idle)
}

// Workers returns how many workers the context's loops have.
func Workers(ctx context.Context) int {
	idle, _ := ctx.Value(poolKey{}).(pool)
	return max(cap(idle), 1)
}

// For calls body for 0 to n-1. It stops early when ctx ends or a call fails, and
// returns the error of the lowest index, as a single worker would.
func For(ctx context.Context, n int, body func(i int) error) error {
	return ForAtMost(ctx, n, n, body)
}

// ForAtMost is [For] with a limit on the calls under way, for bodies that hold much memory.
func ForAtMost(ctx context.Context, limit, n int, body func(i int) error) error {
	idle, _ := ctx.Value(poolKey{}).(pool)
	l := &loop{idle: idle, body: body, n: int64(n), failedAt: n}
	l.vacancies.Store(int64(limit - 1))
	l.work(ctx)
	if l.vacancies.Load() < int64(limit-1) {
		// While this goroutine waits, the inner loops of unfinished calls may use its worker.
		idle <- struct{}{}
		l.helpers.Wait()
		<-idle
	}
	return l.err
}

type loop struct {
	idle      pool
	body      func(int) error
	n         int64
	next      atomic.Int64
	vacancies atomic.Int64
	helpers   sync.WaitGroup

	mutex    sync.Mutex
	failedAt int
	err      error
}

func (l *loop) work(ctx context.Context) {
	for i := l.next.Add(1) - 1; i < l.n; i = l.next.Add(1) - 1 {
		if i+1 < l.n && l.vacancies.Load() > 0 {
			l.recruit(ctx)
		}
		err := ctx.Err()
		if err == nil {
			err = l.body(int(i))
		}
		if err != nil {
			l.fail(int(i), err)
		}
	}
}

func (l *loop) recruit(ctx context.Context) {
	select {
	case <-l.idle:
		if l.vacancies.Add(-1) < 0 { // another goroutine has filled the last one
			l.idle <- struct{}{}
			return
		}
		l.helpers.Go(func() {
			l.work(ctx)
			l.idle <- struct{}{}
		})
	default:
	}
}

func (l *loop) fail(i int, err error) {
	l.next.Store(l.n)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if i < l.failedAt {
		l.failedAt, l.err = i, err
	}
}
