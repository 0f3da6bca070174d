package press

import "math"

// timbreSpread says how the timbres of some impacts vary, and how well each impact of the passage fits them.
type timbreSpread struct {
	mean, variance timbre
	fits           []float64
}

// backgroundTimbre is that of all the main impacts, whatever their roles. It has no fits if they are too few.
func (p *passage) backgroundTimbre() timbreSpread {
	const fewest = 4
	var members []int
	for i := range p.impacts {
		if p.isMain(i) && p.impacts[i].level() > p.level-audibleRange {
			members = append(members, i)
		}
	}
	if len(members) < fewest {
		return timbreSpread{}
	}
	return p.spreadOf(members, timbreSpread{}, 0)
}

// timbreEvidence says of each impact how much better it fits the members than the background.
func (p *passage) timbreEvidence(members []int, background timbreSpread) []float64 {
	if background.fits == nil {
		return nil
	}
	evidence := p.spreadOf(members, background, 1).fits
	for i := range evidence {
		evidence[i] = p.timbres * (evidence[i] - background.fits[i])
		if !p.isMain(i) { // a touch or a rattle is unlike the background too
			evidence[i] = min(0, evidence[i])
		}
	}
	return evidence
}

// spreadOf learns from the members, and from a prior that counts as some more of them.
func (p *passage) spreadOf(members []int, prior timbreSpread, weight float64) timbreSpread {
	const varianceWeight, leastVariance = 5, 2
	var s timbreSpread
	var precision timbre
	n, width := float64(len(members)), 0.0
	for band := range s.mean {
		sum, squares := weight*prior.mean[band], varianceWeight*weight*prior.variance[band]
		for _, i := range members {
			sum += p.impacts[i].timbre[band]
		}
		s.mean[band] = sum / (n + weight)
		for _, i := range members {
			away := p.impacts[i].timbre[band] - s.mean[band]
			squares += away * away
		}
		s.variance[band] = squares / (n + varianceWeight*weight)
		precision[band] = 1 / (s.variance[band] + leastVariance)
		width -= math.Log(precision[band]) / 2
	}
	s.fits = make([]float64, len(p.impacts))
	for i := range p.impacts {
		for band := range precision {
			away := p.impacts[i].timbre[band] - s.mean[band]
			s.fits[i] += away * away * precision[band]
		}
	}
	if weight > 0 { // a member is left out of its own mean, or a wrong reading would confirm itself
		for _, i := range members {
			s.fits[i] *= (n + weight) * (n + weight) / ((n + weight - 1) * (n + weight - 1))
		}
	}
	for i, square := range s.fits {
		s.fits[i] = ofDistance(square, len(precision)) - width
	}
	return s
}

// alternation is the evidence against keys of which every second one is really a release. Each press is then
// more like the one before last than like the last.
func (p *passage) alternation(keys []key) float64 {
	const alike = 20 // dB squared
	const chance, weight, mostForKey = 0.7, 3, 5
	unlike := func(a, b key) float64 {
		square := 0.0
		for band, level := range &p.impacts[a.uses[asPress].impact].timbre {
			away := level - p.impacts[b.uses[asPress].impact].timbre[band]
			square += away * away
		}
		return math.Log(alike + square)
	}
	n, sum := float64(len(keys)), 0.0
	for i := 2; i < len(keys); i++ {
		sum += unlike(keys[i], keys[i-1]) - unlike(keys[i], keys[i-2])
	}
	return clamp(weight*(sum-chance*math.Sqrt(n)), 0, mostForKey*n)
}
