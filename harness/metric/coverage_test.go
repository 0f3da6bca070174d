package metric

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"earmark/harness/internal/seed"
	"earmark/harness/score"
)

var studies = flag.Int("studies", 0, "simulate this many studies of each kind, and print the manual's figures")

type scenario struct {
	name string
	population
	users, takes, studies int
}

// scenarios cross 10 and 50 users with true EERs of 2 % and 20 %, and with user effects of
// three strengths. The quick run keeps the middle strength.
func scenarios() []scenario {
	effects := []struct {
		name                string
		genuine, role, pair float64
	}{{"moderate", 0.3, 0.1, 0.2}, {"none", 0, 0, 0}, {"strong", 0.6, 0.2, 0.3}}
	sizes := []scenario{{users: 10, takes: 10, studies: 300}, {users: 50, takes: 4, studies: 150}}
	if *studies == 0 {
		effects = effects[:1]
	} else {
		sizes = []scenario{{users: 10, takes: 10}, {users: 50, takes: 10}, {users: 10, takes: 100},
			{users: 6, takes: 20}, {users: 3, takes: 20}}
	}
	var all []scenario
	for _, s := range sizes {
		for _, e := range effects {
			for _, eer := range []float64{0.02, 0.2} {
				s.name = fmt.Sprintf("%d users, %d takes, %s effects, EER %g", s.users, s.takes, e.name, eer)
				s.population = population{-2 * distuv.UnitNormal.Quantile(eer), e.genuine, e.role, e.pair}
				s.studies = max(s.studies, *studies)
				all = append(all, s)
			}
		}
	}
	return all
}

// truths are exact for verification, where both sides are normal. Identification's come
// from a plain count over many fresh galleries, with none of the code under test.
func (s scenario) truths(r *rand.Rand) map[string]float64 {
	normal, d := distuv.UnitNormal, s.separation
	truth := map[string]float64{
		EER: normal.CDF(-d / 2), AUC: normal.CDF(d / math.Sqrt2), MinDCF: 1,
		"frr_at_far_10": normal.CDF(normal.Quantile(0.9) - d), "frr_at_far_1": normal.CDF(normal.Quantile(0.99) - d),
		"frr_at_far_0_1": normal.CDF(normal.Quantile(0.999) - d),
		"far_at_tar_97":  normal.CDF(normal.Quantile(0.97) - d),
	}
	for threshold := 0.0; threshold < 8; threshold += 0.01 {
		truth[MinDCF] = min(truth[MinDCF], normal.CDF(threshold-d)+99*normal.CDF(-threshold))
	}
	var known, strangers []float64
	right, inFive := 0.0, 0.0
	for len(known) < 30000+50**studies {
		group := s.recruit(r, s.users)
		for user := range s.users {
			var rivals []float64
			for next := range s.users - 1 {
				rivals = append(rivals, group.score(r, user, (user+1+next)%s.users))
			}
			own := group.score(r, user, user)
			strangers = append(strangers, slices.Max(rivals))
			better := len(slices.DeleteFunc(slices.Clone(rivals), func(v float64) bool { return v < own }))
			if better < 5 {
				inFive++
				right += float64(1 - min(better, 1))
			}
			if slices.Max(rivals[1:]) > own { // the first rival is the one left out
				own = math.Inf(-1)
			}
			known = append(known, own)
		}
	}
	truth[Accuracy], truth["rank_5"] = right/float64(len(known)), inFive/float64(len(known))
	slices.Sort(known)
	slices.Sort(strangers)
	i := 0
	for known[i] < strangers[len(strangers)-1-i] {
		i++
	}
	truth[OpenSetEER] = float64(i) / float64(len(known))
	return truth
}

// record gathers one metric's estimates over many studies.
type record struct {
	misses, widths []float64
	covered        float64
}

func (s scenario) run() map[string]*record {
	r := seed.For(1, "coverage", s.name)
	truth, records, options := s.truths(r), map[string]*record{}, Defaults()
	for range s.studies {
		set := s.recruit(r, s.users).test(r, s.takes)
		estimates := Summarise(set, options).Estimates
		// A held-out figure speaks of new users, at the threshold that all of these set.
		threshold := justAbove(quantileOfImpostors(set, options.HeldOutFAR))
		truth[HeldOutFAR] = distuv.UnitNormal.CDF(-threshold)
		truth[HeldOutFRR] = distuv.UnitNormal.CDF(threshold - s.separation)
		estimates = append(estimates, Analyse(leaveEachOut(set)).openSet().eer().estimate(OpenSetEER))
		for _, e := range estimates {
			if records[e.Name] == nil {
				records[e.Name] = &record{}
			}
			if e.Name == MeanUserEER {
				truth[e.Name] = s.meanUserEER()
			}
			rec := records[e.Name]
			rec.misses, rec.widths = append(rec.misses, e.Value-truth[e.Name]), append(rec.widths, e.High-e.Low)
			if e.Low <= truth[e.Name] && truth[e.Name] <= e.High {
				rec.covered += 1 / float64(s.studies)
			}
		}
	}
	return records
}

