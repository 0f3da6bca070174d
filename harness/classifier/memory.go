package classifier

import (
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/learn/hmm"
	"earmark/harness/internal/learn/svm"
)

// Memory implements [Sizer].
func (h *HMM) Memory(s Size) Memory {
	gaussians := min(h.States*h.Mixtures, max(int(float64(s.framesEach())/h.MinOccupancy), h.States))
	m := Memory{
		Models:    mixtureBytes(s.Width, gaussians*s.Enrolled.Users),
		PerWorker: 2*framesBytes(s.Width, s.framesEach()) + densityBytes(s, gaussians),
	}
	if h.guideMixtures() > 0 { // the tests are taken to be about as many as the training takes
		search := min(searchBytes, s.Enrolled.Frames*searchFrameBytes(s.Width, s.Enrolled.Users))
		m.PerWorker = max(m.PerWorker, float64(search))
	}
	if h.prunes() && hmm.SievePays(gaussians, s.Width) {
		m.Models *= 4
		m.Garbage = m.Models / 2
	}
	return m
}

// Memory implements [Sizer].
func (u *UBM) Memory(s Size) Memory {
	return Memory{
		Models:    mixtureBytes(s.Width, u.Mixtures*s.Enrolled.Users),
		Fitting:   framesBytes(s.Width, s.Others.Frames),
		PerWorker: 1.5*framesBytes(s.Width, s.framesEach()) + densityBytes(s, u.Mixtures),
	}
}

func mixtureBytes(width, gaussians int) float64 { return float64(4 * (2*width + 1) * gaussians) }

// framesBytes is the size of training frames, which are held both by row and by column.
func framesBytes(width, frames int) float64 {
	return float64(4 * (width + kernel.Stride(width+1)) * frames)
}

// densityBytes is the size of one batch's densities, of which large mixtures compute only some.
func densityBytes(s Size, gaussians int) float64 {
	return float64(4 * min(s.framesEach(), 1<<15) * min(gaussians, 256))
}

// Memory implements [Sizer].
func (c *KNN) Memory(s Size) Memory {
	m := distanceMemory(c.Distance, s)
	if c.Standardise || c.Distance == "mahalanobis" { // the models hold copies of the takes
		m.Models += float64(4 * s.Width * s.Enrolled.Frames)
	}
	if s.Enrolled.Frames == s.Enrolled.Takes && tilesPay(s.Longest, s.Width) {
		m.Models += float64(4 * s.Width * (s.Enrolled.Takes + kernel.Tile*s.Enrolled.Users))
	}
	return m
}

// Memory implements [Sizer].
func (c *Template) Memory(s Size) Memory { return distanceMemory(c.Distance, s) }

func distanceMemory(distance string, s Size) Memory {
	m := plainMemory(s)
	if distance == "mahalanobis" {
		rank := min(s.framesEach(), s.Width)
		m.Models += float64(4 * s.Width * rank * s.Enrolled.Users)
		m.PerWorker += float64(40 * s.Width * rank)
	}
	return m
}

// Memory implements [Sizer].
func (c *LDA) Memory(s Size) Memory { return covarianceMemory(s) }

// Memory implements [Sizer].
func (c *PLDA) Memory(s Size) Memory { return covarianceMemory(s) }

// Memory implements [Sizer].
func (c *UncertainPLDA) Memory(s Size) Memory {
	m := covarianceMemory(s)
	m.Models += float64(8 * s.Width * s.Width * s.Enrolled.Users)
	return m
}

func covarianceMemory(s Size) Memory {
	const matrices = 6
	m := plainMemory(s)
	m.Fitting += float64(matrices * 8 * s.Width * s.Width)
	return m
}

// Memory implements [Sizer]. Where users are hard to tell apart, a tree has about one node for each take.
func (c *Forest) Memory(s Size) Memory {
	const nodeBytes = 12
	nodes := s.Others.Takes
	if s.Disjoint {
		nodes = 2 * s.Enrolled.Takes
	}
	m := plainMemory(s)
	m.Models += float64(nodeBytes * c.Trees * nodes)
	return m
}

// Memory implements [Sizer].
func (c *SVM) Memory(s Size) Memory {
	m, takes := plainMemory(s), s.allTakes()
	m.Models += float64(8*s.Width*takes + 8*min(takes*s.Enrolled.Users, 10*s.Enrolled.Takes))
	if takes <= svm.MostKept {
		m.Fitting += float64(4 * takes * takes)
	}
	return m
}
