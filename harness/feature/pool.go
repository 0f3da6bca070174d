package feature

import "earmark/harness/setting"

// Pooled applies s.Pool: it returns m itself, the mean of each column, or those means
// and then the standard deviations (dividing by the number of frames). A matrix without
// frames stays without.
func (s Settings) Pooled(m Matrix) Matrix {
	statistics := map[string]int{"mean": 1, "mean-sd": 2}[s.Pool]
	if statistics == 0 || statistics == 1 && m.Frames == 1 {
		return m
	}
	if m.Frames == 0 {
		return Matrix{Width: statistics * m.Width}
	}
	pooled := NewMatrix(1, statistics*m.Width)
	pooled.Notes = m.Notes
	for j := range m.Width {
		pooled.Data[j] = average(m.Column(j))
	}
	if s.Pool == "mean-sd" {
		work := make([]float32, m.Frames)
		for j := range m.Width {
			pooled.Data[m.Width+j] = centre(work, m.Column(j))
		}
	}
	return pooled
}

// Check refuses to pool what normalising has made the same for every take.
func (s *Settings) Check() error {
	f, ours := s.Preset.Value.(*FrontEnd)
	if ours && f.Normalise != "none" && (s.Pool == "mean" || s.Pool == f.Normalise) {
		return setting.Errorf("pool", "after normalise: %s, every take has the same %s; leave out one of the two",
			f.Normalise, s.Pool)
	}
	return nil
}
