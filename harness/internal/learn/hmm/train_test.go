package hmm

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/kernel/kerneltest"
	"earmark/harness/setting"
)

func defaults() Growth { return *setting.New[Growth]() }

func train(ctx context.Context, t testing.TB, takes []feature.Matrix, states, mixtures int, growth Growth) Stage {
	t.Helper()
	stage, err := Start(ctx, takes, states, 5, growth)
	if err == nil {
		stage, err = stage.Grow(ctx, mixtures)
	}
	if err != nil {
		t.Fatal(err)
	}
	return stage
}

func oneTake(values ...float32) []feature.Matrix {
	return []feature.Matrix{{Frames: len(values), Width: 1, Data: values}}
}

// speak returns takes that dwell on some of 24 sounds, which all users share but for their accent.
func speak(user, takes, frames, width int) []feature.Matrix {
	common, own := rand.New(rand.NewPCG(0, 0)), rand.New(rand.NewPCG(1, uint64(user)))
	sounds, sound := make([]float64, 24*width), 0
	for i := range sounds {
		sounds[i] = 2*common.NormFloat64() + 0.25*own.NormFloat64()
	}
	all := make([]feature.Matrix, takes)
	for k := range all {
		all[k] = feature.NewMatrix(frames, width)
		for t := range frames {
			if own.IntN(5) == 0 {
				sound = own.IntN(24)
			}
			for i := range width {
				all[k].Column(i)[t] = float32(sounds[sound*width+i] + own.NormFloat64())
			}
		}
	}
	return all
}

func TestRepeatedValuesStayAboveTheFloor(t *testing.T) {
	takes, growth := oneTake(0, 0, 0, 0, 0, 0, 5, 6, 7, 8), defaults()
	growth.MinOccupancy, growth.Passes = 1, 40
	kerneltest.EachPath(t, func(t *testing.T) {
		stage := train(t.Context(), t, takes, 1, 2, growth)
		// The variance of all ten is 10.64, and that of the last four 1.25.
		m := stage.Mixtures()[0]
		if math.Abs(float64(m.Variances[0])-1.25) > 1e-3 || math.Abs(float64(m.Variances[1])-0.1064) > 1e-6 {
			t.Errorf("got %+v", m)
		}
		want := 0.6*(math.Log(0.6)-math.Log(2*math.Pi*0.1064)/2) + 0.4*(math.Log(0.4)-math.Log(2*math.Pi*1.25)/2-0.5)
		if got := stage.HMM().Score(takes[0]); !(math.Abs(got-want) < 1e-4) {
			t.Errorf("score: got %v, want %v", got, want)
		}
	})
}

func TestAStateThatIsNeverLeftStillHasTransitions(t *testing.T) {
	for _, mixtures := range []int{1, 2} {
		takes := oneTake(0, 0.1, -0.1, 0.05, -0.05, 0, 0.1, 100)
		for _, row := range train(t.Context(), t, takes, 2, mixtures, defaults()).HMM().Markov {
			if !(math.Abs(floats.Sum(row)-1) < 1e-12 && slices.Min(row) > 0) {
				t.Errorf("%d mixtures: got the row %v", mixtures, row)
			}
		}
	}
}

func TestTrainingRecoversAKnownChain(t *testing.T) {
	random, values, state := rand.New(rand.NewPCG(1, 2)), make([]float32, 4000), 0
	for i := range values {
		if random.Float64() < []float64{0.1, 0.3}[state] {
			state = 1 - state
		}
		values[i] = float32(6*float64(state) + random.NormFloat64())
	}
	slices.Sort(values[:100]) // so that the halves differ
	growth := defaults()
	growth.Passes = 50
	m := train(t.Context(), t, oneTake(values...), 2, 2, growth).HMM().Markov
	got := []float64{min(m[0][1], m[1][0]), max(m[0][1], m[1][0])}
	if !floats.EqualApprox(got, []float64{0.1, 0.3}, 0.03) {
		t.Errorf("got %v", m)
	}
}

func TestStarvedGaussiansAreDroppedAndCounted(t *testing.T) {
	takes := speak(0, 26, 40, 39)
	for _, occupancy := range []float64{0.001, 10} {
		growth := defaults()
		growth.MinOccupancy = occupancy
		m, kept := train(t.Context(), t, takes[1:], 5, 1024, growth).HMM(), 0
		for _, state := range m.States {
			kept += state.Len()
		}
		score := m.Score(takes[0])
		if !(score > -1e4 && score < 0) || kept+m.Starved != 5*1024 || float64(kept) > 1000/occupancy {
			t.Errorf("occupancy %v: score %v, %d kept, %d starved", occupancy, score, kept, m.Starved)
		}
	}
}

func TestShortlistsTrainAsWellAsAllGaussians(t *testing.T) {
	takes, dense := speak(0, 2, 3000, 13), defaults()
	dense.MinPosterior = 0
	kerneltest.EachPath(t, func(t *testing.T) {
		got := train(t.Context(), t, takes[:1], 2, 64, defaults()).HMM().Score(takes[1])
		want := train(t.Context(), t, takes[:1], 2, 64, dense).HMM().Score(takes[1])
		if !(math.Abs(got-want) < 0.1) {
			t.Errorf("got %v for a new take, want %v", got, want)
		}
	})
}

func TestBatchesGiveOneModelWithAnyNumberOfWorkers(t *testing.T) {
	takes, growth := append(speak(0, 1, batchFrames+100, 2), speak(0, 3, 900, 2)...), defaults()
	growth.Passes = 1
	alone := train(t.Context(), t, takes, 2, 32, growth)
	shared := train(parallel.WithWorkers(t.Context(), 8), t, takes, 2, 32, growth)
	if !reflect.DeepEqual(alone.HMM(), shared.HMM()) {
		t.Error("the models differ")
	}
	frames := 0.0
	for _, state := range alone.mixtures {
		for _, count := range state.Counts {
			frames += float64(count)
		}
	}
	if want := float64(batchFrames + 2800); math.Abs(frames/want-1) > 0.01 {
		t.Errorf("%v of %v frames counted", frames, want)
	}
}

func TestTrainingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stage := train(ctx, t, speak(0, 2, 50, 3), 2, 2, defaults())
	cancel()
	if _, err := stage.Grow(ctx, 8); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkTrain(b *testing.B) {
	takes := speak(0, 75, 300, 39)
	for name, size := range map[string][2]int{"1x256": {1, 256}, "5x1024": {5, 1024}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				train(b.Context(), b, takes, size[0], size[1], defaults())
			}
		})
	}
}
