package classifier

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/learn/gmm"
	"earmark/harness/internal/learn/hmm"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("hmm", "One fully connected hidden Markov model for each user, with diagonal Gaussian mixtures. "+
		"The score is the Viterbi log-likelihood per frame.", setting.New[HMM]())
	RegisterStored("hmm", &hmmModel{})
}

// HMM is the classifier of Pleva and others (2015).
type HMM struct {
	States     int    `key:"states" default:"1" min:"1" max:"64" help:"States of each model. One state is a plain Gaussian mixture."`
	Mixtures   int    `key:"mixtures" default:"16" min:"1" max:"16384" help:"Gaussians in each state. They double from 1; the last step may be smaller."`
	Search     string `key:"search" default:"exact" oneof:"exact pruned" help:"pruned stops scoring users who have fallen far behind. It is much faster with many users and large models, but gives only accuracy."`
	Alignments int    `key:"alignments" default:"5" min:"0" max:"1000" help:"Viterbi realignments after each take has been cut into equal parts, one for each state."`
	hmm.Growth
}

type hmmModel struct {
	HMM hmm.HMM `stored:"hmm"`
}

func (m *hmmModel) Score(test feature.Matrix) float64 { return m.HMM.Score(test) }

func (m *hmmModel) gaussians() Diagnostics { return countGaussians(m.HMM) }

func countGaussians(model hmm.HMM) Diagnostics {
	return Diagnostics{Kept: model.Gaussians(), Starved: model.Starved}
}

// Needs implements [Fitter].
func (h *HMM) Needs() Needs { return Needs{} }

// Fit implements [Fitter].
func (h *HMM) Fit(ctx context.Context, enrolled, _ []User) (Scorer, error) {
	scorers, err := h.FitChain(ctx, []Fitter{h}, enrolled, nil)
	if err != nil {
		return nil, err
	}
	return scorers[0], nil
}

// ChainKey implements [Chain]: only the number of mixtures may differ.
func (h *HMM) ChainKey() string {
	common := *h
	common.Mixtures = 0
	return fmt.Sprint(common)
}

// FitChain implements [Chain].
func (h *HMM) FitChain(ctx context.Context, members []Fitter, enrolled, _ []User) ([]Scorer, error) {
	var sizes []int
	for _, member := range members {
		sizes = append(sizes, member.(*HMM).Mixtures, member.(*HMM).guideMixtures())
	}
	var grid gmm.Grid
	if h.prunes() {
		grid = gmm.NewGrid(slices.Concat(takesOf(enrolled)...))
	}
	bySize := make([]map[int]*hmm.HMM, len(enrolled))
	err := forEachUser(ctx, enrolled, func(i int) (err error) {
		bySize[i], err = h.trainSizes(ctx, sizes, enrolled[i].Takes, grid)
		return err
	})
	if err != nil {
		return nil, err
	}
	return slice.Map(members, func(member Fitter) Scorer { return member.(*HMM).scorer(bySize, grid) }), nil
}

// scorer picks this classifier's size from each user's models.
func (h *HMM) scorer(bySize []map[int]*hmm.HMM, grid gmm.Grid) Scorer {
	exact, pruned := &gallery{}, &prunedSearch{guideMixtures: h.guideMixtures(), grid: grid}
	for _, models := range bySize {
		exact.Models = append(exact.Models, &hmmModel{*models[h.Mixtures]})
		pruned.models = append(pruned.models, *models[h.Mixtures])
		if pruned.guideMixtures > 0 {
			pruned.guides = append(pruned.guides, models[pruned.guideMixtures].Mixture())
		}
	}
	if h.prunes() {
		return pruned
	}
	return exact
}

// trainSizes returns a model for each number of mixtures but 0. Only a pruned search needs the grid.
func (h *HMM) trainSizes(
	ctx context.Context, sizes []int, takes []feature.Matrix, grid gmm.Grid,
) (map[int]*hmm.HMM, error) {
	trunk, err := hmm.Start(ctx, takes, h.States, h.Alignments, h.Growth)
	if err != nil {
		return nil, err
	}
	trained := map[int]*hmm.HMM{}
	for _, size := range slices.Sorted(slices.Values(sizes)) {
		if size == 0 || trained[size] != nil {
			continue
		}
		if trunk, err = trunk.Grow(ctx, powerOfTwoIn(size)); err != nil {
			return nil, err
		}
		branch, err := trunk.Grow(ctx, size)
		if err != nil {
			return nil, err
		}
		trained[size] = new(branch.HMM())
		if h.prunes() {
			*trained[size] = trained[size].WithSieve(grid)
		}
	}
	return trained, nil
}

// powerOfTwoIn returns the greatest power of two that is at most n, or 0.
func powerOfTwoIn(n int) int { return 1 << bits.Len(uint(n)) >> 1 }

// frameCost allows each Gaussian two multiply-adds a dimension and an exponential, and each state a logarithm.
func frameCost(width, gaussians, states int) float64 {
	return float64(gaussians*(2*width+12) + 300*states)
}

// Estimate implements [Estimator]. Its constants were measured on speech and on simulated typing.
func (h *HMM) Estimate(s Size) (Cost, error) {
	const usualShortlist, usualMeetings = 64, 130
	users, kept := s.Enrolled.Users, max(s.framesEach()/int(2*h.MinOccupancy+1), h.States) // with frames enough
	var train float64
	for size := 1; size < 2*h.Mixtures; size *= 2 {
		met := min(h.States*size, kept)
		if h.MinPosterior > 0 {
			met = min(met, usualShortlist)
		}
		train += float64(h.Passes) * 1.4 * frameCost(s.Width, met, 3*h.States)
	}
	gaussians := min(h.States*h.Mixtures, kept)
	cost := Cost{
		Train:     train * float64(s.Enrolled.Frames),
		Score:     float64(users) * frameCost(s.Width, gaussians, h.States),
		Models:    float64(8 * s.Width * gaussians * users),
		PerWorker: float64(16 * s.Width * s.framesEach()),
	}
	if h.guideMixtures() == 0 {
		return cost, nil
	}
	if hmm.SievePays(gaussians, s.Width) {
		gaussians = min(gaussians, usualMeetings+gaussians/4)
		cost.Models *= 4
	}
	searched := min(users, 3+users/8) // as if so many were scored in full
	cost.Score = frameCost(s.Width, users*guideGaussians+searched*gaussians, searched*h.States)
	cost.PerWorker += float64(min(searchBytes, s.Enrolled.Frames*searchFrameBytes(s.Width, users)))
	return cost, nil
}

// Describe implements [setting.Describer].
func (*HMM) Describe() []string {
	return []string{"Each user was modelled by a fully connected hidden Markov model of {states:state}, with " +
		"{mixtures:diagonal Gaussian} per state, and a test's score was its Viterbi log-likelihood per frame"}
}
