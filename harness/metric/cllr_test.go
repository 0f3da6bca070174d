package metric

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"earmark/harness/internal/base/parallel"
)

// The expected values come from scripts/peers/cllr_reference.py.
func TestCllrAgreesWithScikitLearn(t *testing.T) {
	var cases []struct {
		Users, Takes                    int
		Separation, Step, Cllr, MinCllr float64
	}
	data, err := os.ReadFile("testdata/cllr.json")
	if err == nil {
		err = json.Unmarshal(data, &cases)
	}
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, c := range cases {
		for _, offset := range []float64{0, -1e6} { // which no calibration notices
			cell := -1
			set := matrix(c.Users, c.Takes, func(user, model int) float64 {
				cell++
				chance := (float64(cell*cell*7919%100003) + 0.5) / 100003
				value := math.Log(chance/(1-chance)) + float64(bit(user == model))*(c.Separation+float64(user%3))
				return math.Floor(value/c.Step)*c.Step + offset
			})
			cllr, _ := Value(set, Cllr, Options{})
			least, _ := Value(set, MinCllr, Options{})
			if !(math.Abs(cllr-c.Cllr) < 5e-4 && math.Abs(least-c.MinCllr) < 1e-12) {
				t.Errorf("%+v: got %v and %v", c, cllr, least)
			}
		}
	}
}

func TestScoresWithoutEvidenceCostOneBit(t *testing.T) {
	set := matrix(6, 3, func(int, int) float64 { return 7 })
	for _, name := range []string{Cllr, MinCllr} {
		if got, _ := Value(set, name, Options{}); !(math.Abs(got-1) < 0.02) {
			t.Errorf("%s of equal scores is %v", name, got)
		}
	}
	// One of four genuine trials fails, and the others cost nothing.
	failed := plain([]float64{math.Inf(-1), 5, 6, 7}, []float64{1, 2})
	if got, _ := failed.Estimate(MinCllr, Options{}); got.Value != 0.125 {
		t.Errorf("got %v, want 1/8", got.Value)
	}
}

func TestDeletionsOfMacroF1AreThoseOfAStudyWithoutTheUser(t *testing.T) {
	const users, takes = 7, 9
	random := parallel.Random(1)
	set := population{1, 0.3, 0.1, 0.2}.recruit(random, users).test(random, takes)
	whole := Analyse(set).identification().macroF1()
	for gone := range users {
		cell := -1
		rest := matrix(users-1, takes, func(user, model int) float64 {
			cell++
			return set.Tables[0].Row((user+bit(user >= gone))*takes + cell/(users-1)%takes)[model+bit(model >= gone)]
		})
		if want, _ := Value(rest, MacroF1, Options{}); math.Abs(whole.value+whole.deletions[gone]-want) > 1e-12 {
			t.Errorf("without user %d: got %v, want %v", gone, whole.value+whole.deletions[gone], want)
		}
	}
}
