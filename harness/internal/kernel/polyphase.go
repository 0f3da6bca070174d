package kernel

import (
	"github.com/tphakala/simd/f32"

	"earmark/harness/internal/base/memory"
)

const (
	// maxPhaseWeights bounds a table of every phase. Where the ratio has more, outputs are
	// interpolated between the two nearest of a table of fewPhaseWeights, which stays in the cache.
	maxPhaseWeights = 1 << 18
	fewPhaseWeights = 1 << 15
	// tilePeriods is how many periods the assembly computes at once.
	tilePeriods = 6
	// leastVectors in a period keep small the share of lanes that spill into the next period.
	leastVectors = 6
)

// Polyphase resamples by the ratio up/down. It is safe for concurrent use.
type Polyphase struct {
	up, down     int
	reach        int       // samples on either side that count for an output
	phases       int       // up, unless the table would be too large
	table        []float32 // 2 reach weights for each phase, from 0 to phases inclusive
	bands        []float32 // for each vector of a period's outputs, a row for each sample that they read
	lanes        int       // outputs in a vector
	rows, period int
}

// NewPolyphase samples an impulse response, an even function of the distance in input
// samples that ends at ±reach. The numbers up and down have no common factor.
func NewPolyphase(up, down, reach int, response func(distance float64) float64) *Polyphase {
	taps := 2 * reach
	p := &Polyphase{up: up, down: down, reach: reach, phases: up, lanes: rowLanes()}
	p.period = roundUp(leastVectors*p.lanes, up)
	if up*taps > maxPhaseWeights {
		p.phases = max(fewPhaseWeights/taps, 1)
	}
	p.table = make([]float32, (p.phases+1)*taps)
	for i := range (len(p.table) + 1) / 2 {
		weight := float32(response(float64(i%taps-reach+1) - float64(i/taps)/float64(p.phases)))
		p.table[i], p.table[len(p.table)-1-i] = weight, weight
	}
	if active != portable && max(up, leastVectors*p.lanes)*taps <= maxPhaseWeights {
		p.layBands()
	}
	return p
}

// weights returns the filter of a phase. Its first weight is for the sample reach-1 before the output.
func (p *Polyphase) weights(phase int) []float32 { return p.table[2*p.reach*phase:][:2*p.reach] }

// sample returns the last input that is not after an output.
func (p *Polyphase) sample(output int) int { return output * p.down / p.up }

func (p *Polyphase) layBands() {
	p.rows = max(2*p.reach+p.sample(p.lanes-1), p.sample(p.lanes)) + 1
	outputs := roundUp(p.period, 2*p.lanes)
	p.bands = make([]float32, outputs*p.rows)
	for output := range outputs {
		lane := output % p.lanes
		band := p.bands[(output-lane)*p.rows+(p.sample(output)-p.sample(output-lane))*p.lanes:]
		for i, weight := range p.weights(output * p.down % p.up) {
			band[i*p.lanes+lane] = weight
		}
	}
}

// Apply returns the outputs that lie before the end of the samples, the first of them
// at samples[0]. Beyond both ends it assumes zeros.
func (p *Polyphase) Apply(samples []float32) []float32 {
	n := (len(samples)*p.up + p.down - 1) / p.down
	if p.bands != nil && active != portable && p.lanes == rowLanes() {
		return p.applyBands(samples, n)
	}
	outputs, spare := make([]float32, n), make([]float32, 2*p.reach)
	start, fraction := 1-p.reach, 0
	whole, part := p.down/p.up, p.down%p.up
	for i := range outputs {
		near := zeroExtended(spare, samples, start)
		if p.phases == p.up {
			outputs[i] = f32.DotProduct(near, p.weights(fraction))
		} else {
			phase, rest := fraction*p.phases/p.up, fraction*p.phases%p.up
			a, b := f32.DotProduct(near, p.weights(phase)), f32.DotProduct(near, p.weights(phase+1))
			outputs[i] = a + (b-a)*float32(rest)/float32(p.up)
		}
		start, fraction = start+whole, fraction+part
		if fraction >= p.up {
			start, fraction = start+1, fraction-p.up
		}
	}
	return outputs
}

// applyBands lets a period's last vectors spill into the next period, whose own values they repeat.
func (p *Polyphase) applyBands(samples []float32, n int) []float32 {
	tile, advance := tilePeriods*p.period, p.sample(p.period)
	outputs := memory.Samples(roundUp(n, tile) + 2*p.lanes)
	spare := memory.Borrow(tilePeriods*advance + 2*p.rows)
	defer spare.Return()
	for first := 0; first < n; first += tile {
		near := zeroExtended(spare.Values, samples, p.sample(first)+1-p.reach)
		for i := 0; i < p.period; i += 2 * p.lanes {
			dst, src, weights := &outputs[first+i], &near[p.sample(i)], &p.bands[i*p.rows]
			alone := p.sample(i+p.lanes) - p.sample(i)
			convolvePeriodsSIMD(dst, 4*p.period, src, 4*advance, weights, alone, p.rows-alone)
		}
	}
	return outputs[:n]
}

// Stream returns a function that is [Polyphase.Apply] for a signal that comes in blocks. Each call returns
// the outputs that are certain by then, and the last call all the rest. They are the same, bit for bit.
func (p *Polyphase) Stream() func(block []float32, last bool) []float32 {
	// Apply repeats its arithmetic after a cycle, so it can start anew at any multiple of one.
	cycle := p.sample(tilePeriods * p.period)
	margin := roundUp(p.reach+1, cycle)
	var held []float32
	done := 0 // of the held samples, whose outputs have been returned
	return func(block []float32, last bool) []float32 {
		held = append(held, block...)
		first := done * p.up / p.down
		if last {
			return p.Apply(held)[first:]
		}
		certain := (len(held) - margin) / cycle * cycle
		if certain < 2*margin {
			return nil
		}
		outputs := p.Apply(held)[first : certain*p.up/p.down]
		held, done = append(held[:0], held[certain-margin:]...), margin
		return outputs
	}
}
