package press

import (
	"math"
	"slices"
)

// path is the best reading that ends with a key and has that many keys.
type path struct {
	option         // whose evidence is that of the whole reading
	count  int     // 0 where any count will do
	before int     // the path that it extends
	own    float64 // the evidence for its last key alone
}

// link is a path that a press may extend, and its evidence up to that press.
type link struct {
	path     int
	evidence float64
}

var noLink = link{evidence: math.Inf(-1)}

func (l *link) improve(other link) {
	if other.evidence > l.evidence {
		*l = other
	}
}

// lattice grows paths by dynamic programming, press by press. Its first path is the empty one.
type lattice struct {
	*search
	wanted int
	paths  []path
	recent int    // the first path that does not lie a pause before the current press
	paused []link // for each count, the best of the earlier paths

	// These are the links to the current press.
	free   []link // for each count, the best whose last key is up again
	held   []link // all whose last key is still down
	chosen []link // for each count, the best for the current option
}

// best returns the reading with the most evidence among those with that many keys.
// Keys are released in the order in which they were pressed.
func (s *search) best(count int) reading {
	l := &lattice{search: s, wanted: count, paths: []path{{option: option{key: key{release: unheard}}}}, recent: 1}
	counts := max(1, count)
	l.paused, l.free, l.chosen = slices.Repeat([]link{noLink}, counts+1), make([]link, counts), make([]link, counts)
	for _, options := range s.options {
		if !options[0].doubled || count != anyCount { // only a known count justifies a press that is not heard
			l.findLinks(options[0].key)
			l.extend(options)
		}
	}
	end := noLink
	for i, p := range l.paths {
		if p.count == count {
			end.improve(link{i, p.evidence})
		}
	}
	found := reading{evidence: end.evidence}
	for i := end.path; i > 0; i = l.paths[i].before {
		found.keys = append(found.keys, l.paths[i].key)
		found.each = append(found.each, l.paths[i].own)
	}
	slices.Reverse(found.keys)
	slices.Reverse(found.each)
	return found
}

func (l *lattice) findLinks(next key) {
	for ; l.recent < len(l.paths) && l.between(l.paths[l.recent].press, next.press) > longestGap; l.recent++ {
		old := &l.paths[l.recent]
		l.paused[old.count].improve(link{l.recent, old.evidence})
	}
	l.held = l.held[:0]
	for count := range l.free {
		l.free[count] = noLink
	}
	if !next.doubled {
		pause := l.weigh(l.style.gapCues(math.Inf(1)))
		for count := range l.free {
			l.free[count] = link{l.paused[count].path, l.paused[count].evidence + pause}
		}
		l.free[0].improve(link{})
	}
	press, gap := next.press, 0.0
	for i := len(l.paths) - 1; i >= l.recent; i-- {
		p := &l.paths[i]
		isSame := p.press == next.press
		if next.doubled && !isSame {
			break
		}
		if p.count >= len(l.free) || p.uses(next.press) || l.paths[p.before].uses(next.press) {
			continue
		}
		if p.press != press {
			press, gap = p.press, l.weigh(l.style.gapCues(l.between(p.press, next.press)))
		}
		if p.release > next.press {
			l.held = append(l.held, link{i, p.evidence + gap + l.weights.timing[overlap]})
		} else {
			l.free[p.count].improve(link{i, p.evidence + gap})
		}
	}
}

func (l *lattice) extend(options []option) {
	first, best := len(l.paths), math.Inf(-1)
	for _, o := range options {
		copy(l.chosen, l.free)
		for _, held := range l.held {
			if p := &l.paths[held.path]; l.mayFollow(p, o.key) {
				l.chosen[p.count].improve(held)
			}
		}
		for count, from := range l.chosen {
			evidence := from.evidence + o.evidence
			if evidence > best-beam {
				best = max(best, evidence)
				l.paths = append(l.paths, path{option{o.key, evidence}, min(count+1, l.wanted), from.path, o.evidence})
			}
		}
	}
	kept := slices.DeleteFunc(l.paths[first:], func(p path) bool { return p.evidence < best-beam })
	l.paths = l.paths[:first+len(kept)]
}

// mayFollow reports whether a key's release fits after those of a path whose last key is still down.
func (l *lattice) mayFollow(p *path, next key) bool {
	if next.release == unheard {
		return true
	}
	isTaken := p.uses(next.release) || l.paths[p.before].uses(next.release)
	return next.release >= p.release && (next.hidden || !isTaken)
}
