package classifier

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/hmm"
	"earmark/harness/setting"
)

func init() {
	Register("hmm", "One fully connected hidden Markov model for each user, with diagonal Gaussian mixtures. "+
		"The score is the Viterbi log-likelihood per frame.", setting.New[HMM]())
	RegisterStored("hmm", &hmmModel{})
}

// HMM is the classifier of Pleva and others (2015).
type HMM struct {
	States     int    `key:"states" default:"1" min:"1" max:"64" help:"States of each model. One state is a plain Gaussian mixture."`
	Mixtures   int    `key:"mixtures" default:"16" min:"1" max:"16384" help:"Gaussians in each state. They double from 1; the last step may be smaller."`
	Strategy   string `key:"search" default:"exact" oneof:"exact pruned" help:"pruned stops scoring users who have fallen far behind. It is much faster with many users and large models, but gives only accuracy."`
	Alignments int    `key:"alignments" default:"5" min:"0" max:"1000" help:"Viterbi realignments after each take has been cut into equal parts, one for each state."`
	hmm.Growth
}

type hmmModel struct {
	HMM   hmm.Model
	guide *hmm.Model // for a pruned search; shared within a chain, and not stored
}

func (m *hmmModel) Score(test feature.Matrix) float64 { return m.HMM.Score(test) }

func (m *hmmModel) Starved() int { return m.HMM.Starved }

// Train implements [Classifier].
func (h *HMM) Train(ctx context.Context, takes []feature.Matrix) (Model, error) {
	models, err := h.TrainChain(ctx, []Classifier{h}, takes)
	if err != nil {
		return nil, err
	}
	return models[0], nil
}

// Stem implements [Chain]: only the number of mixtures may differ.
func (h *HMM) Stem() string {
	stem := *h
	stem.Mixtures = 0
	return fmt.Sprint("hmm", stem)
}

// TrainChain implements [Chain].
func (h *HMM) TrainChain(ctx context.Context, members []Classifier, takes []feature.Matrix) ([]Model, error) {
	var sizes []int
	for _, member := range members {
		sizes = append(sizes, member.(*HMM).Mixtures, member.(*HMM).guideMixtures())
	}
	trained, err := h.trainSizes(ctx, sizes, takes)
	if err != nil {
		return nil, err
	}
	models := make([]Model, len(members))
	for i := range models {
		models[i] = &hmmModel{*trained[sizes[2*i]], trained[sizes[2*i+1]]}
	}
	return models, nil
}

// trainSizes returns a model for each number of mixtures but 0.
func (h *HMM) trainSizes(ctx context.Context, sizes []int, takes []feature.Matrix) (map[int]*hmm.Model, error) {
	trunk, err := hmm.Start(ctx, takes, h.States, h.Alignments, h.Growth)
	if err != nil {
		return nil, err
	}
	trained := map[int]*hmm.Model{}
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
		trained[size] = new(branch.Model())
	}
	return trained, nil
}

// powerOfTwoIn returns the greatest power of two that is at most n, or 0.
func powerOfTwoIn(n int) int { return 1 << bits.Len(uint(n)) >> 1 }

// stateCost is what a state costs at each frame beyond its Gaussians, in the units of [Coster].
const stateCost = 300

// gaussianCost is two multiply-adds for each dimension, and an exponential.
func gaussianCost(width int) int { return 2*width + 12 }

// Cost implements [Coster]. Its constants were measured on speech and on simulated typing.
func (h *HMM) Cost(width, trainingFrames, users int) (train, score float64) {
	const usualShortlist = 64
	fed := max(int(float64(trainingFrames)/(2*h.MinOccupancy)), h.States) // Gaussians that do not starve
	for size := 1; size < 2*h.Mixtures; size *= 2 {
		met := min(h.States*size, fed)
		if h.MinPosterior > 0 {
			met = min(met, usualShortlist)
		}
		train += float64(h.Passes) * (1.4*float64(met*gaussianCost(width)) + float64(4*h.States*stateCost))
	}
	if h.guideMixtures() > 0 {
		users = min(users, 3+users/8)
	}
	return train * float64(trainingFrames), float64(users * (min(h.States*h.Mixtures, fed)*gaussianCost(width) + h.States*stateCost))
}
