package forest

import (
	"math"
	"math/rand/v2"
	"slices"
)

// sample is a vector that the bootstrap drew.
type sample struct {
	vector, class int32
	copies        int32
}

// grower holds a tree while it grows, and the memory that its nodes use in turn.
type grower struct {
	tree        Tree
	columns     []column
	random      *rand.Rand
	features    []int // in the order of the last draw
	work        []entry
	total, left []int // the copies of each class in a node, and to the left of a split
}

func growTree(columns []column, classes []int, classCount int, random *rand.Rand) Tree {
	samples := make([]sample, len(classes))
	for range classes {
		i := random.IntN(len(classes))
		samples[i] = sample{int32(i), int32(classes[i]), samples[i].copies + 1}
	}
	samples = slices.DeleteFunc(samples, func(s sample) bool { return s.copies == 0 })
	g := grower{
		columns: columns, random: random, features: random.Perm(len(columns)),
		work: make([]entry, 2*len(samples)), total: make([]int, classCount), left: make([]int, classCount),
	}
	g.grow(g.addLeaf(), samples)
	return g.tree
}

func (g *grower) addLeaf() int32 {
	t := &g.tree
	t.Feature, t.Threshold, t.Next = append(t.Feature, leaf), append(t.Threshold, 0), append(t.Next, 0)
	return int32(len(t.Next) - 1)
}

// grow splits a leaf, and then its children, until their samples have one class or are all equal.
func (g *grower) grow(node int32, samples []sample) {
	best, found := g.bestSplit(samples)
	if !found {
		// Where equal vectors differ in class, drawing one shares the trees' votes among them.
		g.tree.Next[node] = samples[g.random.IntN(len(samples))].class
		return
	}
	column, left := g.columns[best.feature], 0
	for i, s := range samples {
		if column.ranks[s.vector] <= best.below {
			samples[i], samples[left] = samples[left], s
			left++
		}
	}
	leftNode, rightNode := g.addLeaf(), g.addLeaf()
	g.tree.Feature[node], g.tree.Next[node] = int32(best.feature), leftNode
	g.tree.Threshold[node] = column.between(best.below, best.above)
	g.grow(leftNode, samples[:left])
	g.grow(rightNode, samples[left:])
}

// split parts a node between two ranks of a feature.
type split struct {
	feature      int
	below, above uint32
	purity       float64 // the sum over the copies of 1 less their side's Gini impurity; 0 without a split
}

// bestSplit tries as many features as the root of their number, and more while none has varied.
func (g *grower) bestSplit(samples []sample) (best split, found bool) {
	if !slices.ContainsFunc(samples, func(s sample) bool { return s.class != samples[0].class }) {
		return split{}, false
	}
	clear(g.total)
	var copies, squares int
	for _, s := range samples {
		n := int(s.copies)
		copies, squares = copies+n, squares+n*(2*g.total[s.class]+n)
		g.total[s.class] += n
	}
	tries := int(math.Sqrt(float64(len(g.features))))
	for i := 0; i < len(g.features) && (i < tries || best.purity == 0); i++ {
		drawn := i + g.random.IntN(len(g.features)-i)
		g.features[i], g.features[drawn] = g.features[drawn], g.features[i]
		if s := g.splitBy(g.features[i], samples, copies, squares); s.purity > best.purity {
			best = s
		}
	}
	return best, best.purity > 0
}

// splitBy returns the best split by one feature. It moves the samples from right to left in the
// feature's order, and follows each side's number of copies and sum of squared class counts.
func (g *grower) splitBy(feature int, samples []sample, rightCopies, rightSquares int) split {
	entries := g.columns[feature].sorted(samples, g.work)
	best := split{feature: feature}
	left, total := g.left, g.total
	clear(left)
	var leftCopies, leftSquares int
	for i, next := range entries[1:] {
		s := samples[entries[i].sample()]
		n, before := int(s.copies), left[s.class]
		left[s.class] += n
		leftCopies, leftSquares = leftCopies+n, leftSquares+n*(2*before+n)
		rightCopies, rightSquares = rightCopies-n, rightSquares-n*(2*(total[s.class]-before)-n)
		purity := float64(leftSquares)/float64(leftCopies) + float64(rightSquares)/float64(rightCopies)
		if purity > best.purity && next.rank() != entries[i].rank() {
			best.below, best.above, best.purity = entries[i].rank(), next.rank(), purity
		}
	}
	return best
}
