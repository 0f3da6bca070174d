package classifier

import (
	"earmark/harness/feature"
	"earmark/harness/internal/hmm"
)

// guideGaussians bounds a guide's Gaussians, over all its states: a larger guide costs
// more than it saves. A model no larger than that is quickest scored in full.
const guideGaussians = 32

// Prunes implements [Pruner].
func (h *HMM) Prunes() bool { return h.Strategy == "pruned" }

// guideMixtures returns the size, earlier in the same chain, that guides the search for
// this one. It is 0 where every user is scored in full.
func (h *HMM) guideMixtures() int {
	if !h.Prunes() || h.States*h.Mixtures <= guideGaussians {
		return 0
	}
	return powerOfTwoIn(min(h.Mixtures/4, max(guideGaussians/h.States, 1)))
}

// Search implements [Pruner]. Every score that it gives is the model's own, not an estimate.
func (h *HMM) Search(galleries [][]Model, test feature.Matrix) [][]float64 {
	scores := make([][]float64, len(galleries))
	guides := map[*hmm.Model]hmm.Guide{} // by the first user's guide
	for i, gallery := range galleries {
		var models, small []hmm.Model
		for _, model := range gallery {
			m := model.(*hmmModel)
			if models = append(models, m.HMM); m.guide != nil {
				small = append(small, *m.guide)
			}
		}
		if len(small) < max(len(models), 2) || test.Frames <= hmm.SampleStep {
			for _, model := range models {
				scores[i] = append(scores[i], model.Score(test))
			}
			continue
		}
		key := gallery[0].(*hmmModel).guide
		if _, done := guides[key]; !done {
			guides[key] = hmm.NewGuide(small, test)
		}
		scores[i] = hmm.Search(models, guides[key], test)
	}
	return scores
}
