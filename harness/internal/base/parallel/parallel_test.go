package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"

	"earmark/harness/internal/base/parallel"
)

func TestNestedLoopsShareTheWorkers(t *testing.T) {
	for _, workers := range []int{1, 2, 5} {
		ctx := parallel.WithWorkers(t.Context(), workers)
		var busy, calls atomic.Int64
		err := parallel.For(ctx, 7, func(int) error {
			return parallel.For(ctx, 50, func(int) error {
				defer busy.Add(-1)
				calls.Add(1)
				if busy.Add(1) > int64(workers) {
					return errors.New("too many at once")
				}
				runtime.Gosched()
				return nil
			})
		})
		if err != nil || calls.Load() != 350 {
			t.Errorf("%d workers: %d calls, %v", workers, calls.Load(), err)
		}
	}
}

func TestTheFirstErrorIsThatOfOneWorker(t *testing.T) {
	for range 200 {
		err := parallel.For(parallel.WithWorkers(t.Context(), 4), 100, func(i int) error {
			runtime.Gosched()
			if i >= 17 {
				return fmt.Errorf("%d", i)
			}
			return nil
		})
		if err == nil || err.Error() != "17" {
			t.Fatalf("got %v", err)
		}
	}
}

func TestALoopStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	err := parallel.For(ctx, 100, func(int) error { calls++; cancel(); return nil })
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("%d calls, %v", calls, err)
	}
}
