package hmm

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/learn/gmm"
)

// Growth holds the settings by which mixtures grow from one Gaussian.
type Growth struct {
	Passes        int     `key:"passes" default:"4" min:"1" max:"1000" help:"Baum-Welch (EM) passes at each mixture size."`
	SplitShift    float64 `key:"split_shift" default:"0.2" min:"0.001" max:"3" unit:"SD" help:"How far each of the two new means moves from the old one when a Gaussian is split."`
	VarianceFloor float64 `key:"variance_floor" default:"0.01" min:"0.000001" max:"1" help:"The least variance of a Gaussian, as a share of the variance of all training frames."`
	MinOccupancy  float64 `key:"min_occupancy" default:"10" min:"0.001" max:"100000" unit:"frames" help:"A Gaussian that explains fewer training frames is starved: it is dropped and counted. One with fewer than twice as many is not split."`
	MinPosterior  float64 `key:"min_posterior" default:"0.001" min:"0" max:"0.01" help:"Training may skip a Gaussian whose posterior at a frame is no greater, and with it the Gaussians later split from it. 0 skips nothing, and is slower."`
}

// denseMixtures is the size up to which every frame is scored against every Gaussian of every
// state: shortlists would save little, and frames still move between states.
const denseMixtures = 16

// leastTransition is the probability of a move that training never saw.
const leastTransition = 1e-4

// Stage is a model at one size of its growth, with what it needs to grow further.
type Stage struct {
	*training
	size     int // Gaussians asked for in each state
	markov   Markov
	mixtures []gmm.Mixture
	support  [][]gmm.Support // for each batch and state; nil up to denseMixtures
}

type training struct {
	Growth
	batches []batch
	floor   []float32
}

// Start trains one Gaussian for each state: on equal parts of every take, then on
// Viterbi alignments. There is at least one take, and each has frames.
func Start(ctx context.Context, takes []feature.Matrix, states, alignments int, growth Growth) (Stage, error) {
	all := gmm.Fit(takes)
	s := Stage{
		training: &training{growth, newBatches(takes, all.Width), all.Floor(growth.VarianceFloor)},
		size:     1,
		markov:   newMarkov(states, 1/float64(states)),
		mixtures: slices.Repeat([]gmm.Mixture{all}, states),
	}
	if states == 1 {
		return s, ctx.Err()
	}
	return s.refine(ctx, nil, append([]alignment{equalParts}, slices.Repeat([]alignment{bestPath}, alignments)...))
}

// Grow doubles the mixtures until they have the given size; the last step may be
// smaller. Sizes between doublings can branch off a stage, one at a time and before it is doubled.
func (s Stage) Grow(ctx context.Context, size int) (_ Stage, err error) {
	for s.size < size && err == nil {
		s, err = s.split(ctx, min(2*s.size, size))
	}
	return s, err
}

func (s Stage) split(ctx context.Context, size int) (Stage, error) {
	heirs := make([]gmm.Heirs, len(s.mixtures))
	s.mixtures = slices.Clone(s.mixtures)
	for i, mixture := range s.mixtures {
		s.mixtures[i], heirs[i] = mixture.Resize(size, s.MinOccupancy, s.SplitShift)
	}
	s.size = size
	return s.refine(ctx, heirs, slices.Repeat([]alignment{allPaths}, s.Passes))
}

// refine makes one EM pass for each alignment.
func (s Stage) refine(ctx context.Context, heirs []gmm.Heirs, passes []alignment) (Stage, error) {
	shortlists := make([][]gmm.Shortlist, len(s.batches))
	found := make([]statistics, len(s.batches))
	for pass, align := range passes {
		e := newStep(s.markov, s.mixtures, align, s.MinPosterior)
		e.wantSupport = pass == len(passes)-1 && s.size >= denseMixtures && s.MinPosterior > 0
		err := parallel.For(ctx, len(s.batches), func(b int) error {
			if pass == 0 {
				shortlists[b] = s.shortlists(b, heirs)
			}
			found[b] = e.run(s.batches[b], shortlists[b])
			if pass == len(passes)-1 {
				s.batches[b].recycleCopies(shortlists[b])
			}
			return nil
		})
		if err != nil {
			return Stage{}, err
		}
		s.markov, s.mixtures = maximise(total(found), s.floor)
	}
	s.support = nil
	for _, batch := range found {
		if batch.support != nil {
			s.support = append(s.support, batch.support)
		}
	}
	return s, nil
}

func (s Stage) shortlists(batch int, heirs []gmm.Heirs) []gmm.Shortlist {
	frames, lists := s.batches[batch].frames, make([]gmm.Shortlist, len(s.mixtures))
	for i, mixture := range s.mixtures {
		if s.support == nil {
			lists[i] = frames.All(mixture.Len())
		} else {
			lists[i] = frames.Inherit(s.support[batch][i], heirs[i])
		}
	}
	// One state has every frame, so their new order can replace the old, in half the memory.
	if len(lists) == 1 && s.support != nil {
		s.batches[batch].frames = lists[0].Frames()
		frames.Recycle()
	}
	return lists
}

// maximise is the M step.
func maximise(sum statistics, floor []float32) (Markov, []gmm.Mixture) {
	for _, row := range sum.moves {
		floats.AddConst(leastTransition*max(floats.Sum(row), 1), row)
		floats.Scale(1/floats.Sum(row), row)
	}
	mixtures := make([]gmm.Mixture, len(sum.states))
	for i, state := range sum.states {
		mixtures[i] = state.ML(floor)
	}
	return sum.moves, mixtures
}

func pack(mixtures []gmm.Mixture) []kernel.Gaussians {
	packed := make([]kernel.Gaussians, len(mixtures))
	for i, mixture := range mixtures {
		packed[i] = mixture.Pack()
	}
	return packed
}

// Mixtures returns each state's mixture without its starved Gaussians.
func (s Stage) Mixtures() []gmm.Mixture {
	mixtures := make([]gmm.Mixture, len(s.mixtures))
	for i, mixture := range s.mixtures {
		mixtures[i], _ = mixture.Resize(0, s.MinOccupancy, 0)
	}
	return mixtures
}

// HMM returns the model at this stage.
func (s Stage) HMM() HMM {
	m := HMM{Markov: s.markov, States: pack(s.Mixtures())}
	for _, state := range m.States {
		m.Starved += s.size - state.Len()
	}
	return m
}
