// Package metric computes error rates, and how sure they are, as pure functions of scores.
package metric

// Estimate is one measured figure with its 95 % interval. Rates are fractions.
type Estimate struct {
	Name             string  // as in metrics.csv, such as "eer"
	Value, Low, High float64 // all NaN for an operating point that is not reached
	Trials           int     // how many it rests on
	Note             string  // such as "not reached" or "too few trials"
}

// Summary is the pooled result of one sweep point.
type Summary struct {
	Estimates         []Estimate // the ones that its trials allow, headline ones first
	Enrolled          float64    // users that a test chooses between, on average
	Chance            float64    // the accuracy of guessing
	Genuine, Impostor int        // distinct trials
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

// Difference is one system's figure less a baseline's, paired by user.
type Difference struct {
	Estimate
	P float64 // two-sided
}
