package metric

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/score"
)

// Estimate is one measured figure with its 95 % interval. Rates are fractions.
type Estimate struct {
	Name   string  `stored:"-"`     // as in metrics.csv, such as "eer"
	Value  float64 `stored:"value"` // NaN, as are its bounds, for an operating point that is not reached
	Low    float64 `stored:"low"`
	High   float64 `stored:"high"`
	Trials int     `stored:"trials"` // how many it rests on
	Note   string  `stored:"-"`      // such as "not reached" or "too few trials"
	SD     float64 `stored:"-"`      // the sample SD over users, where [IsMeanOverUsers]
}

// Summary holds every metric that some trials allow.
type Summary struct {
	Estimates         []Estimate // the headline first
	Enrolled          float64    // users that a test chooses between, on average
	Chance            float64    // the accuracy of guessing
	Genuine, Impostor int        // one-to-one trials
	Warnings          []string
}

// Find returns the estimate of that name.
func (s Summary) Find(name string) (Estimate, bool) {
	for _, estimate := range s.Estimates {
		if estimate.Name == name {
			return estimate, true
		}
	}
	return Estimate{}, false
}

// Analysis answers questions about one set of scores, and does the work that they
// share once, when it is first needed. It is safe for concurrent use.
type Analysis struct {
	set            *score.Set
	keep           func(*score.Test) bool
	verification   func() *curve // nil without both genuine and impostor trials
	openSet        func() *curve // nil without left-out users
	identification func() *identification
	claimedUsers   func() *claimedUsers
}

// Analyse returns the analysis of a set, which must not change while it is in use.
func Analyse(set *score.Set) *Analysis { return AnalyseWhere(set, score.AnyTest) }

// AnalyseWhere is [Analyse] for only some of a set's tests.
func AnalyseWhere(set *score.Set, keep func(*score.Test) bool) *Analysis {
	a := &Analysis{set: set, keep: keep}
	a.verification = sync.OnceValue(func() *curve { return newCurve(trialsOf(set, keep)) })
	a.identification = sync.OnceValue(func() *identification { return identify(set, keep, false) })
	a.openSet = sync.OnceValue(func() *curve { return a.identification().curve() })
	a.claimedUsers = sync.OnceValue(func() *claimedUsers { return a.verification().claimedUsers() })
	return a
}

// mainCurve is the open-set curve where the protocol has one.
func (a *Analysis) mainCurve() *curve { return cmp.Or(a.openSet(), a.verification()) }

// Summarise measures every metric that a set allows.
func Summarise(set *score.Set, options Options) Summary { return Analyse(set).Summary(options) }

// Summary measures every metric that the trials allow.
func (a *Analysis) Summary(options Options) Summary {
	summary, _ := a.SummaryContext(context.Background(), options)
	return summary
}

// SummaryContext is [Analysis.Summary] on the idle workers of a run's context. It fails only if that ends.
func (a *Analysis) SummaryContext(ctx context.Context, options Options) (summary Summary, err error) {
	if err := a.prepare(ctx); err != nil {
		return summary, err
	}
	metrics := a.metrics(options, definitions...)
	estimates := make([]*Estimate, len(metrics))
	err = parallel.For(ctx, len(metrics), func(i int) error {
		if measured := metrics[i].measure(); measured != nil {
			estimates[i] = new(measured.estimate(metrics[i].name))
		}
		return nil
	})
	for _, estimate := range estimates {
		switch {
		case estimate == nil:
		case estimate.Name == options.Headline:
			summary.Estimates = slices.Insert(summary.Estimates, 0, *estimate)
		default:
			summary.Estimates = append(summary.Estimates, *estimate)
		}
	}
	summary.Enrolled, summary.Chance = a.identification().enrolledAndChance()
	if c := a.verification(); c != nil {
		summary.Genuine, summary.Impostor = c.genuine.len(), c.impostor.len()
	} else if !a.set.WinnerOnly {
		summary.Warnings = append(summary.Warnings, "there is no EER, which needs both genuine and impostor trials")
	}
	if len(a.set.Users) == 0 {
		summary.Warnings = append(summary.Warnings, "the scores name no users, so the intervals assume independent "+
			"trials; they are too narrow if a user gave several")
	}
	return summary, err
}

// prepare shares out the work that most metrics would wait for.
func (a *Analysis) prepare(ctx context.Context) error {
	return parallel.For(ctx, 2, func(task int) error {
		if task == 1 {
			a.openSet()
			return nil
		}
		c := a.verification()
		if c == nil {
			return nil
		}
		return cmp.Or(c.genuine.sortAll(ctx), c.impostor.sortAll(ctx))
	})
}

// Value returns one metric without its interval. It reports false if the trials do not
// allow that metric, or do not reach its operating point.
func Value(set *score.Set, name string, options Options) (float64, bool) {
	value := cmp.Or(Analyse(set).measure(name, options), notReached(0)).value
	return value, !math.IsNaN(value)
}

// Estimate measures one metric, if the trials allow it.
func (a *Analysis) Estimate(name string, options Options) (Estimate, bool) {
	measured := a.measure(name, options)
	if measured == nil {
		return Estimate{}, false
	}
	return measured.estimate(name), true
}

func (a *Analysis) measure(name string, options Options) *measurement {
	for _, m := range a.metrics(options, definitionOf(name)) {
		if m.name == name {
			return m.measure()
		}
	}
	return nil
}
