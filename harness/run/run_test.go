package run_test

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/store"
	"earmark/harness/run"
	"earmark/harness/setting"
)

var workersSeen atomic.Int64

// workerWitness is a classifier that notes how many workers its training has.
type workerWitness struct{}

func init() { classifier.Register("worker-witness", "For a test.", setting.New[workerWitness]()) }

func (w *workerWitness) Train(ctx context.Context, _ []feature.Matrix) (classifier.Model, error) {
	workersSeen.Store(int64(parallel.Workers(ctx)))
	return w, nil
}

func (*workerWitness) Score(test feature.Matrix) float64 { return float64(test.Data[0]) }

func TestTheLibraryUsesAllCoresOrThoseAskedFor(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	dir := writeTable(t, 3, 2, 3, 1, 0, 0.01)
	for asked, want := range map[int]int64{0: 5, 1: 1, 3: 3} {
		plan, err := run.NewPlan(t.Context(), parse(t, dir, onTable, "system.classifier={type: worker-witness}"))
		must(t, err)
		_, err = plan.Run(t.Context(), run.Options{Workers: asked})
		if must(t, err); workersSeen.Load() != want {
			t.Errorf("Workers: %d gave %d, want %d", asked, workersSeen.Load(), want)
		}
	}
}

func TestTheLibraryWritesAModel(t *testing.T) {
	dir := writeTable(t, 3, 2, 3, 1, 0, 0.01)
	enrolment, err := run.Enrol(t.Context(), parse(t, dir, onTable), []string{"u0", "u2"}, 0.1, run.Options{})
	must(t, err)
	must(t, enrolment.Save(filepath.Join(dir, "m.model")))
	m, err := store.OpenModel(filepath.Join(dir, "m.model"))
	must(t, err)
	if !slices.Equal(m.Users, []string{"u0", "u2"}) || m.ClaimThreshold != enrolment.Thresholds.Claim.Score {
		t.Errorf("got %+v", m)
	}
}
