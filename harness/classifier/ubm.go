package classifier

import (
	"context"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/learn/gmm"
	"earmark/harness/internal/learn/hmm"
	"earmark/harness/setting"
)

func init() {
	RegisterFitter("gmm-ubm", "One Gaussian mixture of the background users, whose means are adapted to each user. "+
		"The score is the log-likelihood ratio per frame.", setting.New[UBM]())
	RegisterStored("gmm-ubm", &ubmModel{})
	RegisterStored("gmm-ubm background", &ubmBackground{})
}

// UBM is the adapted Gaussian mixture of Reynolds, Quatieri and Dunn (2000).
type UBM struct {
	Mixtures  int     `key:"mixtures" default:"64" min:"1" max:"16384" help:"Gaussians in the background model. They double from 1; the last step may be smaller."`
	Relevance float64 `key:"relevance" default:"16" min:"0.001" max:"1000000" unit:"frames" help:"The relevance factor of MAP adaptation: with this many of a user's frames, a Gaussian's mean moves halfway to their mean."`
	hmm.Growth
}

// Needs implements [Fitter].
func (u *UBM) Needs() Needs { return Needs{Others: BackgroundUsers} }

// Fit implements [Fitter].
func (u *UBM) Fit(ctx context.Context, enrolled, others []User) (Scorer, error) {
	stage, err := hmm.Start(ctx, slices.Concat(takesOf(others)...), 1, 0, u.Growth)
	if err == nil {
		stage, err = stage.Grow(ctx, u.Mixtures)
	}
	if err != nil {
		return nil, err
	}
	background := stage.Mixtures()[0]
	isBackground := slices.ContainsFunc(others, func(other User) bool { return other.Name == enrolled[0].Name })
	return TrainEach(ctx, &ubmAdapter{u, background, isBackground}, &ubmBackground{background.Pack()}, enrolled)
}

// Estimate implements [Estimator].
func (u *UBM) Estimate(s Size) (Cost, error) {
	background := HMM{States: 1, Mixtures: u.Mixtures, Growth: u.Growth}
	cost, err := background.Estimate(Size{Width: s.Width, Enrolled: Amount{Users: 1, Frames: s.Others.Frames}})
	return Cost{
		Train:   cost.Train + 3*cost.Score*float64(s.Enrolled.Frames),
		Score:   cost.Score * float64(s.Enrolled.Users+1),
		Models:  cost.Models * float64(s.Enrolled.Users),
		Fitting: float64(9 * s.Width * s.Others.Frames), // which are held both by row and by column
	}, err
}

// ubmBackground appends each frame's log-likelihood as a column, so that the background
// is scored once for all users.
type ubmBackground struct {
	Mixture kernel.Gaussians `stored:"mixture"`
}

func (b *ubmBackground) Apply(take feature.Matrix) feature.Matrix {
	data := slices.Concat(take.Data, frameScores(b.Mixture, take))
	return feature.Matrix{Frames: take.Frames, Width: take.Width + 1, Data: data}
}

func frameScores(mixture kernel.Gaussians, take feature.Matrix) []float32 {
	return gmm.Score([]kernel.Gaussians{mixture}, take, 0, take.Frames).Data
}

type ubmAdapter struct {
	settings   *UBM
	background gmm.Mixture
	// A background that is learnt from the enrolled users gives unlike users their own Gaussians.
	// Their means then have nowhere to move, and only the weights can say whose they are.
	adaptsWeights bool
}

func (a *ubmAdapter) Train(ctx context.Context, takes []feature.Matrix) (Model, error) {
	statistics, err := hmm.Accumulate(ctx, a.background, takes, a.settings.MinPosterior)
	if err != nil {
		return nil, err
	}
	adapted := statistics.MAP(a.settings.Relevance)
	if a.adaptsWeights {
		adapted.Counts = statistics.MAPCounts(a.settings.Relevance)
	}
	return &ubmModel{adapted.Pack(), a.settings.Mixtures - a.background.Len()}, nil
}

type ubmModel struct {
	Mixture kernel.Gaussians `stored:"mixture"`
	missing int              // Gaussians that the background had too few frames for
}

func (m *ubmModel) Score(test feature.Matrix) float64 {
	sum, background := 0.0, test.Column(m.Mixture.Width)
	for t, score := range frameScores(m.Mixture, test) {
		sum += float64(score) - float64(background[t])
	}
	return sum / float64(test.Frames)
}

func (m *ubmModel) gaussians() Diagnostics {
	return Diagnostics{Kept: m.Mixture.Len(), Starved: m.missing}
}

// Describe implements [setting.Describer].
func (*UBM) Describe() []string {
	return []string{"A mixture of {mixtures:diagonal Gaussian} was learnt from {others}, its means were adapted to " +
		"each user with a relevance factor of {relevance}, and a test's score was the log-likelihood ratio"}
}
