package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

// Several goroutines may each see the last vacancy before any of them fills it.
func TestTheLastVacancyIsFilledOnce(t *testing.T) {
	ctx := WithWorkers(t.Context(), 8)
	var helpers atomic.Int64
	var proceed sync.WaitGroup
	proceed.Add(1)
	l := &loop{idle: ctx.Value(poolKey{}).(pool), n: 100, failedAt: 100, body: func(int) error {
		helpers.Add(1)
		proceed.Wait()
		return nil
	}}
	l.vacancies.Store(1)
	l.recruit(ctx)
	l.recruit(ctx)
	for helpers.Load() == 0 {
		runtime.Gosched()
	}
	if busy := 7 - len(l.idle); busy != 1 {
		t.Errorf("%d helpers fill one vacancy", busy)
	}
	proceed.Done()
	l.helpers.Wait()
}
