package hmm

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/floats"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel/kerneltest"
	"earmark/harness/internal/learn/gmm"
)

func matrixOf(rows [][]float32) feature.Matrix {
	m := feature.NewMatrix(len(rows), len(rows[0]))
	for t, row := range rows {
		for i, x := range row {
			m.Column(i)[t] = x
		}
	}
	return m
}

func checkMatrix(t *testing.T, name string, got feature.Matrix, rows [][]float32) {
	t.Helper()
	want := matrixOf(rows)
	if !slices.EqualFunc(got.Data, want.Data, func(a, b float32) bool { return math.Abs(float64(a-b)) < 2e-5 }) {
		t.Errorf("%s: got %v, want %v", name, got.Data, want.Data)
	}
}

func TestForwardAndViterbiMatchHmmlearn(t *testing.T) {
	var r struct {
		Start                 []float64
		Trans                 [][]float64
		Weights, Observations [][]float32
		Means, Variances      [][][]float32
		Emissions             [][]float32 `json:"log_emission"`
		Posteriors            [][]float32 `json:"state_posteriors"`
		Forward               float64     `json:"forward_loglik"`
		Viterbi               float64     `json:"viterbi_logprob"`
		Path                  []int       `json:"viterbi_path"`
	}
	text, err := os.ReadFile("../../../testdata/reference/models/gmmhmm.json")
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil {
		t.Fatal(err)
	}
	take, m := matrixOf(r.Observations), HMM{Markov: append(r.Trans, r.Start)}
	for s, weights := range r.Weights {
		state := gmm.Mixture{
			Width: take.Width, Counts: weights,
			Means: slices.Concat(r.Means[s]...), Variances: slices.Concat(r.Variances[s]...),
		}
		m.States = append(m.States, state.Pack())
	}
	kerneltest.EachPath(t, func(t *testing.T) {
		emissions, path := m.Emissions(take, 0, take.Frames), make([]int, take.Frames)
		checkMatrix(t, "emissions", emissions, r.Emissions)
		got := m.Markov.Viterbi(path, emissions, 0, take.Frames)
		if math.Abs(got-r.Viterbi) > 1e-4 || !slices.Equal(path, r.Path) {
			t.Errorf("Viterbi: got %v along %v, want %v along %v", got, path, r.Viterbi, r.Path)
		}
		if got, want := m.Score(take), r.Viterbi/float64(take.Frames); math.Abs(got-want) > 1e-5 {
			t.Errorf("score: got %v, want %v", got, want)
		}

		forward := float64(f32.Sum(bestStates(emissions)))
		toRatios(emissions)
		_, likelihoods := m.Markov.forward(emissions, 0, take.Frames)
		for _, likelihood := range likelihoods {
			forward += math.Log(likelihood)
		}
		if math.Abs(forward-r.Forward) > 1e-4 {
			t.Errorf("forward: got %v, want %v", forward, r.Forward)
		}
		m.Markov.smooth(newMarkov(len(m.States), 0), emissions, 0, take.Frames)
		checkMatrix(t, "posteriors", emissions, r.Posteriors)
	})
}

func TestExpectedMovesMatchASumOverAllPaths(t *testing.T) {
	markov := Markov{{0.7, 0.3}, {0.1, 0.9}, {0.4, 0.6}}
	ratios := matrixOf([][]float32{{9, 9}, {1, 0.2}, {0.5, 1}, {1, 0.9}, {0.1, 1}}) // the take starts at frame 1
	want, all := newMarkov(2, 0), 0.0
	for path := range 1 << 4 {
		states, p := []int{2, path & 1, path >> 1 & 1, path >> 2 & 1, path >> 3}, 1.0
		for frame := 1; frame < 5; frame++ {
			p *= markov[states[frame-1]][states[frame]] * float64(ratios.At(frame, states[frame]))
		}
		for frame := 1; frame < 5; frame++ {
			want[states[frame-1]][states[frame]] += p
		}
		all += p
	}
	got := newMarkov(2, 0)
	markov.smooth(got, ratios, 1, 5)
	for from, row := range want {
		floats.Scale(1/all, row)
		if !floats.EqualApprox(got[from], row, 1e-6) {
			t.Errorf("from %d: got %v, want %v", from, got[from], row)
		}
	}
}
