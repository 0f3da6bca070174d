package metric

import (
	"slices"

	"earmark/harness/internal/base/memory"
)

// eachUserCurve gives the curve of the claims to be each user who has both kinds of trial. A curve
// lasts only during the call, and gives rates but no intervals.
func (c *curve) eachUserCurve(visit func(user int, own *curve)) {
	// To spare memory, the trials of only some users are copied at a time.
	const batches, leastBatch = 4, 1 << 20
	trials := c.genuine.len() + c.impostor.len()
	room := max(trials/batches, leastBatch)
	buffer := memory.Large[uint32](min(room+slices.Max(c.genuine.claims)+slices.Max(c.impostor.claims), trials))
	for from, to, users := 0, 0, len(c.genuine.claims); from < users; from = to {
		for size := 0; to < users && size < room; to++ {
			size += c.genuine.claims[to] + c.impostor.claims[to]
		}
		genuine, rest := c.genuine.claimsTo(from, to, buffer)
		impostor, _ := c.impostor.claimsTo(from, to, rest)
		for i := range genuine {
			if genuine[i].len() > 0 && impostor[i].len() > 0 {
				visit(from+i, &curve{genuine: genuine[i], impostor: impostor[i]})
			}
		}
	}
}

// claimsTo deals the sorted trials out to some of the claimed users. It also returns what is left of the buffer.
func (s *sortedTrials) claimsTo(from, to int, buffer []uint32) ([]sortedTrials, []uint32) {
	own, places := make([]sortedTrials, to-from), make([][]uint32, to-from)
	for i, claims := range s.claims[from:to] {
		own[i].total, own[i].layout = float64(claims), s.layout
		places[i], buffer = buffer[:0:claims], buffer[claims:]
	}
	low, width := s.layout.userTops[from], s.layout.userTops[to]-s.layout.userTops[from]
	var theirs [blockSize]uint32
	for block := range slices.Chunk(s.inOrder(0, s.len()), blockSize) {
		n := 0
		for _, place := range block { // without a branch, which could not be predicted
			theirs[n%blockSize] = place
			n += bit(place-low < width)
		}
		for _, place := range theirs[:n] {
			model := int(s.layout.pair(place).model) - from
			places[model] = append(places[model], place)
		}
	}
	for i := range own {
		own[i].places = places[i]
	}
	return own, buffer
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