// meanUserEER integrates over the gap between a user's two normal distributions.
func (s scenario) meanUserEER() float64 {
	spreads := math.Sqrt(1-s.genuine) + math.Sqrt(1-s.role)
	return distuv.UnitNormal.CDF(-s.separation / math.Sqrt(spreads*spreads+s.genuine+s.role))
}

func quantileOfImpostors(set *score.Set, far float64) float64 {
	impostor := sortTrials(trialsOf(set).impostor)
	return impostor[len(impostor)-1-int(far*float64(len(impostor)))].Score
}

// widest allows more where a study sees only a handful of errors.
func (s scenario) widest() float64 {
	if s.users == 10 && s.separation > 4 {
		return 2.5
	}
	return 1.4
}

func TestIntervalsCover(t *testing.T) {
	for _, s := range scenarios() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			records := s.run()
			for _, name := range Names(Defaults()) {
				rec := records[name]
				if rec == nil {
					continue
				}
				// An ideal interval is as wide as the middle 95 % of the estimates.
				width := stat.Mean(rec.widths, nil) / (3.92 * stat.StdDev(rec.misses, nil))
				if *studies > 0 {
					fmt.Printf("%s\t%s\t%.3f\t%.2f\n", s.name, name, rec.covered, width)
				}
				if s.users >= 10 && rec.covered < 0.9 {
					t.Errorf("%s: %.1f %% of the intervals hold the truth", name, 100*rec.covered)
				}
				headline := name == Accuracy || name == EER || name == OpenSetEER
				if headline && s.users >= 10 && s.role > 0 && width > s.widest() {
					t.Errorf("%s: the intervals are %.1f times as wide as they need be", name, width)
				}
			}
		})
	}
}

// blend makes a system that shares a part of its scores' variance with another.
func (s scenario) blend(r *rand.Rand, common *score.Set, share, gain float64) *score.Set {
	own := s.recruit(r, s.users)
	cell := -1
	return matrix(s.users, s.takes, func(user, model int) float64 {
		cell++
		mean := 0.0
		if user == model {
			mean = s.separation
		}
		noise := math.Sqrt(share)*(common.Tables[0].Scores[cell]-mean) +
			math.Sqrt(1-share)*(own.score(r, user, model)-mean)
		return gain*mean + noise
	})
}

// different returns how often two systems are called different. The second has its
// separation multiplied by gain.
func (s scenario) different(name string, share, gain float64) float64 {
	r, called := seed.For(1, "compare", s.name, name), 0.0
	for range s.studies {
		common := s.recruit(r, s.users).test(r, s.takes)
		a, b := s.blend(r, common, share, 1), s.blend(r, common, share, gain)
		if name == OpenSetEER {
			a, b = leaveEachOut(a), leaveEachOut(b)
		}
		if d, err := Compare(a, b, name, Defaults()); err != nil || d.P < 0.05 {
			called++
		}
	}
	return called / float64(s.studies)
}

func TestEqualSystemsAreSeldomCalledDifferent(t *testing.T) {
	names, shares := []string{Accuracy, EER}, []float64{0.5}
	if *studies > 0 {
		names, shares = append(names, OpenSetEER), []float64{0, 0.9}
	}
	for _, s := range scenarios() {
		if *studies == 0 && s.users > 10 || s.takes != 10 {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			for _, name := range names {
				for _, share := range shares {
					rate := s.different(name, share, 1)
					if *studies > 0 {
						fmt.Printf("%s\t%s, sharing %g\t%.3f\n", s.name, name, share, rate)
					}
					if rate > 0.07 {
						t.Errorf("%s: called different %.1f %% of the time", name, 100*rate)
					}
				}
			}
		})
	}
}

func TestUnequalSystemsAreToldApart(t *testing.T) {
	// True EERs of 20 % and 14.6 %.
	s := scenario{"power", population{1.683, 0.3, 0.1, 0.2}, 50, 10, 20}
	if rate := s.different(EER, 0.9, 1.25); rate < 0.9 {
		t.Errorf("called different only %.0f %% of the time", 100*rate)
	}
}
