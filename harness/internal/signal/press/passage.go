package press

import (
	"cmp"
	"math"
	"slices"

	"earmark/harness/internal/base/slice"
)

const (
	// passageImpacts is about how many impacts share a style, in a long recording: some 200 strokes.
	passageImpacts = 1500

	// These are in dB.
	audibleRange = 35 // under the typical press
	leastClarity = 9  // of the typical press over the background; steady noise has peaks of less
	levelDrift   = 10 // by which a passage's typical press may be quieter than the whole recording's
	quietest     = -math.MaxFloat64
)

// passage is a stretch of a recording in which keyboard and typist are taken to stay the same.
type passage struct {
	impacts []impact
	typical typical
	cues    []soundCues // of each impact, as far as they do not depend on a style
}

// typical describes the loud, clear impacts, which are mostly presses.
type typical struct{ level, floor, fall, thump, thumpRise, crowd float64 }

// passages parts a recording at its longest pauses. A passage without typing keeps to
// the level of the others, so that its faint noises are not taken for presses.
func passages(impacts []impact) []*passage {
	if len(impacts) < 2*passageImpacts {
		return []*passage{newPassage(impacts, quietest)}
	}
	least := typicalOf(impacts).level - levelDrift
	var all []*passage
	for len(impacts) >= 2*passageImpacts {
		pause := func(i int) float64 { return impacts[i].time - impacts[i-1].time }
		end := passageImpacts / 2
		for i := end; i < 3*passageImpacts/2; i++ {
			if pause(i) > pause(end) {
				end = i
			}
		}
		all, impacts = append(all, newPassage(impacts[:end], least)), impacts[end:]
	}
	return append(all, newPassage(impacts, least))
}

func newPassage(impacts []impact, leastLevel float64) *passage {
	p := &passage{}
	if len(impacts) == 0 {
		return p
	}
	p.typical = typicalOf(impacts)
	if p.typical.level-p.typical.floor < leastClarity {
		return p
	}
	p.typical.level = max(p.typical.level, leastLevel)
	p.impacts = slice.Filter(impacts, func(i impact) bool { return i.level > p.typical.level-audibleRange })
	p.cues = make([]soundCues, len(p.impacts))
	for i := range p.cues {
		p.cues[i] = p.fixedCues(i)
	}
	return p
}

// loudest returns the highest level among the impacts that lie from near to far seconds away
// from one, on one side: -1 before it, or 1 after it.
func loudest(impacts []impact, of, side int, near, far float64) float64 {
	level := quietest
	for i := of + side; i >= 0 && i < len(impacts); i += side {
		away := math.Abs(impacts[i].time - impacts[of].time)
		if away >= far {
			break
		}
		if away >= near {
			level = max(level, impacts[i].level)
		}
	}
	return level
}

// around returns the impacts within some seconds of one, itself included.
func around(impacts []impact, of int, reach float64) []impact {
	from, to := of, of
	for from > 0 && impacts[of].time-impacts[from-1].time < reach {
		from--
	}
	for to < len(impacts) && impacts[to].time-impacts[of].time < reach {
		to++
	}
	return impacts[from:to]
}

// crowd is the logarithm of how many impacts of a similar or higher level lie around one.
func crowd(impacts []impact, of int) float64 {
	const reach, similar = 0.3, 15
	count := 2.0 // so that one more among a few is no crowd
	nearby := around(impacts, of, reach)
	for i := range nearby {
		if nearby[i].level > impacts[of].level-similar {
			count++
		}
	}
	return math.Log(count)
}

// typicalOf takes weighted medians over the impacts that are the loudest in their neighbourhood.
// Loud and clear ones weigh more, so faint noises count little however many they are. None
// counts as louder than the third loudest, so a knock or two do not decide.
func typicalOf(impacts []impact) typical {
	const neighbourhood, clearContrast, clearRise = 0.1, 30, 12
	type peak struct {
		*impact
		crowd, weight float64
	}
	var peaks []peak
	for i := range impacts {
		others := max(loudest(impacts, i, -1, 0, neighbourhood), loudest(impacts, i, 1, 0, neighbourhood))
		if impacts[i].level >= others {
			peaks = append(peaks, peak{impact: &impacts[i], crowd: crowd(impacts, i)})
		}
	}
	slices.SortFunc(peaks, func(a, b peak) int { return cmp.Compare(b.level, a.level) })
	ceiling, total := peaks[min(2, len(peaks)-1)].level, 0.0
	for i, p := range peaks {
		merit := min(0, p.level-ceiling) + min(p.contrast, clearContrast) + min(p.rise, clearRise)
		peaks[i].weight = math.Exp(merit * math.Ln10 / 20)
		total += peaks[i].weight
	}
	middle := func(value func(peak) float64) float64 {
		slices.SortFunc(peaks, func(a, b peak) int { return cmp.Compare(value(a), value(b)) })
		i := 0
		for sum := peaks[0].weight; sum < total/2; sum += peaks[i].weight {
			i++
		}
		return value(peaks[i])
	}
	return typical{
		level:     middle(func(p peak) float64 { return p.level }),
		floor:     middle(func(p peak) float64 { return p.level - p.contrast }),
		fall:      middle(func(p peak) float64 { return p.fall }),
		crowd:     middle(func(p peak) float64 { return p.crowd }),
		thumpRise: middle(func(p peak) float64 { return p.thumpRise }),
		thump:     middle(func(p peak) float64 { return p.thump }),
	}
}
