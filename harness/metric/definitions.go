package metric

import (
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/slice"
)

// The names of the metrics that have no parameter.
const (
	Accuracy    = "accuracy"
	OpenSetEER  = "open_set_eer"
	EER         = "eer"
	MeanUserEER = "mean_user_eer"
	AUC         = "auc"
	MinDCF      = "min_dcf"
	HeldOutFAR  = "held_out_far"
	HeldOutFRR  = "held_out_frr"
)

// The other names are one of these and a parameter.
const (
	FARAtTAR = "far_at_tar_"
	FRRAtFAR = "frr_at_far_"
	Rank     = "rank_"
)

// definition describes a metric, or a family of them that differ in a parameter.
type definition struct {
	name           string
	title          string // with * for the parameter
	largerIsBetter bool
	notPercentage  bool

	// One of these two is set. Trials that do not allow the metric give a nil measurement.
	measure func(*Analysis, Options) *measurement
	family  func(*Analysis, Options) []member
}

// member is one metric, not yet measured. Within a family, its name is the parameter.
type member struct {
	name    string
	measure func() *measurement
}

// definitions lists every metric, in the order of a table's columns.
var definitions = []definition{
	{name: Accuracy, title: "Accuracy", largerIsBetter: true,
		measure: func(a *Analysis, _ Options) *measurement { return a.identification().rank(1) }},
	{name: OpenSetEER, title: "Open-set EER",
		measure: func(a *Analysis, _ Options) *measurement { return a.openSet().eer() }},
	{name: EER, title: "EER",
		measure: func(a *Analysis, _ Options) *measurement { return a.verification().eer() }},
	{name: MeanUserEER, title: "Mean user EER",
		measure: func(a *Analysis, _ Options) *measurement { return a.meanUserEER() }},
	{name: FARAtTAR, title: "FAR at TAR * %", family: func(a *Analysis, o Options) []member {
		return members(o.TAR, percentName, func(tar float64) *measurement { return a.mainCurve().farAt(tar) })
	}},
	{name: FRRAtFAR, title: "FRR at FAR * %", family: func(a *Analysis, o Options) []member {
		return members(o.FAR, percentName, func(far float64) *measurement { return a.verification().frrAt(far) })
	}},
	{name: AUC, title: "AUC", largerIsBetter: true, notPercentage: true,
		measure: func(a *Analysis, _ Options) *measurement { return a.verification().auc() }},
	{name: MinDCF, title: "minDCF", notPercentage: true,
		measure: func(a *Analysis, o Options) *measurement { return a.verification().minDCF(o) }},
	{name: Rank, title: "Rank-* accuracy", largerIsBetter: true, family: func(a *Analysis, o Options) []member {
		return members(o.Ranks, strconv.Itoa, func(n int) *measurement { return a.identification().rank(n) })
	}},
	{name: HeldOutFAR, title: "FAR at a held-out threshold",
		measure: func(a *Analysis, o Options) *measurement { return a.heldOut(o.HeldOutFAR).far }},
	{name: HeldOutFRR, title: "FRR at a held-out threshold",
		measure: func(a *Analysis, o Options) *measurement { return a.heldOut(o.HeldOutFAR).frr }},
}

func members[T any](parameters []T, name func(T) string, measure func(T) *measurement) []member {
	return slice.Map(slice.GroupBy(parameters, name), func(same []T) member {
		return member{name(same[0]), func() *measurement { return measure(same[0]) }}
	})
}

// metrics spells the families out.
func (a *Analysis) metrics(o Options) []member {
	var all []member
	for _, d := range definitions {
		if d.family == nil {
			all = append(all, member{d.name, func() *measurement { return d.measure(a, o) }})
			continue
		}
		for _, m := range d.family(a, o) {
			all = append(all, member{d.name + m.name, m.measure})
		}
	}
	return all
}

// percent writes 0.001 as 0.1. The shorter float hides the product's rounding.
func percent(rate float64) string { return strconv.FormatFloat(100*rate, 'f', -1, 32) }

func percentName(rate float64) string { return strings.ReplaceAll(percent(rate), ".", "_") }

// Names lists every metric that a run with these options can give.
func Names(options Options) []string {
	return slice.Map(AnalyseScores(Scores{}).metrics(options), func(m member) string { return m.name })
}

func definitionOf(name string) definition {
	i := slices.IndexFunc(definitions, func(d definition) bool {
		return name == d.name || d.family != nil && strings.HasPrefix(name, d.name)
	})
	if i < 0 {
		return definition{name: name, title: name}
	}
	return definitions[i]
}

// Title returns a metric's name for people.
func Title(name string) string {
	d := definitionOf(name)
	parameter := strings.ReplaceAll(strings.TrimPrefix(name, d.name), "_", ".")
	return strings.Replace(d.title, "*", parameter, 1)
}

// LargerIsBetter tells accuracies from errors.
func LargerIsBetter(name string) bool { return definitionOf(name).largerIsBetter }

// IsPercentage reports whether people expect the metric in per cent.
func IsPercentage(name string) bool { return !definitionOf(name).notPercentage }
