package run_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"earmark/harness/internal/engine"
	enrolling "earmark/harness/internal/engine/enrol"
	"earmark/harness/internal/validity/quality"
)

func TestThePrintedRatesAreThoseOfIdentify(t *testing.T) {
	dir, random := writeSounds(t, voice), rand.New(rand.NewPCG(5, 5))
	for user := range 4 { // a third of the tests stop early
		writeSound(t, dir, fmt.Sprintf("u%d/2/1.wav", user), rate, voice(user, random)[:rate*7/20])
	}
	// And one is a whistle.
	whistle := make([]float32, rate/2)
	for i := range whistle {
		whistle[i] = float32(0.07 * math.Sin(2*math.Pi*900*float64(i)/rate))
	}
	writeSound(t, dir, "u0/2/2.wav", rate, whistle)
	const yaml = onSound + "audio: {length: 500ms}\nprotocol: {train: [1]}"

	m, err := enrolling.Enrol(t.Context(), parse(t, dir, yaml), nil, 0.1, engine.Options{})
	must(t, err)
	reasons, rejected := map[string]int{}, 0.0
	for i := range 12 {
		user := fmt.Sprint("u", i/3)
		d := decide(t, m.Model, user, filepath.Join(dir, user, "2", fmt.Sprint(i%3+1, ".wav")))[0]
		if reasons[d.Reason]++; !d.Accepted {
			rejected += 1.0 / 12
		}
	}
	if reasons[string(quality.TooShort)] != 4 || reasons[string(quality.UnlikeUsers)] != 1 {
		t.Fatalf("identify gave the reasons %v", reasons)
	}
	if printed := m.Thresholds.Claim.FRR.Value; math.Abs(printed-rejected) > 1e-9 {
		t.Errorf("enroll has an FRR of %v, and identify rejected %v", printed, rejected)
	}
	if point := evaluate(t, dir, yaml).Points[0]; len(point.NotAcquired) != 4 || value(t, point, "accuracy") > 0.67 {
		t.Errorf("run has an accuracy of %v, and failed %v", value(t, point, "accuracy"), point.NotAcquired)
	}
}
