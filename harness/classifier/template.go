package classifier

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("template", "The negated distance to the centre of the user's training takes. "+
		"It needs one vector for each take.", setting.New[Template]())
	RegisterStored("template", &templateModel{})
}

// Template is the distance-to-template classifier.
type Template struct {
	Centre   string `key:"centre" default:"mean" oneof:"mean median filtered" help:"Each feature's typical value. filtered is the mean without the values that lie over 3 standard deviations above it."`
	Scale    string `key:"scale" default:"none" oneof:"none mad sd" help:"Divide each feature by the user's mean absolute deviation from the centre, or by their sample standard deviation."`
	Distance string `key:"distance" default:"manhattan" oneof:"manhattan euclidean cosine mahalanobis normed outliers cauchy" help:"normed is the squared Euclidean distance divided by the product of the two vectors' lengths. outliers counts scaled differences z beyond 1.96, and cauchy sums ln(1 + z²)."`
}

// Check refuses a scale that does not suit the distance.
func (c *Template) Check() error {
	switch {
	case c.Distance == "mahalanobis" && c.Scale != "none":
		return setting.Errorf("scale", "mahalanobis scales the features itself; leave scale out")
	case c.Scale == "none" && (c.Distance == "outliers" || c.Distance == "cauchy"):
		return setting.Errorf("distance",
			"%s measures in units of each feature's spread; add scale: sd or scale: mad", c.Distance)
	}
	return nil
}

// Needs implements [Fitter].
func (c *Template) Needs() Needs {
	return Needs{Vectors: true, Spread: c.Scale != "none" || c.Distance == "mahalanobis"}
}

// Fit implements [Fitter].
func (c *Template) Fit(ctx context.Context, enrolled, _ []User) (Scorer, error) {
	return TrainEach(ctx, c, nil, enrolled)
}

// Estimate implements [Estimator].
func (c *Template) Estimate(s Size) (Cost, error) { return distanceCost(c.Distance, s) }

// Train implements [Classifier].
func (c *Template) Train(_ context.Context, takes []feature.Matrix) (Model, error) {
	columns := columnsOf(takes)
	centre := feature.Vector(slice.Convert[float32](slice.Map(columns, c.centreOf)))
	template := &templateModel{neighbours{K: 1, Distance: distanceNamed(c.Distance)}}
	model := &template.Centre
	var err error
	switch {
	case c.Distance == "mahalanobis":
		model.Distance = euclidean
		model.Space, err = mahalanobisSpace(takes)
	case c.Scale != "none" && len(takes) < 2:
		err = errors.New("one training take has no spread to scale by; train on more takes, or set scale: none")
	case c.Scale != "none":
		model.Space = &scaling{make([]float32, centre.Width), reciprocals(slice.Map(columns, c.spreadOf))}
	}
	if err != nil {
		return nil, fmt.Errorf("template: %w", err)
	}
	model.Takes = applyAll(model.Space, []feature.Matrix{centre})
	return template, nil
}

func (c *Template) centreOf(values []float64) float64 {
	switch c.Centre {
	case "median":
		return slice.Median(values)
	case "filtered":
		limit := mean(values) + 3*deviation(values)
		return mean(slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v > limit }))
	}
	return mean(values)
}

func (c *Template) spreadOf(values []float64) float64 {
	if c.Scale == "sd" {
		return deviation(values)
	}
	centre, sum := c.centreOf(values), 0.0
	for _, value := range values {
		sum += math.Abs(value - centre)
	}
	return sum / float64(len(values))
}

// templateModel has the centre as its only neighbour.
type templateModel struct {
	Centre neighbours `stored:"centre"`
}

func (m *templateModel) Score(test feature.Matrix) float64 {
	if c := &m.Centre; test.Frames == 1 && c.Space == nil { // the search for neighbours would take most of the time
		return bounded(-c.Distance.between(&test, &c.Takes[0]))
	}
	return m.Centre.Score(asVector(test))
}

// Describe implements [setting.Describer].
func (c *Template) Describe() []string {
	centres := map[string]string{"mean": "mean", "median": "median", "filtered": "filtered mean"}
	scales := map[string]string{"mad": "mean absolute deviation", "sd": "standard deviation"}
	return []string{
		"A test's score was its negated {distance:?}" + distanceWords[c.Distance],
		" distance to the {centre:?}" + centres[c.Centre] + " of the user's training takes",
		", with each feature divided by the user's own {scale:?}" + scales[c.Scale],
	}
}
