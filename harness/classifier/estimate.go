package classifier

// Estimator is a classifier whose time or memory matters to a plan.
type Estimator interface {
	// Estimate says what a fit of that size costs, or refuses one that is too large.
	Estimate(size Size) (Cost, error)
}

// Size is how much a classifier is fitted on. A plan knows it before any features are computed.
type Size struct {
	Width    int
	Enrolled Amount
	Others   Amount // those that [Needs] asks for
	Longest  int    // the most takes of one enrolled user
	Disjoint bool   // no enrolled user is among the others
}

// Amount counts some users' training data.
type Amount struct{ Users, Takes, Frames int }

// Cost is time, as the multiply-adds that take as long at full SIMD speed, and memory beyond the features.
type Cost struct {
	Train float64 // the time of the whole fit
	Score float64 // the time of one test frame against all users

	Models    float64 // bytes of all users, for as long as tests are scored
	Fitting   float64 // bytes while it is fitted
	PerWorker float64 // bytes while it is fitted, for each worker
}

// callCost is what comparing two vectors costs beyond its arithmetic.
const callCost = 100

// Estimate is [Estimator.Estimate], with a guess for a classifier that does not say.
func (s Settings) Estimate(size Size) (Cost, error) {
	if estimator, ok := s.Type.Value.(Estimator); ok {
		return estimator.Estimate(size)
	}
	return plainCost(size), nil
}

// plainCost allows for a few passes over float64 copies of the takes, and for a few vectors a user.
func plainCost(s Size) Cost {
	return Cost{
		Train:   float64(50 * s.Width * s.Enrolled.Frames),
		Score:   float64(s.Enrolled.Users * (10*s.Width + callCost)),
		Models:  float64(16 * s.Width * s.Enrolled.Users),
		Fitting: float64(12 * s.Width * s.Others.Frames),
	}
}

// framesEach is the mean number of an enrolled user's frames.
func (s Size) framesEach() int { return max(s.Enrolled.Frames/max(s.Enrolled.Users, 1), 1) }

// allTakes counts those of the others, and of the enrolled users who are not among them.
func (s Size) allTakes() int {
	if s.Disjoint {
		return s.Others.Takes + s.Enrolled.Takes
	}
	return s.Others.Takes
}
