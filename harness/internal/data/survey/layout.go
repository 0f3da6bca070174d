package survey

import (
	"fmt"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
)

// layout is what the parts of some paths mean. The paths have one depth, and no extension.
type layout struct {
	paths  []string
	levels []*part // the folders, and last the file's name
	parts  []*part // the levels, each before its own stretches
	// oneOfSeveral is set where other files have another layout. A folder that never varies here may then differ there.
	oneOfSeveral bool
}

func newLayout(paths []string) *layout {
	l := &layout{paths: paths}
	columns := byRows(func(path string) []string { return strings.Split(path, "/") })(paths)
	for i, column := range columns {
		level := cut(nil, column)
		l.levels, l.parts = append(l.levels, level), append(l.parts, level.tree()...)
		for _, p := range level.tree() {
			p.level, p.inName = i, i == len(columns)-1
			if !p.isNumber() {
				p.topic = topicOf(slice.Filter(p.distinct, func(value string) bool { return value != "" }))
			}
		}
		findKeywords(level)
		findMeasures(level)
	}
	return l
}

// findKeywords gives each part the word that is fixed to its number, or else the one that stands before it.
func findKeywords(level *part) {
	before := ""
	for _, leaf := range level.leaves() {
		words, text := wordsOf(leaf.values[0]), strings.ToLower(strings.Trim(leaf.values[0], separators+"("))
		switch {
		case leaf.informs():
			leaf.keyword, before = before, ""
			if leaf.isNumberedWord() && (!leaf.announcedBy(userKeywords) || len(leaf.keyword) < 3) {
				leaf.keyword = words[len(words)-1]
			}
		case len(words) > 0 && strings.HasSuffix(text, words[len(words)-1]):
			before = words[len(words)-1]
		case !leaf.all(onlySeparators):
			before = ""
		}
	}
	for _, p := range level.tree() {
		if leaves := slice.Filter(p.leaves(), (*part).informs); leaves != nil {
			p.keyword = leaves[0].keyword
		}
	}
}

// findMeasures takes numbers with a unit, as in "10dB", for conditions.
func findMeasures(level *part) {
	leaves := level.leaves()
	for i, next := range leaves[1:] {
		announces := i+2 < len(leaves) && leaves[i+2].all(onlyDigits) // as the s of "u1s2" does
		if leaves[i].all(onlyDigits) && next.all(unit) && !announces {
			leaves[i].topic = condition
		}
	}
}

func (l *layout) find(label string) *part {
	return first(l.parts, func(p *part) bool { return p.label == label })
}

// first returns the first part that passes a test, or nil.
func first(parts []*part, test func(*part) bool) *part {
	if i := slices.IndexFunc(parts, test); i >= 0 {
		return parts[i]
	}
	return nil
}

func (l *layout) open() []*part { return slice.Filter(l.parts, (*part).isOpen) }

// assign chooses all labels, given the user.
func (l *layout) assign(user *part, wantSession bool) {
	for _, p := range l.parts {
		p.label = ""
	}
	user.label = "user"
	if session := l.likeliestSession(user); session != nil && wantSession {
		session.label = "session"
	}
	for _, p := range l.open() {
		if name := l.nameFor(p); name != "" && p.isOpen() {
			l.name(p, name)
		}
	}
	if l.oneOfSeveral {
		return // takes of different layouts might share a name, so they are numbered instead
	}
	// An ending such as "(2)" counts takes that are otherwise named alike, so those are numbered too.
	ending := l.find("ending")
	counts := ending != nil && slices.ContainsFunc(ending.distinct, digits.MatchString)
	if take := l.likeliestTake(user); take != nil && !counts {
		take.label = "take"
	}
	for _, p := range l.open() {
		if p.isTrimmed() && !user.mirrors(p) && p.isOpen() {
			l.name(p, "label")
		}
	}
}

// name gives a part a further label, with a number if another has the name.
func (l *layout) name(p *part, name string) {
	unique := name
	for i := 2; l.find(unique) != nil; i++ {
		unique = fmt.Sprint(name, i)
	}
	p.label = unique
}

// nameFor names a part whose meaning is plain from its keyword or its words.
func (l *layout) nameFor(p *part) string {
	switch {
	case !p.informs() && (!l.oneOfSeveral || p.outer != nil), p.informs() && !p.optional() && !p.isOneThing():
		return ""
	case slices.ContainsFunc(p.distinct, speaksOf(attack)) && p.within == nil && l.find("kind") == nil:
		return "kind"
	case !p.informs():
		return ""
	case p.optional():
		return "ending"
	case p.announcedBy(contentKeywords, conditionKeywords):
		return p.keyword
	case p.topic == gender, p.topic == condition, p.topic == content:
		return string(p.topic)
	}
	return ""
}

// likeliestSession is the part that best parts each user's takes into occasions, or nil.
func (l *layout) likeliestSession(user *part) *part {
	open := slice.Filter(l.open(), func(p *part) bool {
		return p.informs() && !p.optional() && mostUsersHaveSeveral(user.values, p.values)
	})
	named := func(p *part) bool { return share(p.distinct, speaksOf(training, tested)) == 1 && !p.isNumber() }
	if l.oneOfSeveral {
		if p := first(l.open(), func(p *part) bool { return !p.varies() && named(p) }); p != nil {
			return p
		}
	}
	shared := func(p *part) bool { return 3*pairs(user.values, p.values) <= 2*len(p.values) }
	unmarked := func(p *part) bool {
		return (p.topic == "" || p.topic == content) && !p.announcedBy(takeKeywords, conditionKeywords) &&
			!p.all(isTimestamp) && !slices.ContainsFunc(p.distinct, speaksOf(attack))
	}
	last := l.lastInName(user)
	for _, test := range []func(*part) bool{
		func(p *part) bool { return p.topic == occasion && trainingOf(p.distinct) != nil },
		func(p *part) bool { return p.announcedBy(sessionKeywords) && (p.isNumber() || p.all(oneLetter)) },
		func(p *part) bool { return p.all(isDate) },
		func(p *part) bool { return p.topic == occasion },
	} {
		if p := first(open, func(p *part) bool { return p.isOneThing() && test(p) }); p != nil {
			return p
		}
	}
	return first(open, func(p *part) bool {
		if !p.inName {
			return unmarked(p) && (shared(p) || last == nil)
		}
		return unmarked(p) && shared(p) && p.isOneThing() && !slices.Contains(p.tree(), last) && !l.hasTimestamp()
	})
}

func (l *layout) hasTimestamp() bool {
	return first(l.parts, func(p *part) bool { return p.varies() && p.all(isTimestamp) }) != nil
}

// lastInName is the last stretch of the file's name that may count a user's takes, or nil.
func (l *layout) lastInName(user *part) (last *part) {
	for _, leaf := range l.levels[len(l.levels)-1].leaves() {
		if leaf.informs() && !leaf.optional() && leaf.topic != condition &&
			!leaf.announcedBy(conditionKeywords) && !user.determines(leaf) {
			last = leaf
		}
	}
	return last
}

// likeliestTake is the widest open part around the one that counts the takes, or nil.
func (l *layout) likeliestTake(user *part) *part {
	counter := first(l.open(), func(p *part) bool {
		return p.informs() && p.isNumber() && p.announcedBy(takeKeywords)
	})
	if counter == nil {
		counter = l.lastInName(user)
	}
	return first(l.open(), func(p *part) bool {
		return slices.Contains(p.tree(), counter) && (p.isTrimmed() || p.outer == nil)
	})
}
