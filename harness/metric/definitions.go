package metric

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
)

// The names of the metrics that have no parameter.
const (
	Accuracy    = "accuracy"
	OpenSetEER  = "open_set_eer"
	EER         = "eer"
	MeanUserEER = "mean_user_eer"
	AUC         = "auc"
	MinDCF      = "min_dcf"
	Cllr        = "cllr"
	MinCllr     = "min_cllr"
	HeldOutFAR  = "held_out_far"
	HeldOutFRR  = "held_out_frr"

	BalancedAccuracy = "balanced_accuracy"
	Precision        = "precision"
	Recall           = "recall"
	F1               = "f1"
	MacroF1          = "macro_f1"
)

// The other names are one of these and a parameter.
const (
	FARAtTAR   = "far_at_tar_"
	FRRAtFAR   = "frr_at_far_"
	Rank       = "rank_"
	AttackRate = "attack_rate_"
	AccuracyAt = "accuracy_at_"
)

// definition describes a metric, or a family of them that differ in a parameter.
type definition struct {
	name           string
	title          string // with * for the parameter
	largerIsBetter bool
	notPercentage  bool
	identification bool // not one-to-one verification
	meanOverUsers  bool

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
	{name: Accuracy, title: "Accuracy", largerIsBetter: true, identification: true,
		measure: func(a *Analysis, _ Options) *measurement { return a.identification().rank(1) }},
	{name: OpenSetEER, title: "Open-set EER", identification: true,
		measure: func(a *Analysis, _ Options) *measurement { return a.openSet().eer() }},
	{name: EER, title: "EER",
		measure: func(a *Analysis, _ Options) *measurement { return a.verification().eer() }},
	{name: MeanUserEER, title: "Mean user EER", meanOverUsers: true,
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
	{name: Cllr, title: "Cllr", notPercentage: true,
		measure: func(a *Analysis, _ Options) *measurement { return a.verification().cllr() }},
	{name: MinCllr, title: "minCllr", notPercentage: true,
		measure: func(a *Analysis, _ Options) *measurement { return a.verification().minCllr() }},
	{name: Rank, title: "Rank-* accuracy", largerIsBetter: true, identification: true,
		family: func(a *Analysis, o Options) []member {
			return members(o.Ranks, strconv.Itoa, func(n int) *measurement { return a.identification().rank(n) })
		}},
	{name: AccuracyAt, title: "Predicted accuracy at * users", largerIsBetter: true, identification: true,
		family: func(a *Analysis, o Options) []member {
			predict := func(users int) *measurement { return a.identification().accuracyAmong(users) }
			return members(o.Populations, strconv.Itoa, predict)
		}},
	{name: HeldOutFAR, title: "FAR at a held-out threshold",
		measure: func(a *Analysis, o Options) *measurement { return a.verification().heldOut(o.HeldOutFAR).far }},
	{name: HeldOutFRR, title: "FRR at a held-out threshold",
		measure: func(a *Analysis, o Options) *measurement { return a.verification().heldOut(o.HeldOutFAR).frr }},
	{name: BalancedAccuracy, title: "Balanced accuracy", largerIsBetter: true, meanOverUsers: true,
		measure: func(a *Analysis, _ Options) *measurement { return a.meanDecision(BalancedAccuracy) }},
	{name: Precision, title: "Precision", largerIsBetter: true, meanOverUsers: true,
		measure: func(a *Analysis, _ Options) *measurement { return a.meanDecision(Precision) }},
	{name: Recall, title: "Recall", largerIsBetter: true, meanOverUsers: true,
		measure: func(a *Analysis, _ Options) *measurement { return a.meanDecision(Recall) }},
	{name: F1, title: "F1", largerIsBetter: true, meanOverUsers: true,
		measure: func(a *Analysis, _ Options) *measurement { return a.meanDecision(F1) }},
	{name: MacroF1, title: "Macro F1", largerIsBetter: true, identification: true, meanOverUsers: true,
		measure: func(a *Analysis, _ Options) *measurement { return a.identification().macroF1() }},
	{name: AttackRate, title: "Attack rate (*)",
		family: func(a *Analysis, _ Options) []member { return a.verification().attackRates() }},
}

// members names each parameter, and keeps the first of those that share a name.
func members[T any](parameters []T, nameOf func(T) string, measure func(T) *measurement) (all []member) {
	for _, parameter := range parameters {
		name := nameOf(parameter)
		if !slices.ContainsFunc(all, func(m member) bool { return m.name == name }) {
			all = append(all, member{name, func() *measurement { return measure(parameter) }})
		}
	}
	return all
}

// metrics spells the definitions' families out, with whole names.
func (a *Analysis) metrics(o Options, definitions ...definition) (all []member) {
	for _, d := range definitions {
		if d.measure != nil {
			all = append(all, member{d.name, func() *measurement { return d.measure(a, o) }})
		} else if d.family != nil {
			for _, m := range d.family(a, o) {
				all = append(all, member{d.name + m.name, m.measure})
			}
		}
	}
	return all
}

// percent writes 0.001 as 0.1. The shorter float hides the product's rounding.
func percent(rate float64) string { return strconv.FormatFloat(100*rate, 'f', -1, 32) }

func percentName(rate float64) string { return strings.ReplaceAll(percent(rate), ".", "_") }

// FARAtTARName returns the name of the FAR at that TAR.
func FARAtTARName(tar float64) string { return FARAtTAR + percentName(tar) }

// Names lists every metric that a run with these options can give, apart from attack rates.
func Names(options Options) []string {
	all := AnalyseScores(Scores{}).metrics(options, definitions...)
	return slice.Map(all, func(m member) string { return m.name })
}

// CheckName refuses what is neither among [Names] nor an attack rate.
func CheckName(name string, options Options) error {
	names := Names(options)
	if slices.Contains(names, name) || strings.HasPrefix(name, AttackRate) {
		return nil
	}
	return fmt.Errorf("%q is not a metric; choose from %s, %sKIND", name, strings.Join(names, ", "), AttackRate)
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
	parameter := strings.TrimPrefix(name, d.name)
	if d.name != AttackRate {
		parameter = strings.ReplaceAll(parameter, "_", ".")
	}
	return strings.Replace(d.title, "*", parameter, 1)
}

// LargerIsBetter tells accuracies from errors.
func LargerIsBetter(name string) bool { return definitionOf(name).largerIsBetter }

// IsPercentage reports whether people expect the metric in per cent.
func IsPercentage(name string) bool { return !definitionOf(name).notPercentage }

// IsMeanOverUsers reports whether the metric's estimates have an SD.
func IsMeanOverUsers(name string) bool { return definitionOf(name).meanOverUsers }

// IsOneToOne reports whether a metric of this summary comes from one-to-one verification.
func (s Summary) IsOneToOne(name string) bool {
	d := definitionOf(name)
	_, hasOpenSet := s.Find(OpenSetEER)
	return !d.identification && (d.name != FARAtTAR || !hasOpenSet)
}
