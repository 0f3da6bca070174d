package classifier

import (
	"math"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/kernel"
)

// A model file may be damaged, and scoring trusts every size and index in it. So each stored type says
// whether it is whole. One that does not, as a plug-in's, can only be tried.

// A checker is a [Model] or [Transform] that can tell whether it is whole, and suits takes of a width.
type checker interface{ fits(width int) bool }

// A scorerChecker is the same for a [Scorer] of so many users.
type scorerChecker interface{ fitsUsers(width, users int) bool }

// Fits reports whether a projection, which may be nil, and a scorer that were read from a file are whole,
// and score takes of that width against so many users. A missing part may make it panic.
func Fits(projection Transform, scorer Scorer, width, users int) bool {
	width = WidthAfter(projection, width)
	s, checks := scorer.(scorerChecker)
	return width > 0 && scorer != nil && (!checks || s.fitsUsers(width, users))
}

// WidthAfter is the width that a transform, which may be nil, gives. It is 0 for a damaged one.
func WidthAfter(t Transform, width int) int {
	if t == nil || width == 0 {
		return width
	}
	if c, checks := t.(checker); checks && !c.fits(width) {
		return 0
	}
	return t.Apply(feature.NewMatrix(1, width)).Width
}

// holds reports whether each list has n values, and none is NaN.
func holds[T float32 | float64](n int, lists ...[]T) bool {
	for _, list := range lists {
		if len(list) != n || slices.ContainsFunc(list, func(value T) bool { return math.IsNaN(float64(value)) }) {
			return false
		}
	}
	return true
}

// allBelow reports whether the indices are those of a list of n items.
func allBelow(n int, indices []int32) bool {
	return !slices.ContainsFunc(indices, func(i int32) bool { return i < 0 || int(i) >= n })
}

func (g *gallery) fitsUsers(width, users int) bool {
	width = WidthAfter(g.Transform, width)
	for _, model := range g.Models {
		if c, checks := model.(checker); model == nil || checks && !c.fits(width) {
			return false
		}
	}
	return width > 0 && len(g.Models) == users
}

func (s *scaling) fits(width int) bool { return holds(width, s.Centre, s.Gain) }

func (a *affine) fits(width int) bool { return holds(width, a.Centre) && holds(width, a.Axes...) }

func (s *vectorSpace) fits(width int) bool {
	return (s.Units == nil || holds(width, s.Units)) && (s.Standard == nil || s.Standard.fits(width))
}

func (m *neighbours) fits(width int) bool {
	width = WidthAfter(m.Space, width)
	for _, take := range m.Takes {
		if take.Width != width || take.Frames < 1 || take.Frames > len(take.Data) ||
			!holds(take.Frames*width, take.Data) {
			return false
		}
	}
	return m.K >= 1 && m.K <= len(m.Takes) && m.Distance >= 0 && int(m.Distance) < len(distanceNames)
}

func (m *templateModel) fits(width int) bool { return m.Centre.fits(width) }

func (s *pldaSpace) fits(width int) bool {
	if s.Sphere != nil {
		width = WidthAfter(s.Sphere, width)
	}
	return width > 0 && (s.Diagonal == nil || s.Diagonal.fits(width))
}

func (m *pldaModel) fits(width int) bool { return holds(width, m.Square, m.Linear) }

func (m *studentModel) fits(width int) bool { return holds(width, m.Centre, m.Gain) && m.Freedom > 0 }

func mixtureFits(g kernel.Gaussians, width int) bool {
	return g.Width == width && holds(len(g.Values), g.Values)
}

func (b *ubmBackground) fits(width int) bool { return mixtureFits(b.Mixture, width) }

// The background has added a column.
func (m *ubmModel) fits(width int) bool { return mixtureFits(m.Mixture, width-1) }

func (m *hmmModel) fits(width int) bool {
	states := len(m.HMM.States)
	return states > 0 && len(m.HMM.Markov) == states+1 && holds(states, m.HMM.Markov...) &&
		!slices.ContainsFunc(m.HMM.States, func(g kernel.Gaussians) bool { return !mixtureFits(g, width) })
}

func (s *svmScorer) fitsUsers(width, users int) bool {
	for _, machine := range s.Machines.Machines {
		if !holds(len(machine.Support), machine.Weights) || !allBelow(len(s.Machines.Vectors), machine.Support) {
			return false
		}
	}
	return s.Space.fits(width) && len(s.Machines.Machines) == users && holds(width, s.Machines.Vectors...)
}

func (m *oneClassModel) fits(width int) bool {
	return (&svmScorer{m.Space, m.Machine}).fitsUsers(width, 1)
}

func (s *linearScorer) fitsUsers(width, users int) bool {
	return s.Space.fits(width) && holds(width+1, s.Weights...) && s.Others >= 1 && s.Others <= len(s.Weights) &&
		len(s.Classes) == users && allBelow(len(s.Weights), s.Classes)
}

func (s *forestScorer) fitsUsers(width, users int) bool {
	const mostClasses = 1 << 20 // nothing else in the file bounds them
	for _, newcomer := range s.Newcomers {
		if !newcomer.Fits(width, 2) {
			return false
		}
	}
	usesShared := s.Shared.Trees != nil || len(s.Newcomers) < users
	return s.Space.fits(width) && s.Others >= 0 && s.Others <= mostClasses &&
		(!usesShared || s.Shared.Fits(width, s.Others)) &&
		len(s.Classes) == users && allBelow(s.Others+len(s.Newcomers), s.Classes)
}

func (s *uncertainScorer) fitsUsers(width, users int) bool {
	for _, user := range s.Users {
		if !holds(width, user.Mean) || !holds(width*width, user.Covariance) {
			return false
		}
	}
	p := s.Population
	return holds(width, p.Centre, p.Mean) && holds(width*width, p.Within, p.Between) &&
		len(s.Users) == users && s.Freedom > 0
}
