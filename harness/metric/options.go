package metric

import (
	"slices"
	"strconv"
	"strings"

	"earmark/harness/setting"
)

// Options is an experiment's metrics section.
type Options struct {
	Headline        string    `key:"headline" help:"The metric that ranks sweep points and that comparisons use. By default, the first of open_set_eer, accuracy, mean_user_eer and eer that every point has."`
	TAR             []float64 `key:"tar" default:"[97%]" min:"0.0001" max:"1" help:"True acceptance rates at which to give the FAR."`
	FAR             []float64 `key:"far" default:"[10%, 1%, 0.1%]" min:"0.000000001" max:"0.9999" help:"False acceptance rates at which to give the FRR."`
	Ranks           []int     `key:"ranks" default:"[5]" min:"2" max:"1000000" help:"Each N for which to give the share of tests whose user is among the N best."`
	Prior           float64   `key:"prior" default:"1%" min:"0.000001" max:"0.999999" help:"The probability that a claim is genuine, for min_dcf."`
	FalseRejectCost float64   `key:"false_reject_cost" default:"1" min:"0.000001" max:"1000000" help:"The cost of a false reject, for min_dcf."`
	FalseAcceptCost float64   `key:"false_accept_cost" default:"1" min:"0.000001" max:"1000000" help:"The cost of a false accept, for min_dcf."`
	HeldOutFAR      float64   `key:"held_out_far" default:"1%" min:"0.000000001" max:"0.9999" help:"The FAR for which a threshold is set without the tested users."`
}

// Defaults returns the options of an experiment that has no metrics section.
func Defaults() Options { return *setting.New[Options]() }

// Check refuses a headline that is not among [Names].
func (o Options) Check() error {
	if names := Names(o); o.Headline != "" && !slices.Contains(names, o.Headline) {
		return setting.Errorf("headline", "%q is not a metric; choose from %s", o.Headline, strings.Join(names, ", "))
	}
	return nil
}

// The metrics whose names hold no number.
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

// The other names are one of these and a number.
const (
	farAtTAR = "far_at_tar_"
	frrAtFAR = "frr_at_far_"
	rankN    = "rank_"
)

var titles = map[string]string{
	Accuracy:    "Accuracy",
	OpenSetEER:  "Open-set EER",
	EER:         "EER",
	MeanUserEER: "Mean user EER",
	AUC:         "AUC",
	MinDCF:      "minDCF",
	HeldOutFAR:  "FAR at a held-out threshold",
	HeldOutFRR:  "FRR at a held-out threshold",
}

// definition says how to measure one metric. A set that does not allow it gives nil.
type definition struct {
	name    string
	measure func(*Analysis) *figure
}

// definitions lists the metrics in the order of a table's columns.
func (o Options) definitions() []definition {
	all := []definition{
		{Accuracy, func(a *Analysis) *figure { return a.identification().rank(1) }},
		{OpenSetEER, func(a *Analysis) *figure { return a.openSet().eer() }},
		{EER, func(a *Analysis) *figure { return a.verification().eer() }},
		{MeanUserEER, (*Analysis).meanUserEER},
	}
	for _, tar := range o.TAR {
		all = append(all, definition{farAtTAR + percentName(tar), func(a *Analysis) *figure { return a.mainCurve().farAt(tar) }})
	}
	for _, far := range o.FAR {
		all = append(all, definition{frrAtFAR + percentName(far), func(a *Analysis) *figure { return a.verification().frrAt(far) }})
	}
	all = append(all,
		definition{AUC, (*Analysis).auc},
		definition{MinDCF, func(a *Analysis) *figure { return a.verification().minDCF(o) }})
	for _, n := range o.Ranks {
		all = append(all, definition{rankN + strconv.Itoa(n), func(a *Analysis) *figure { return a.identification().rank(n) }})
	}
	all = append(all,
		definition{HeldOutFAR, func(a *Analysis) *figure { return a.heldOut(o.HeldOutFAR).far }},
		definition{HeldOutFRR, func(a *Analysis) *figure { return a.heldOut(o.HeldOutFAR).frr }})

	listed := map[string]bool{}
	return slices.DeleteFunc(all, func(d definition) bool {
		repeat := listed[d.name]
		listed[d.name] = true
		return repeat
	})
}

// percent writes 0.001 as 0.1. The shorter float hides the product's rounding.
func percent(rate float64) string { return strconv.FormatFloat(100*rate, 'f', -1, 32) }

func percentName(rate float64) string { return strings.ReplaceAll(percent(rate), ".", "_") }

// Names lists every metric that a run with these options can give.
func Names(options Options) []string {
	var names []string
	for _, d := range options.definitions() {
		names = append(names, d.name)
	}
	return names
}

// Title returns a metric's name for people.
func Title(name string) string {
	if percent, ok := strings.CutPrefix(name, farAtTAR); ok {
		return "FAR at TAR " + strings.ReplaceAll(percent, "_", ".") + " %"
	}
	if percent, ok := strings.CutPrefix(name, frrAtFAR); ok {
		return "FRR at FAR " + strings.ReplaceAll(percent, "_", ".") + " %"
	}
	if n, ok := strings.CutPrefix(name, rankN); ok {
		return "Rank-" + n + " accuracy"
	}
	if title, ok := titles[name]; ok {
		return title
	}
	return name
}

// LargerIsBetter tells accuracies from errors.
func LargerIsBetter(name string) bool {
	return name == Accuracy || name == AUC || strings.HasPrefix(name, rankN)
}

// IsPercentage reports whether people expect the metric in per cent.
func IsPercentage(name string) bool { return name != AUC && name != MinDCF }
