package classifier

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/setting"
)

// Coster is a classifier whose work is worth estimating, for plans and shards.
type Coster interface {
	// Cost returns the multiply-adds, at full SIMD speed, that take as long as training one
	// model on that many frames, and as scoring one test frame against each of the users.
	Cost(width, trainingFrames, users int) (train, score float64)
}

// Background is the size of a fold's background, which is 0 without protocol.user_folds.
type Background struct{ Users, Frames int }

// newcomerCoster is a [Coster] whose cost differs where each user is learnt against a background.
type newcomerCoster interface {
	newcomerCost(width, trainingFrames, users int, background Background) (train, score float64)
}

// Cost is [Coster.Cost], with a guess for a classifier that does not say.
func (s Settings) Cost(width, trainingFrames, users int, background Background) (train, score float64) {
	const valueCost = 10
	if coster, ok := s.Type.Value.(newcomerCoster); ok && background.Users > 0 {
		return coster.newcomerCost(width, trainingFrames, users, background)
	}
	if coster, ok := s.Type.Value.(Coster); ok {
		return coster.Cost(width, trainingFrames, users)
	}
	return float64(valueCost * width * trainingFrames), float64(valueCost * width * users)
}

// Speed measures the multiply-adds that one core does in a second, by scoring a mixture.
func Speed(ctx context.Context) (float64, error) {
	const width, frames, timings = 39, 320, 40
	take, random := feature.NewMatrix(frames, width), rand.New(rand.NewPCG(1, 1))
	for i := range take.Data {
		take.Data[i] = random.Float32()
	}
	mixture := setting.New[HMM]()
	models, err := mixture.trainSizes(ctx, []int{64}, slices.Repeat([]feature.Matrix{take}, 8), nil)
	if err != nil {
		return 0, err
	}
	seconds := make([]float64, timings)
	for i := range seconds {
		started := time.Now()
		for range 10 {
			models[64].Score(take)
		}
		seconds[i] = time.Since(started).Seconds() / 10
	}
	mixture.Mixtures = 64
	_, cost := mixture.Cost(width, 8*frames, 1)
	return cost * frames / max(slice.Median(seconds), 1e-6), nil
}
