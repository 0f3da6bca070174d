package metric

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"earmark/harness/internal/slice"
	"earmark/harness/score"
)

// Analysis answers questions about one set of scores, and does the work that they
// share once, when it is first needed. It is safe for concurrent use.
type Analysis struct {
	set            *score.Set
	verification   func() *curve // nil without both genuine and impostor trials
	openSet        func() *curve // nil without left-out users
	identification func() *identification
	userEERs       func() []userEER
	heldOuts       sync.Map // FAR to heldOut
}

// Analyse returns the analysis of a set, which must not change while it is in use.
func Analyse(set *score.Set) *Analysis {
	a := &Analysis{set: set}
	a.verification = sync.OnceValue(func() *curve { return verificationCurve(set) })
	a.identification = sync.OnceValue(func() *identification { return identify(set, false) })
	a.openSet = sync.OnceValue(func() *curve { return a.identification().curve() })
	a.userEERs = sync.OnceValue(a.findUserEERs)
	return a
}

// mainCurve is the open-set curve where the protocol has one.
func (a *Analysis) mainCurve() *curve { return cmp.Or(a.openSet(), a.verification()) }

// Summarise measures every metric that the trials allow. The first estimate is the headline.
func Summarise(set *score.Set, options Options) Summary {
	a := Analyse(set)
	var summary Summary
	for _, d := range options.definitions() {
		if f := d.measure(a); f != nil {
			at := len(summary.Estimates)
			if d.name == options.Headline {
				at = 0
			}
			summary.Estimates = slices.Insert(summary.Estimates, at, f.estimate(d.name))
		}
	}
	summary.Enrolled, summary.Chance = a.identification().choice()
	if c := a.verification(); c != nil {
		summary.Genuine, summary.Impostor = len(c.genuine.trials), len(c.impostor.trials)
	} else if !set.WinnerOnly {
		summary.Warnings = append(summary.Warnings, "there is no EER, which needs both genuine and impostor trials")
	}
	if len(set.Users) == 0 {
		summary.Warnings = append(summary.Warnings,
			"the scores name no users, so the intervals assume independent trials; they are too narrow if a user gave several")
	}
	return summary
}

// Value returns one metric without its interval. It reports false if the trials do not
// allow that metric, or do not reach its operating point.
func Value(set *score.Set, name string, options Options) (float64, bool) {
	if name == EER && !set.WinnerOnly {
		if eer, ok := quickEER(set.Trials()); ok {
			return eer, true
		}
	}
	f := Analyse(set).measure(name, options)
	if f == nil {
		return math.NaN(), false
	}
	return f.value, !math.IsNaN(f.value)
}

func (a *Analysis) measure(name string, options Options) *figure {
	for _, d := range options.definitions() {
		if d.name == name {
			return d.measure(a)
		}
	}
	return nil
}

// Part is the result of some of a set's folds.
type Part struct {
	Name string
	Summary
}

// ByFold summarises the tables of each name by themselves.
func ByFold(set *score.Set, options Options) []Part {
	var parts []Part
	for _, name := range slice.Distinct(slice.Map(set.Tables, func(t score.Table) string { return t.Name })) {
		fold := set.Where(func(t *score.Table) bool { return t.Name == name })
		parts = append(parts, Part{name, Summarise(fold, options)})
	}
	return parts
}
