package engine

import (
	"testing"

	"earmark/harness/classifier"
)

// fourTypists plans a system on 4 users, each with 4 sessions of 25 takes. The first session trains.
func fourTypists(t *testing.T, system, protocol string) *Plan {
	t.Helper()
	return planOf(t, "dataset: {simulate: keystroke, users: 4, table: timings.csv}\nsystem: "+system+
		"\nprotocol: {train: [1]"+protocol+"}")
}

func TestAClassifierIsToldTheSizeOfItsFold(t *testing.T) {
	amount := func(users, takes int) classifier.Amount {
		return classifier.Amount{Users: users, Takes: takes, Frames: takes}
	}
	const groups = ", user_folds: 2"
	for _, c := range []struct {
		system, protocol string
		enrolled, others classifier.Amount
		disjoint         bool
	}{
		{"{classifier: {type: knn}}", "", amount(4, 100), amount(0, 0), false},
		{"{classifier: {type: svm}}", "", amount(4, 100), amount(4, 100), false},
		{"{classifier: {type: svm}}", groups, amount(2, 50), amount(2, 200), true},
		{"{classifier: {type: knn}, normalise: {}}", groups, amount(4, 100), amount(0, 0), false},
	} {
		got := fourTypists(t, c.system, c.protocol).jobs.all[0].outputs.all[0].size()
		if got.Enrolled != c.enrolled || got.Others != c.others || got.Disjoint != c.disjoint || got.Longest != 25 {
			t.Errorf("%s%s: got %+v", c.system, c.protocol, got)
		}
	}
}

func TestThePlanCountsEveryScore(t *testing.T) {
	p := fourTypists(t, "{classifier: {type: knn}}", "")
	const want = "1200 scores" // 300 tests against 4 users
	for _, u := range p.uses(p.jobs.all, 1) {
		if u.what == want && u.bytes == 8*1200 {
			return
		}
	}
	t.Errorf("%s of 8 bytes are not among %v", want, p.uses(p.jobs.all, 1))
}

func TestAFrameCountFollowsTheCut(t *testing.T) {
	// A second holds (1000 - 25) / 10 + 1 whole frames of 25 ms, one every 10 ms.
	p := fourTypists(t, "{audio: {length: 1s, rate: 16000}, features: {preset: htk}, classifier: {type: hmm}}", "")
	if f := p.featureSets.all[0]; f.frames != 98 || f.width != 39 {
		t.Errorf("got %v frames of %d values", f.frames, f.width)
	}
}
