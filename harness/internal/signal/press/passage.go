package press

import (
	"cmp"
	"math"
	"slices"
)

const (
	// passageImpacts is about how many impacts share a style, in a long recording: some 200 strokes.
	passageImpacts = 800

	// These are in dB.
	levelDrift      = 10 // by which a passage's typical press may be quieter than the whole recording's
	audibleRange    = 25 // under the typical press; fainter noises are no more frequent
	clearProminence = 22

	// These are in seconds.
	alone      = 0.15 // an impact that has no louder one so near
	rattleTime = 0.03 // the usual distance of a touch or a rattle from its louder impact
)

// passage is a stretch of a recording in which keyboard and typist are taken to stay the same.
type passage struct {
	tuning
	room       *room
	impacts    []impact
	level      float64      // of the typical press
	prominence float64      // likewise
	fall       float64      // likewise
	louder     [][2]float64 // for each impact, the seconds to a louder one before and after it, or alone
}

// passages parts a recording at its longest pauses. A passage without typing keeps to
// the level of the others, so that its faint noises are not taken for presses.
func (t tuning) passages(impacts []impact) []*passage {
	whole := t.newPassage(impacts)
	if len(impacts) < 2*passageImpacts {
		return []*passage{whole}
	}
	var all []*passage
	for len(impacts) > 0 {
		end := len(impacts)
		if end >= 2*passageImpacts {
			pause := func(i int) float64 { return impacts[i].time - impacts[i-1].time }
			end = passageImpacts / 2
			for i := end; i < 3*passageImpacts/2; i++ {
				if pause(i) > pause(end) {
					end = i
				}
			}
		}
		p := t.newPassage(impacts[:end])
		p.room, p.level = whole.room, max(p.level, whole.level-levelDrift)
		all, impacts = append(all, p), impacts[end:]
	}
	return all
}

func (t tuning) newPassage(impacts []impact) *passage {
	p := &passage{tuning: t, room: &room{}, impacts: impacts, louder: make([][2]float64, len(impacts))}
	var peaks []*impact
	for i := range impacts {
		p.louder[i] = [2]float64{p.toLouder(i, -1), p.toLouder(i, 1)}
		if p.clearance(i) == alone {
			peaks = append(peaks, &impacts[i])
		}
	}
	if peaks != nil {
		p.findTypical(peaks)
	}
	return p
}

func (p *passage) between(first, second int) float64 {
	return math.Abs(p.impacts[second].time - p.impacts[first].time)
}

func (p *passage) toLouder(of, step int) float64 {
	for i := of + step; i >= 0 && i < len(p.impacts) && p.between(of, i) < alone; i += step {
		if p.impacts[i].click > p.impacts[of].click {
			return p.between(of, i)
		}
	}
	return alone
}

// clearance is the time from an impact to the nearest louder one.
func (p *passage) clearance(i int) float64 { return min(p.louder[i][0], p.louder[i][1]) }

// findTypical takes a weighted median of the levels, and means of the rest. Loud and prominent peaks weigh more, so
// faint noises count little however many they are. None counts as louder than the third loudest, so a knock or
// two do not decide.
func (p *passage) findTypical(peaks []*impact) {
	slices.SortFunc(peaks, func(a, b *impact) int { return cmp.Compare(b.level(), a.level()) })
	ceiling := peaks[min(2, len(peaks)/2)].level()
	sums, total := make([]float64, len(peaks)), 0.0
	for i, peak := range peaks {
		weight := math.Pow(10, min(0, peak.level()-ceiling)/20+min(peak.prominence, clearProminence)/7)
		total += weight
		sums[i] = total
		p.prominence += weight * peak.prominence
		p.fall += weight * peak.fall()
	}
	middle, _ := slices.BinarySearch(sums, total/2)
	p.level, p.prominence, p.fall = peaks[middle].level(), p.prominence/total, p.fall/total
}

// lingers reports whether the typical sound dies away too slowly for a key, as speech does, or keys in an echoing room.
func (p *passage) lingers() bool { return p.fall < 5 }

// strays returns the logarithm of how many sounds like each impact would come without a press or a release of their
// own, for each second and dB. Most are touches and rattles beside a louder impact. The others are noises of the
// room, which are more frequent the fainter they are, and which the caller may know to be frequent nearby.
func (p *passage) strays(frequent func(impact int) float64) []float64 {
	const perDecibel = 0.035
	strays := make([]float64, len(p.impacts))
	for i := range strays {
		faint := clamp(p.level-p.impacts[i].level(), 0, audibleRange)
		rate := p.noises * math.Exp(perDecibel*faint) * frequent(i)
		for _, away := range p.louder[i] {
			if z := away / (1.5 * rattleTime); away < alone {
				rate += p.rattles * math.Exp(-z*z*z/2)
			}
		}
		strays[i] = math.Log(rate)
	}
	return strays
}

// rustle says how many times more frequent noises are near an impact. Speech and rustling show themselves by
// many blunt peaks of about its level.
func (p *passage) rustle(of int) float64 {
	const reach, similar, blunt = 2, 8, 0.62
	sharp, count := blunt*min(p.prominence, clearProminence), 0.0
	for _, step := range []int{-1, 1} {
		for i := of + step; i >= 0 && i < len(p.impacts) && p.between(of, i) < reach; i += step {
			if p.impacts[i].click > p.impacts[of].click-similar {
				count += max(0, 1-p.impacts[i].prominence/sharp)
			}
		}
	}
	return 1 + p.rustling*count*count
}

func clamp(x, low, high float64) float64 { return max(low, min(high, x)) }
