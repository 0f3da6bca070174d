package leak

import (
	"cmp"
	"math/bits"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
)

// alteredCopies returns pairs of takes whose sketches hold the same recording, the earlier take first.
// It passes over cuts that overlap, and pairs that are known.
func alteredCopies(takes []dataset.Take, prints []Print, known []Twins) (pairs [][2]int) {
	j := judge{takes: takes, prints: prints, comparer: newComparer(), compared: map[[2]int]match{}}
	ofSound := j.markVotes(func(p Print) []Mark { return p.Sketch.Marks })
	ofPauses := j.markVotes(func(p Print) []Mark { return p.Sketch.Pause })
	found := map[[2]int]bool{}
	for _, pair := range known {
		found[[2]int(pair.Takes)] = true
	}
	for _, at := range slices.Concat(
		suspects(exactVotes(prints), len(takes)),
		suspects(ofSound, len(takes)),
		slice.Filter(suspects(ofPauses, len(takes)), j.openAlike),
	) {
		pair := [2]int{at.a, at.b}
		if !found[pair] && !cutsOverlap(&takes[at.a], &takes[at.b]) && j.isCopy(at) {
			found[pair] = true
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// vote speaks for an alignment: the more, the fewer bits of two marks differ.
type vote struct {
	alignment
	weight int
}

// markVotes pairs marks with similar codes. Sorting brings together codes that agree in their first
// bits, so the codes are sorted several times, with other bits in front (Charikar, STOC 2002).
func (j *judge) markVotes(of func(Print) []Mark) (all []vote) {
	const rotations, compared = 4, 2
	marks := holdings(j.prints, of)
	for range rotations {
		sortByCode(marks)
		for i, mark := range marks {
			for _, other := range marks[max(i-compared, 0):i] {
				weight := closeness(mark, other)
				if weight > 0 && j.prints[mark.take].Whole != j.prints[other.take].Whole && !j.isCommon(marks, i) {
					all = append(all, vote{align(mark, other), weight})
				}
			}
		}
		for i := range marks {
			marks[i].Code = bits.RotateLeft64(marks[i].Code, 64/rotations)
		}
	}
	return all
}

// closeness is positive for marks that may be of the same sound.
func closeness(a, b holding) int {
	const mostDifferences = 14
	return mostDifferences - bits.OnesCount64(a.Code^b.Code)
}

// isCommon reports whether several takes of other users have a mark like one of the sorted marks.
// It is then of a probe, and singles out no copy.
func (j *judge) isCommon(sorted []holding, i int) bool {
	const reach, several = 6, 3
	user, holders := j.takes[sorted[i].take].User, 0
	for _, other := range sorted[max(i-reach, 0):min(i+reach+1, len(sorted))] {
		if closeness(sorted[i], other) > 0 && j.takes[other.take].User != user {
			holders++
		}
	}
	return holders >= several
}

// exactVotes pairs sketches whose samples near their peaks are all but equal. Among takes of one
// probe, marks are too coarse to single out a copy.
func exactVotes(prints []Print) (all []vote) {
	const sorts, compared, tolerance = 2, 8, 100 // the tolerance is 50 dB under the peak
	type glimpse struct {
		holding
		samples [12]int
	}
	var glimpses []glimpse
	for take, p := range prints {
		if samples := p.Sketch.Samples; len(samples) > 0 {
			g := glimpse{holding: holding{Mark{At: int64(p.Sketch.Peak)}, take}}
			for i := range g.samples {
				g.samples[i] = int(samples[(p.Sketch.Peak+1+3*i)%len(samples)])
			}
			glimpses = append(glimpses, g)
		}
	}
	for by := range sorts {
		slices.SortFunc(glimpses, func(x, y glimpse) int { return cmp.Or(x.samples[by]-y.samples[by], x.take-y.take) })
		for i, g := range glimpses {
			for _, other := range glimpses[max(i-compared, 0):i] {
				near := func(x, y int) bool { return max(x-y, y-x) < tolerance }
				identical := prints[g.take].Whole == prints[other.take].Whole
				if !identical && slices.EqualFunc(g.samples[:], other.samples[:], near) {
					all = append(all, vote{align(g.holding, other.holding), 1})
				}
			}
		}
	}
	return all
}

// suspects returns, for each take, the few alignments with other takes that have the most votes.
func suspects(all []vote, takes int) []alignment {
	const mostEach = 2
	slices.SortFunc(all, func(x, y vote) int { return compareAlignments(x.alignment, y.alignment) })
	var tallies []vote
	for _, v := range all {
		last := len(tallies) - 1
		if last >= 0 && tallies[last].a == v.a && tallies[last].b == v.b && v.lag-tallies[last].lag <= lagSlack {
			tallies[last].weight += v.weight
		} else {
			tallies = append(tallies, v)
		}
	}
	slices.SortFunc(tallies, func(x, y vote) int {
		if x.weight != y.weight {
			return y.weight - x.weight
		}
		return compareAlignments(x.alignment, y.alignment)
	})
	var chosen []alignment
	counts, paired := make([]int, takes), map[[2]int]bool{}
	for _, tally := range tallies {
		pair := [2]int{tally.a, tally.b}
		if min(counts[tally.a], counts[tally.b]) < mostEach && !paired[pair] {
			counts[tally.a]++
			counts[tally.b]++
			paired[pair] = true
			chosen = append(chosen, tally.alignment)
		}
	}
	slices.SortFunc(chosen, compareAlignments)
	return chosen
}

func compareAlignments(x, y alignment) int { return cmp.Or(x.a-y.a, x.b-y.b, x.lag-y.lag) }

type judge struct {
	takes    []dataset.Take
	prints   []Print
	compared map[[2]int]match // of suspected takes with third takes
	*comparer
}

// Two takes are taken for copies above the first limit of each pair. The evidence is void if a third
// take passes the second, which is far looser.
const (
	copyResidual, sharedResidual  = 0.6, 0.8 // at most; half a sample of delay alone leaves 0.45
	sameWaveform, similarWaveform = 0.5, 0.2
	samePauses, similarPauses     = 0.7, 0.35
)

// leastUnchanged is the stricter, the less sound there is to go by.
func (m match) leastUnchanged() float64 {
	const singleImpact = 3 // frames
	switch {
	case m.length < sketchRate && m.loudFrames < singleImpact:
		return 0.98 // two presses of one real key reach 0.89
	case m.length < sketchRate:
		return 0.88 // two takes of one spoken word reach 0.75
	}
	return 0.7
}

// isCopy tells a copy from a second recording of the same probe. A second recording has noise of its
// own, and other takes hold the probe too.
func (j *judge) isCopy(at alignment) bool {
	a, b := j.prints[at.a].Sketch, j.prints[at.b].Sketch
	if a.Unfiltered != b.Unfiltered {
		return false
	}
	m := j.compare(a, b, at.lag, copyResidual)
	if !m.coversMost || m.ownNoise {
		return false
	}
	const exactResidual = 1e-5
	neighbours, others := j.neighbours(at), j.otherUsers(at)
	if m.residual < exactResidual && j.sharesNoise(alignment{at.a, at.b, m.lag}, slices.Concat(neighbours, others)) {
		return true
	}
	inSession := func(i int) bool { return j.takes[i].Session == j.takes[at.a].Session }
	thirds := slices.Concat(slice.Filter(neighbours, inSession), others)
	switch {
	case a.Unfiltered || m.waveform < sameWaveform || m.unchanged < m.leastUnchanged():
		return false
	case m.pauses > samePauses:
		return !j.anyMatches(at.a, thirds, func(m match) bool {
			return m.waveform > similarWaveform && m.pauses > similarPauses
		})
	}
	return !j.anyMatches(at.a, thirds, func(m match) bool { return m.waveform > similarWaveform })
}

// openAlike is a quick test of two takes that have a pause mark: whether those pauses hold one waveform.
func (j *judge) openAlike(at alignment) bool {
	a, b := j.prints[at.a].Sketch, j.prints[at.b].Sketch
	pause := widen(j.a, a)[:a.Pause[0].At+markFrame/2]
	_, left := closest(pause, widen(j.b, b), at.lag, lagSlack)
	return left < copyResidual
}

func (j *judge) anyMatches(take int, others []int, matches func(match) bool) bool {
	return slices.ContainsFunc(others, func(other int) bool {
		m, known := j.compared[[2]int{take, other}]
		if !known {
			a, b := j.prints[take].Sketch, j.prints[other].Sketch
			m = j.compare(a, b, j.bestLag(a, b), sharedResidual)
			j.compared[[2]int{take, other}] = m
		}
		return matches(m)
	})
}

// neighbours returns the user's takes next to the first of a pair, apart from cuts that overlap it.
func (j *judge) neighbours(pair alignment) (found []int) {
	own := &j.takes[pair.a]
	for i := max(pair.a-2, 0); i < min(pair.a+3, len(j.takes)); i++ {
		if take := &j.takes[i]; j.isThird(i, pair) && take.User == own.User && areApart(take, own) {
			found = append(found, i)
		}
	}
	return found
}

// otherUsers returns a few takes of users other than the first of a pair, from all over the list.
func (j *judge) otherUsers(pair alignment) (found []int) {
	const tries = 5
	for try := 1; try <= tries; try++ {
		i := (pair.a + try*len(j.takes)/(tries+1)) % len(j.takes)
		if j.isThird(i, pair) && j.takes[i].User != j.takes[pair.a].User && !slices.Contains(found, i) {
			found = append(found, i)
		}
	}
	return found
}

// isThird reports whether a take is neither of a pair, nor an exact copy of one.
func (j *judge) isThird(take int, pair alignment) bool {
	whole := j.prints[take].Whole
	return whole != j.prints[pair.a].Whole && whole != j.prints[pair.b].Whole
}
