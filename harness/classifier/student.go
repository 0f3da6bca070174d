package classifier

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("student-t", "A robust log-likelihood ratio for timings: each feature has a Student-t "+
		"distribution for the user and one for the background users. It needs one vector for each take.",
		setting.New[StudentT]())
	RegisterStored("student-t", &studentModel{})
	RegisterStored("student-t space", &vectorSpace{})
}

// StudentT treats features as independent and heavy-tailed, so that one hesitation costs a take little.
type StudentT struct {
	Freedom  float64 `key:"freedom" default:"4" min:"1" max:"1000" help:"Degrees of freedom. Fewer make heavier tails; many make a Gaussian."`
	Compress bool    `key:"compress" default:"true" help:"First replace x by asinh(x/m), where m is the median absolute value of that feature in the background. This is like a logarithm, but allows negative timings."`
	HalfLife float64 `key:"half_life" default:"0" min:"0" unit:"takes" help:"For users who change with practice: the weight of a training take halves with every half_life later takes, in order of session and take. With 0, all weights are equal."`
}

const (
	studentPasses = 10 // of expectation and maximisation
	// priorTakes is the weight, in a user's spread, of what is usual among the background users.
	priorTakes = 2
	// leastSquaredScale, against the background's, keeps a feature that no user varies finite.
	leastSquaredScale = 1e-4
	// rounding is the share of a value below which a spread is only arithmetic error.
	rounding = 1e-9
)

// Needs implements [Fitter].
func (c *StudentT) Needs() Needs { return Needs{Vectors: true, Others: BackgroundUsers} }

// Fit implements [Fitter].
func (c *StudentT) Fit(ctx context.Context, enrolled, others []User) (Scorer, error) {
	users := takesOf(others)
	takes := slices.Concat(users...)
	if len(takes) < 2 {
		return nil, errors.New("student-t needs at least 2 background takes; raise protocol.user_folds or add users")
	}
	space := new(vectorSpace)
	if c.Compress {
		space.Units = reciprocals(slice.Map(columnsOf(takes), medianSize))
		takes = applyAll(space, takes)
	}
	columns := columnsOf(takes)
	centres, scales := make([]float64, len(columns)), make([]float64, len(columns))
	for i, column := range columns {
		centres[i], scales[i] = c.fit(column, nil, 0)
	}
	space.Standard = &scaling{slice.Convert[float32](centres), reciprocals(scales)}
	trainer := &studentTrainer{c, make([]float64, len(columns))}
	for i, column := range columns {
		usual := c.usualSquaredScale(column, users, float64(space.Standard.Gain[i]))
		trainer.usual[i] = max(leastSquaredScale, usual)
	}
	return TrainEach(ctx, trainer, space, enrolled)
}

func medianSize(values []float64) float64 {
	return slice.Median(slice.Map(values, math.Abs))
}

// usualSquaredScale is the median over the users, whose takes fill the column in turn, after that gain.
func (c *StudentT) usualSquaredScale(column []float64, users [][]feature.Matrix, gain float64) float64 {
	var scales []float64
	for _, takes := range users {
		if len(takes) > 1 {
			_, scale := c.fit(column[:len(takes)], nil, 0)
			scales = append(scales, scale*gain)
		}
		column = column[len(takes):]
	}
	if len(scales) == 0 {
		return 1
	}
	return math.Pow(slice.Median(scales), 2)
}

// fit returns the likeliest centre and scale of weighted values; nil weighs each 1. A
// positive prior is a squared scale that counts as priorTakes further values.
func (c *StudentT) fit(values, weights []float64, prior float64) (centre, scale float64) {
	if weights == nil {
		weights = slices.Repeat([]float64{1}, len(values))
	}
	trust := slices.Clone(weights)
	for range studentPasses {
		centre = stat.Mean(values, trust)
		squares, count := 0.0, floats.Sum(trust)
		if prior > 0 {
			squares, count = priorTakes*prior, count+priorTakes
		}
		for i, value := range values {
			squares += trust[i] * (value - centre) * (value - centre)
		}
		scale = math.Sqrt(squares / count)
		if scale <= rounding*math.Abs(centre) {
			return centre, 0
		}
		for i, value := range values {
			z := (value - centre) / scale
			trust[i] = weights[i] * (c.Freedom + 1) / (c.Freedom + z*z)
		}
	}
	return centre, scale
}

// Estimate implements [Estimator].
func (c *StudentT) Estimate(s Size) (Cost, error) {
	const division = 200 // with its share of a logarithm
	cost := plainCost(s)
	cost.Train = float64(2 * division * studentPasses * s.Width * s.allTakes())
	cost.Score = float64(division * s.Width * s.Enrolled.Users)
	return cost, nil
}

type studentTrainer struct {
	settings *StudentT
	usual    []float64 // each feature's squared scale within a background user
}

func (t *studentTrainer) Train(_ context.Context, takes []feature.Matrix) (Model, error) {
	weights := recencyWeights(len(takes), t.settings.HalfLife)
	model := &studentModel{Freedom: t.settings.Freedom}
	for i, column := range columnsOf(takes) {
		centre, scale := t.settings.fit(column, weights, t.usual[i])
		scale = max(scale, math.Sqrt(leastSquaredScale))
		model.Centre, model.Gain = append(model.Centre, centre), append(model.Gain, 1/scale)
		model.Constant -= math.Log(scale)
	}
	return model, nil
}

type studentModel struct {
	Centre   []float64 `stored:"centre"`
	Gain     []float64 `stored:"gain"`
	Freedom  float64   `stored:"freedom"`
	Constant float64   `stored:"constant"`
}

func (m *studentModel) Score(test feature.Matrix) float64 {
	// Multiplying the densities' ratios saves a logarithm for each feature.
	const largest = 1e100
	sum, product := 0.0, 1.0
	for i, value := range test.Data {
		x := float64(value)
		z := (x - m.Centre[i]) * m.Gain[i]
		product *= (m.Freedom + x*x) / (m.Freedom + z*z)
		if product > largest || product < 1/largest {
			sum, product = sum+math.Log(product), 1
		}
	}
	return bounded(m.Constant + (m.Freedom+1)/2*(sum+math.Log(product)))
}

// Describe implements [setting.Describer].
func (*StudentT) Describe() []string {
	return []string{"A test's score was the log-likelihood ratio of a Student-t distribution for each feature, with " +
		"{freedom} degrees of freedom, between the user and {others}", compressClause, halfLifeClause}
}
