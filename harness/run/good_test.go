package run_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"earmark/harness/internal/base/testenv"
	"earmark/harness/internal/signal/synth"
)

func TestAUserWithShorterFilesOrSoundsIsEnrolled(t *testing.T) {
	for name, c := range map[string]struct {
		sound  func(user int, random *rand.Rand) []float32
		warned bool
	}{
		"shorter files": {func(user int, random *rand.Rand) []float32 {
			take := slices.Concat(make([]float32, min(user, 1)*2*rate), voice(user, random))
			synth.AddWhite(take, 3e-4, random)
			return take
		}, false},
		"shorter sounds": {func(user int, random *rand.Rand) []float32 {
			return voice(user, random)[:min(1+4*user, 5)*rate/10]
		}, true},
	} {
		found := evaluate(t, writeSounds(t, c.sound), onSound+"audio: {start: onset}")
		point := found.Points[0]
		if got := value(t, point, "accuracy"); got != 1 || point.NotAcquired != nil {
			t.Errorf("%s: accuracy %v; these fail: %q", name, got, point.NotAcquired)
		}
		if warned(found, "most takes of u0 are far shorter") != c.warned {
			t.Errorf("%s: the warnings are %q", name, found.Warnings)
		}
	}
}

func TestAUserWhoRecordedOnlyNoiseIsNotEnrolled(t *testing.T) {
	dir := writeSounds(t, func(user int, random *rand.Rand) []float32 {
		if user == 0 {
			return scaled(synth.White(rate/2, random), 0.001)
		}
		return voice(user, random)
	})
	if point := evaluate(t, dir, onSound).Points[0]; len(point.NotAcquired) != 6 || point.NotEnrolled == nil {
		t.Errorf("these fail: %q", point.NotAcquired)
	}
}

func TestACleanChirpThroughRealEarsRuns(t *testing.T) {
	yaml := fmt.Sprintf("dataset: {path: %q, pattern: '{user}/*_fit{session}.wav', render: {probe: chirp, snr: 60}}\n"+
		"audio: {channel: left}\nsystem: {features: {preset: skullconduct}, classifier: {type: knn}}\n",
		testenv.PublicData(t, "ari-hpir"))
	if point := evaluate(t, t.TempDir(), yaml).Points[0]; point.NotAcquired != nil {
		t.Errorf("these fail: %q", point.NotAcquired)
	}
}

// writeRows writes 4 users and 2 sessions of some takes. With copied, the second session repeats the first.
func writeRows(t *testing.T, takes, columns int, copied bool, draw func(user int, r *rand.Rand) float64) (dir string) {
	var table strings.Builder
	table.WriteString("user,session,take")
	for column := range columns {
		fmt.Fprint(&table, ",f", column)
	}
	for i := range 8 * takes {
		user, session, take, seed := i/(2*takes), i/takes%2, i%takes, i
		if copied {
			seed -= session * takes
		}
		fmt.Fprintf(&table, "\nu%d,%d,%d", user, session+1, take+1)
		random := rand.New(rand.NewPCG(uint64(seed), 7))
		for range columns {
			fmt.Fprintf(&table, ",%.6g", draw(user, random))
		}
	}
	dir = t.TempDir()
	writeFile(t, dir, "t.csv", table.String()+"\n")
	return dir
}

func TestEqualRowsAreALeakUnlessTheyAreCoarse(t *testing.T) {
	const yaml = "dataset: {path: t.csv}\nsystem: {classifier: {type: knn}}\n"
	fine := func(user int, r *rand.Rand) float64 { return float64(user) + r.NormFloat64() }
	milliseconds := func(user int, r *rand.Rand) float64 { return math.Round(150 + 20*fine(user, r)) }
	for _, columns := range []int{1, 2, 7, 8, 100} {
		wantError(t, writeRows(t, 6, columns, true, fine), yaml, "leak")
	}
	wantError(t, writeRows(t, 6, 7, true, milliseconds), yaml, "leak")

	for _, coarse := range []func(int, *rand.Rand) float64{
		func(_ int, r *rand.Rand) float64 { return float64(1 + r.IntN(3)) },
		func(user int, r *rand.Rand) float64 { return float64(user+r.IntN(2)) / 7 },
		func(user int, r *rand.Rand) float64 { return math.Log(float64(2 + user + r.IntN(10)/9)) },
		func(_ int, r *rand.Rand) float64 { return float64(r.IntN(30)/29) * r.Float64() }, // mostly zeros
		milliseconds,
	} {
		for _, columns := range []int{1, 2, 3, 7, 12} {
			for _, takes := range []int{6, 100} {
				evaluate(t, writeRows(t, takes, columns, false, coarse), yaml)
			}
		}
	}
}
