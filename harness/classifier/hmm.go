package classifier

import (
	"context"
	"fmt"
	"math/bits"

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
	HMM hmm.Model
}

func (m *hmmModel) Score(test feature.Matrix) float64 {
	return m.HMM.Markov.Viterbi(nil, m.HMM.Emissions(test, 0, test.Frames), 0, test.Frames) / float64(test.Frames)
}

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
	largest := 0
	for _, member := range members {
		largest = max(largest, member.(*HMM).Mixtures)
	}
	models := make([]Model, len(members))
	stage, err := hmm.Start(ctx, takes, h.States, h.Alignments, h.Growth)
	for ; err == nil; stage, err = stage.Grow(ctx, 2*stage.Size()) {
		for i, member := range members {
			if size := member.(*HMM).Mixtures; size >= stage.Size() && size < 2*stage.Size() {
				branch, err := stage.Grow(ctx, size)
				if err != nil {
					return nil, err
				}
				models[i] = &hmmModel{HMM: branch.Model()}
			}
		}
		if 2*stage.Size() > largest {
			return models, nil
		}
	}
	return nil, err
}

// Cost implements [Coster].
func (h *HMM) Cost(width, trainingFrames, users int) (train, score float64) {
	gaussian := float64(2*width + 16)
	return gaussian * float64(trainingFrames*h.Passes*h.States*bits.Len(uint(h.Mixtures))*32), gaussian * float64(users*h.States*h.Mixtures)
}
