package run_test

import (
	"testing"

	"earmark/harness/internal/engine"
)

func TestAnotherSeedGivesOtherNoiseDespiteTheCache(t *testing.T) {
	dir := writeSounds(t, voice)
	const system = "system: {features: {preset: bands}, classifier: {type: knn}}\n"
	for _, noise := range []string{"audio.noise={snr: 10}", "test_audio.noise={snr: 10}"} {
		options := engine.Options{Cache: newStore(t)}
		scores := func(seed string, options engine.Options) string {
			found, err := try(t.Context(), parse(t, dir, "dataset: {path: .}\n"+system, noise, seed), options)
			must(t, err)
			return scoresOf(found.Points[0])
		}
		first, second := scores("seed=1", options), scores("seed=2", options)
		if first == second || second != scores("seed=2", engine.Options{}) {
			t.Errorf("%s: the cache gave one seed's noise to another", noise)
		}
	}
}
