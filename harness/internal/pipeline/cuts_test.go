package pipeline

import (
	"fmt"
	"math"
	"testing"

	"earmark/harness/feature"
	"earmark/harness/internal/validity/quality"
	"earmark/harness/score"
)

func TestFewCutsMeetAStricterThreshold(t *testing.T) {
	cuts := Cuts{Usual: 16, ClaimThreshold: 4, IdentifyThreshold: 0}
	// With 4 cuts: 1 + 3 (1/2 - 1/4) / (1 - 1/4).
	for n, want := range map[int]float64{1: 4, 4: 2, 16: 1, 100: 1} {
		if got := cuts.threshold(1, true, n); math.Abs(got-want) > 1e-12 || cuts.threshold(1, false, n) != 1 {
			t.Errorf("%d cuts: %v, want %v", n, got, want)
		}
	}
}

func TestPoolRecordings(t *testing.T) {
	set := &score.Set{Tables: []score.Table{{Models: make([]score.Model, 1), Scores: []float64{1, 7, math.Inf(-1), 2}}}}
	for i, recording := range []string{"a", "b", "a", "a"} {
		set.Takes = append(set.Takes, score.Take{Labels: map[string]string{"recording": recording}})
		set.Tables[0].Tests = append(set.Tables[0].Tests, score.Test{Takes: []int{i}})
	}
	pooled, usual := PoolRecordings(set)
	got := fmt.Sprint(pooled.Tables[0].Scores, pooled.Tables[0].Tests[0].Takes, usual, len(set.Tables[0].Scores))
	if got != "[1.5 7] [0 2 3] 3 4" {
		t.Error(got)
	}
}

func TestALongSoundDoesNotGetInByOneCut(t *testing.T) {
	unlike := quality.UnlikeUsers
	if got := failureOf([]feature.Failure{quality.Silence, unlike, unlike}, 1); got != unlike {
		t.Errorf("mostly unlike: %q", got)
	}
	if got := failureOf([]feature.Failure{quality.Silence, quality.Silence, quality.UnlikeUsers}, 1); got != "" {
		t.Errorf("mostly silent: %q", got)
	}
}
