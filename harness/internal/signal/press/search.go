package press

import (
	"cmp"
	"math"
	"slices"
)

// All evidence is the logarithm of how much likelier the sounds are with a key than as strays.

const (
	// These are in seconds.
	shortestHold = 0.025
	longestHold  = 0.45 // a key that is held longer has a release that is not heard
	shortestGap  = 0.02 // from one press to the next; any shorter one is as likely
	longestGap   = 1.5  // and so is any longer one

	// These only save work.
	hopeless     = -4 // evidence for a press
	beam         = 12 // evidence under the best path
	mostReleases = 3  // that are tried for a press
)

var impossible = math.Inf(-1)

// role is what an impact is to a key.
type role int

const (
	asPress role = iota
	asRelease
	roles
)

// use ties a press or a release to an impact.
type use struct {
	impact int
	hidden bool // it lies under that impact, which may have another role
}

// unheard is a release that has no impact at all.
var unheard = use{-1, true}

// fits holds the evidence that a press or a release is each impact, and that it is hidden under each.
type fits struct{ heard, hidden []float64 }

// key is a stroke, told by its impacts, and the evidence for it alone.
type key struct {
	uses     [roles]use
	evidence float64
}

// holding is what is known of releases: the logarithm of their delay, and the share that is not heard.
type holding struct {
	hold    bell
	unheard float64
}

// room holds the keys and paths of one search after another, since fresh memory is slow.
type room struct {
	keys  []key
	paths []path
}

// reuse ends the life of all keys and paths so far, but for those that [path.keys] has copied.
func (r *room) reuse() { r.keys, r.paths = r.keys[:0], r.paths[:0] }

// keys returns the likeliest keys of each possible press, in order.
func (p *passage) keys(sounds [roles]fits, h holding) [][]key {
	groups, all := make([][]key, 0, len(p.impacts)), p.room.keys
	var releases []key
	for i := range p.impacts {
		presses := [2]key{
			{[roles]use{{i, false}}, sounds[asPress].heard[i]},
			{[roles]use{{i, true}}, sounds[asPress].hidden[i]},
		}
		releases = releases[:0]
		for _, press := range presses {
			if press.evidence < hopeless {
				continue
			}
			if len(releases) == 0 {
				releases = p.appendReleases(releases, i, sounds[asRelease], h)
			}
			for _, r := range releases {
				all = append(all, key{[roles]use{press.uses[asPress], r.uses[asRelease]}, press.evidence + r.evidence})
			}
			groups = append(groups, all[len(all)-len(releases):])
		}
	}
	p.room.keys = all
	return groups
}

// appendReleases adds the best releases of a press that are heard, and the best one that is not.
func (p *passage) appendReleases(heard []key, press int, sounds fits, h holding) []key {
	lone, released := math.Log(h.unheard), math.Log(1-h.unheard)
	silent := key{[roles]use{asRelease: unheard}, lone}
	for i := press + 1; i < len(p.impacts) && p.between(press, i) < longestHold; i++ {
		if p.between(press, i) < shortestHold {
			continue
		}
		timing := released + h.hold.ofTime(p.between(press, i))
		if evidence := min(0, timing+sounds.hidden[i]); evidence > silent.evidence { // it is a probability
			silent = key{[roles]use{asRelease: {i, true}}, evidence}
		}
		if evidence := timing + sounds.heard[i]; evidence > lone {
			heard = append(heard, key{[roles]use{asRelease: {i, false}}, evidence})
		}
	}
	slices.SortFunc(heard, func(a, b key) int { return cmp.Compare(b.evidence, a.evidence) })
	return append(heard[:min(len(heard), mostReleases)], silent)
}

// path is the best way to hear the impacts up to a key. The empty path has nothing before it.
type path struct {
	key
	time   float64 // of the press
	total  float64 // the evidence for all its keys and gaps
	before *path
}

// takes reports whether the path's keys have taken the impact, which is not before that time.
func (p *path) takes(u use, time float64) bool {
	for ; !u.hidden && p.time > time-longestHold; p = p.before {
		if p.uses[asPress] == u || p.uses[asRelease] == u {
			return true
		}
	}
	return false
}

func (p *path) keys() (keys []key) {
	for ; p.before != nil; p = p.before {
		keys = append(keys, p.key)
	}
	slices.Reverse(keys)
	return keys
}

// layer holds paths in the order of their last presses.
type layer struct{ paths []*path }

func start() *layer { return &layer{[]*path{{time: impossible}}} }

func (l *layer) best() *path {
	best := &path{total: impossible}
	for _, p := range l.paths {
		if p.total > best.total {
			best = p
		}
	}
	return best
}

// step leads from the paths of a layer to one more key.
type step struct {
	from  *layer
	gap   bell
	least float64 // the shortest gap that is tried

	recent int   // the first path that does not lie a pause before the current press
	paused *path // the best of those that do
	coming int   // the first that lies too near it, or after it
}

// over is the evidence for a gap. Anybody may stop to think.
func (s *step) over(gap float64) float64 {
	const pause = -2
	evidence := s.gap.ofTime(max(gap, shortestGap))
	if gap > usualGap {
		return max(evidence, pause)
	}
	return evidence
}

// link is a path that a press may extend, and its evidence up to that press.
type link struct {
	path  *path
	total float64
}

// appendLinks must be called for presses in order.
func (s *step) appendLinks(links []link, press use, time float64) []link {
	paths := s.from.paths
	for ; s.recent < len(paths) && time-paths[s.recent].time > longestGap; s.recent++ {
		if s.paused == nil || paths[s.recent].total > s.paused.total {
			s.paused = paths[s.recent]
		}
	}
	best := impossible
	if s.paused != nil {
		if best = s.paused.total; s.paused.before != nil { // the first key has no gap
			best += s.over(longestGap)
		}
		links = append(links, link{s.paused, best})
	}
	then, gap := impossible, 0.0
	for s.coming < len(paths) && paths[s.coming].time <= time-s.least {
		s.coming++
	}
	for i := s.coming - 1; i >= s.recent; i-- {
		p := paths[i]
		if p.total < best-beam/2 || p.takes(press, time) {
			continue
		}
		if p.time != then {
			then, gap = p.time, s.over(time-p.time)
		}
		best = max(best, p.total+gap)
		links = append(links, link{p, p.total + gap})
	}
	return links
}

// grow adds to a layer the best path to each key, by dynamic programming. A step may start from that same layer.
func (p *passage) grow(l *layer, keys [][]key, steps ...step) *layer {
	var links []link
	room := p.room.paths
	top := -math.MaxFloat64
	for _, group := range keys {
		press := group[0].uses[asPress]
		time := p.impacts[press.impact].time
		links = links[:0]
		for i := range steps {
			links = steps[i].appendLinks(links, press, time)
		}
		for _, k := range group {
			best := link{total: impossible}
			for _, other := range links {
				if other.total > best.total && !other.path.takes(k.uses[asRelease], time) {
					best = other
				}
			}
			if total := best.total + k.evidence; total > top-beam {
				if len(room) == cap(room) {
					room = make([]path, 0, 2*len(room)+len(keys))
				}
				top, room = max(top, total), append(room, path{k, time, total, best.path})
				l.paths = append(l.paths, &room[len(room)-1])
			}
		}
	}
	p.room.paths = room
	return l
}
