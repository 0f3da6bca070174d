package enrol

import (
	"math"
	"testing"

	"earmark/harness/score"
)

// fourUsers has one test of each.
func fourUsers(scores []float64) *score.Set {
	table := score.Table{Scores: scores}
	for user := range 4 {
		table.Models = append(table.Models, score.Model{User: user, ID: user})
		table.Tests = append(table.Tests, score.Test{Takes: []int{user}, User: user})
	}
	return &score.Set{Users: []string{"a", "b", "c", "d"}, Takes: make([]score.Take, 4), Tables: []score.Table{table}}
}

// By hand: without a, b, c or d, the highest claim that a FAR of 60 % refuses is 4, 4, 0 or 0, so half a jackknife
// error is √3. The best score is always 4, and has no error.
func TestIdentificationIsNeverLaxerThanAClaim(t *testing.T) {
	got, err := thresholdsFor(fourUsers([]float64{
		0, 0, 4, 4,
		0, 0, 4, 4,
		0, 4, 0, 4,
		0, 4, 4, 0,
	}), nil, 0.6)
	must(t, err)
	if want := 4 + math.Sqrt(3); math.Abs(got.Claim.Score-want) > 1e-12 || got.Identify.Score != got.Claim.Score {
		t.Errorf("got %v and %v, want %v for both", got.Claim.Score, got.Identify.Score, want)
	}
}

// Every stranger scores 1 to 10, so a FAR of 40 % lets in 7 and above. But they met only half of the models, and
// half of that FAR reaches down to 8.
func TestStrangersWhoMetHalfTheModelsGetHalfTheFAR(t *testing.T) {
	heldOut := fourUsers(make([]float64, 16))
	heldOut.Takes = make([]score.Take, 40)
	strangers := &score.Set{Users: heldOut.Users, Takes: heldOut.Takes, Tables: make([]score.Table, 2)}
	for user := range 4 {
		own, other := &strangers.Tables[user%2], &strangers.Tables[1-user%2]
		own.Models = append(own.Models, score.Model{User: user, ID: user})
		for i := range 10 {
			other.Tests = append(other.Tests, score.Test{Takes: []int{10*user + i}, User: user, Claims: score.Others})
			other.Scores = append(other.Scores, float64(i+1), float64(i+1))
		}
	}
	got, err := thresholdsFor(heldOut, strangers, 0.4)
	must(t, err)
	if got.Claim.Score != 6.5 || got.Identify.Score < 8 || got.Identify.Score > 9 {
		t.Errorf("got %v and %v, want 6.5, and 8 to 9", got.Claim.Score, got.Identify.Score)
	}
}

// The margin of √28 / 3 would pass the genuine score 6. Only where most beat the best impostor's 4 does it stop at 5.
func TestAFewGoodGenuineScoresDoNotCapTheMargin(t *testing.T) {
	_, identifications := attemptsOf(threeUsers(0))
	few := leastThreshold(identifications, []float64{0, 0, 6}, 3, 0.01, 1)
	most := leastThreshold(identifications, []float64{0, 6, 6}, 3, 0.01, 1)
	if math.Abs(few-(4+math.Sqrt(28)/3)) > 1e-12 || most != 5 {
		t.Errorf("got %v and %v", few, most)
	}
}
