package metric

import (
	"strings"

	"earmark/harness/setting"
)

// Options is an experiment's metrics section.
type Options struct {
	Headline        string    `key:"headline" help:"The metric that ranks sweep points and that comparisons use. By default, the first of open_set_eer, accuracy, mean_user_eer and eer that every point has."`
	TAR             []float64 `key:"tar" default:"[97%]" min:"0.0001" max:"1" help:"True acceptance rates at which to give the FAR."`
	FAR             []float64 `key:"far" default:"[10%, 1%, 0.1%]" min:"0.000000001" max:"0.9999" help:"False acceptance rates at which to give the FRR."`
	Ranks           []int     `key:"ranks" default:"[5]" min:"2" max:"1000000" help:"Each N for which to give the share of tests whose user is among the N best."`
	Populations     []int     `key:"populations" min:"2" max:"1000000" help:"Each number of enrolled users for which to predict the accuracy."`
	Prior           float64   `key:"prior" default:"1%" min:"0.000001" max:"0.999999" help:"The probability that a claim is genuine, for min_dcf."`
	FalseRejectCost float64   `key:"false_reject_cost" default:"1" min:"0.000001" max:"1000000" help:"The cost of a false reject, for min_dcf."`
	FalseAcceptCost float64   `key:"false_accept_cost" default:"1" min:"0.000001" max:"1000000" help:"The cost of a false accept, for min_dcf."`
	HeldOutFAR      float64   `key:"held_out_far" default:"1%" min:"0.000000001" max:"0.9999" help:"The FAR for which a threshold is set without the tested users."`
	Importance      bool      `key:"importance" help:"Measure how much the headline metric loses when one feature, or one group of them, is shuffled between the tests."`
	By              []string  `key:"by" help:"Labels of the takes, such as posture, for which the errors are also given value by value. A label of users, such as age, also compares the groups. lag is the number of sessions since training."`
}

// Defaults returns the options of an experiment that has no metrics section.
func Defaults() Options { return *setting.New[Options]() }

// Check refuses a headline that is no metric.
func (o Options) Check() error {
	if o.Headline == "" {
		return nil
	}
	if strings.HasPrefix(o.Headline, AccuracyAt) {
		return setting.Errorf("headline", "%s is a prediction, and the headline must be measured", o.Headline)
	}
	if err := CheckName(o.Headline, o); err != nil {
		return setting.Errorf("headline", "%v", err)
	}
	return nil
}
