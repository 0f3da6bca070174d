package quality

import "testing"

// Words of 0.2 to 0.58 s have a limit near 0.1 s. Cut to 0.3 s they are nearly all equal, which would give 0.15 s.
func TestALimitOnTheLengthFailsNoFurtherTakes(t *testing.T) {
	word := func(seconds, limit float32) Take {
		facts := &Facts{Seconds: seconds, Span: seconds}
		return Take{Facts: facts, Kept: min(seconds, limit), Available: seconds, ProbeFound: true}
	}
	for _, limit := range []float32{0.3, 1} {
		var training []Take
		for i := range 20 {
			training = append(training, word(0.2+0.02*float32(i), limit))
		}
		limits := learnLevels(training)
		if reason := limits.Judge(word(0.13, limit)); reason.Kind != "" {
			t.Errorf("under a limit of %v s, a word of 0.13 s is %s", limit, reason)
		}
		if limits.Judge(word(0.05, limit)).Kind == "" {
			t.Errorf("under a limit of %v s, a word of 0.05 s passes", limit)
		}
	}
}
