package metric

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/score"
)

var studies = flag.Int("studies", 0, "simulate this many studies of each kind, and print the manual's figures")

type scenario struct {
	name string
	population
	size
	studies int
}

// size has draws of so many of the users, or no draws.
type size struct{ users, takes, draws, drawn int }

func (s size) enrolled() int { return cmp.Or(s.drawn, s.users) }

// grid crosses sizes, true EERs and strengths of the user effects.
func grid(name string, sizes []size, eers []float64, effects []population) []scenario {
	var all []scenario
	for _, size := range sizes {
		for _, p := range effects {
			for _, eer := range eers {
				p.separation = -2 * distuv.UnitNormal.Quantile(eer)
				name := fmt.Sprintf("%s\t%v\t%g, %g, %g\t%g", name, size, p.genuine, p.role, p.pair, eer)
				all = append(all, scenario{name, p, size, cmp.Or(*studies, 2000/size.users+60)})
			}
		}
	}
	return all
}

// tuning holds the cases on which the method's constants were chosen.
func tuning() []scenario {
	sizes := []size{{10, 10, 0, 0}, {50, 10, 0, 0}, {10, 100, 0, 0}, {6, 20, 0, 0}, {3, 20, 0, 0}}
	effects := []population{{0, 0.3, 0.1, 0.2}, {0, 0, 0, 0}, {0, 0.6, 0.2, 0.3}}
	if *studies == 0 {
		sizes, effects = sizes[:1], effects[:1]
	}
	return grid("tuning", sizes, []float64{0.02, 0.2}, effects)
}

// fresh holds cases that played no part in that choice.
func fresh() []scenario {
	sizes := []size{{12, 6, 5, 12}, {20, 6, 6, 8}, {8, 30, 0, 0}, {15, 5, 0, 0}, {30, 15, 0, 0}}
	effects := []population{{0, 0.45, 0.05, 0.35}, {0, 0.15, 0.25, 0.05}}
	eers := []float64{0.06, 0.01, 0.13, 0.3}
	if *studies == 0 {
		sizes, effects, eers = sizes[:2], effects[:1], eers[:1]
	}
	return grid("fresh", sizes, eers, effects)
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
	for z := -8.0; z < 8; z += 0.01 { // a genuine score's log-likelihood ratio is d z + d²/2, and impostors mirror it
		truth[Cllr] += 0.01 * normal.Prob(z) * math.Log2(1+math.Exp(-d*z-d*d/2))
	}
	truth[MinCllr] = truth[Cllr]
	for kind, strength := range attackStrengths {
		truth[AttackRate+kind] = normal.CDF(strength*d - d/2)
	}
	truth[BalancedAccuracy], truth[Recall] = 1-truth[EER], 1-truth[EER]
	truth[MeanUserEER] = s.meanUserEER()
	s.users = s.enrolled()
	truth[Precision], truth[F1] = s.precisionAndF1(r)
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
	truth[MacroF1] = truth[Accuracy] + s.macroF1LessAccuracy(r)
	slices.Sort(known)
	slices.Sort(strangers)
	i := 0
	for known[i] < strangers[len(strangers)-1-i] {
		i++
	}
	truth[OpenSetEER] = float64(i) / float64(len(known))
	return truth
}

// precisionAndF1 are the means over many users, with endless takes, at the true threshold for equal errors.
func (s scenario) precisionAndF1(r *rand.Rand) (precision, f1 float64) {
	galleries := (4000 + 20**studies) / s.users
	for range galleries {
		group := s.recruit(r, s.users)
		for model := range s.users {
			accepted, right := 0.0, group.distribution(model, model).Survival(s.separation/2)
			for user := range s.users {
				accepted += group.distribution(user, model).Survival(s.separation / 2)
			}
			precision += right / accepted
			f1 += 2 * right / (1 + accepted)
		}
	}
	return precision / float64(galleries*s.users), f1 / float64(galleries*s.users)
}

// macroF1LessAccuracy needs far fewer galleries than either figure would.
func (s scenario) macroF1LessAccuracy(r *rand.Rand) float64 {
	const takes = 100
	galleries, sum := (200+*studies)/s.users, 0.0
	for range galleries {
		table := s.recruit(r, s.users).test(r, takes).Tables[0]
		right, won := make([]float64, s.users), make([]float64, s.users)
		for i, test := range table.Tests {
			winner := floats.MaxIdx(table.Row(i))
			won[winner]++
			right[winner] += float64(bit(winner == test.User))
		}
		for user := range right {
			sum += 2*right[user]/(takes+won[user]) - right[user]/takes
		}
	}
	return sum / float64(galleries*s.users)
}

// record gathers one metric's estimates over many studies.
type record struct {
	misses, widths []float64
	covered        float64
}

func (s scenario) run() map[string]*record {
	r := parallel.Random(1, "coverage", s.name)
	truth, records, options := s.truths(r), map[string]*record{}, Defaults()
	for range s.studies {
		group := s.recruit(r, s.users)
		set := group.test(r, s.takes)
		group.attack(r, set, max(s.takes/2, 3))
		if s.draws > 0 {
			set = group.redraw(r, set, s.draws, s.drawn)
		}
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
	_, impostor, _ := trialsOf(set, score.AnyTest)
	return impostor.score(impostor.len() - 1 - int(far*impostor.total))
}

func TestIntervalsCover(t *testing.T) {
	for _, s := range append(tuning(), fresh()...) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			for name, rec := range s.run() {
				// An ideal interval is as wide as the middle 95 % of the estimates.
				width := stat.Mean(rec.widths, nil) / (3.92 * stat.StdDev(rec.misses, nil))
				if *studies > 0 {
					fmt.Printf("%s\t%s\t%.3f\t%.2f\n", s.name, name, rec.covered, width)
				}
				if s.users >= 8 && rec.covered < 0.9 {
					t.Errorf("%s: %.1f %% of the intervals hold the truth", name, 100*rec.covered)
				}
				headline := name == Accuracy || name == EER || name == OpenSetEER
				if headline && *studies == 0 && width > 2.5 {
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
	r, called := parallel.Random(1, "compare", s.name, name), 0.0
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
		names, shares = append(names, OpenSetEER, F1), []float64{0, 0.9}
	}
	for _, s := range tuning() {
		if s.takes != 10 {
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
	s := scenario{"power", population{1.683, 0.3, 0.1, 0.2}, size{users: 50, takes: 10}, 20}
	if rate := s.different(EER, 0.9, 1.25); rate < 0.9 {
		t.Errorf("called different only %.0f %% of the time", 100*rate)
	}
}
