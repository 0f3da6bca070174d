package survey

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
)

var errNoUsers = errors.New("the files' names do not say whose they are; put each user's files in a folder of " +
	"their own, list them in a manifest, or give --pattern")

// guessPattern proposes a pattern for these sound files. Where the users may be others, doubt says so.
func guessPattern(files []string) (pattern, doubt string, err error) {
	paths := stems(files)
	main, ranked := likeliestLayout(paths)
	if main == nil {
		return "", "", errNoUsers
	}
	spell := func(user *part) string {
		return spellPattern(main, user, without(paths, main.paths), strings.ToLower(path.Ext(files[0])))
	}
	user := ranked[0]
	rival := slices.IndexFunc(ranked, func(c candidate) bool { return c.varies() && !c.mirrors(user.part) })
	switch {
	case rival >= 0 && user.points-ranked[rival].points < sureLead:
		doubt = fmt.Sprintf("the users may be wrong: they are taken to be %s, but could be %s; "+
			"for those, give --pattern %s", listValues(user.part),
			listValues(ranked[rival].part), wording.ShellWord(spell(ranked[rival].part)))
	case user.points < sureLead && user.varies():
		doubt = fmt.Sprintf("the users may be wrong: they are taken to be %s, but nothing marks these as people; "+
			"if they are not, give --pattern", listValues(user.part))
	}
	return spell(user.part), doubt, nil
}

func listValues(p *part) string {
	return wording.Some(slices.SortedFunc(slices.Values(p.distinct), wording.NaturalOrder))
}

// stems returns the files without their extensions; of a great many, runs from all over.
func stems(files []string) (paths []string) {
	const enough, run = 20_000, 100
	for i, file := range files {
		stem := norm.NFC.String(strings.TrimSuffix(file, path.Ext(file)))
		stem = string([]rune(stem)) // a byte that is no UTF-8 becomes U+FFFD, as in a regular expression
		if i/run%(1+len(files)/enough) == 0 && !slices.Contains(strings.Split(stem, "/"), "") {
			paths = append(paths, stem)
		}
	}
	return slice.Distinct(paths)
}

var wordsAndSpaces = regexp.MustCompile(`[^\d/]+`)

// families lists the sets of paths that may have one layout, the largest first: those of one depth, and of these
// the ones whose numbers stand alike, so that a few stray files do not hide the form of the others.
func families(paths []string) (sets [][]string) {
	const most = 6
	for _, deep := range slice.GroupBy(paths, func(path string) int { return strings.Count(path, "/") }) {
		sets = append(sets, deep)
		alike := slice.GroupBy(deep, func(name string) string {
			return digits.ReplaceAllString(wordsAndSpaces.ReplaceAllString(path.Base(name), "a"), "0")
		})
		if len(alike) > 1 {
			sets = append(sets, alike...)
		}
	}
	slices.SortStableFunc(sets, func(a, b []string) int { return cmp.Compare(len(b), len(a)) })
	return sets[:min(most, len(sets))]
}

// likeliestLayout is that of the family whose users are plainest, allowing for the files that it leaves out.
func likeliestLayout(paths []string) (best *layout, ranked []candidate) {
	const againstLeaving, againstLeavingAll = 1.0, 12.0
	var most float64
	for _, family := range families(paths) {
		l := newLayout(family)
		candidates := l.candidates()
		if candidates == nil || best != nil && sameValues(candidates[0].part, ranked[0].part) {
			continue
		}
		points := candidates[0].points
		if left := len(paths) - len(family); left > 0 {
			points -= againstLeaving + againstLeavingAll*float64(left)/float64(len(paths))
		}
		if best == nil || points > most {
			best, ranked, most = l, candidates, points
		}
	}
	return best, ranked
}

func sameValues(a, b *part) bool {
	return len(a.distinct) == len(b.distinct) && without(a.distinct, b.distinct) == nil
}

// spellPattern writes the main layout, and with it those of the other paths in which the same users are found.
func spellPattern(main *layout, user *part, others []string, extension string) string {
	var alternatives []string
	main.oneOfSeveral = true
	main.assign(user, true)
	session := main.find("session")
	hasSessions := session != nil
	for _, family := range families(others) {
		if len(without(family, others)) > 0 {
			continue // a larger family has taken them
		}
		l := newLayout(family)
		l.oneOfSeveral = true
		same := first(l.parts(), func(p *part) bool {
			return (!p.informs() || p.isOneThing()) &&
				share(p.distinct, func(value string) bool { return slices.Contains(user.distinct, value) }) > 0.5
		})
		if same == nil {
			continue
		}
		l.assign(same, hasSessions)
		if hasSessions && !session.varies() && l.find("session") == nil && l.levels[0].free() && session.level == 0 {
			l.levels[0].label = "session" // whatever stands beside a folder such as "train"
		}
		longer := append(slices.Clone(alternatives), l.expression())
		fits := len(main.expression()+strings.Join(longer, "|"))+len(`^(?:|)\.wav`) <= source.MaxPatternBytes
		if fits && hasSessions == (l.find("session") != nil) {
			alternatives, others = longer, without(others, family)
		}
	}
	if alternatives != nil {
		return "^(?:" + main.expression() + "|" + strings.Join(alternatives, "|") + `)\.wav`
	}
	main.oneOfSeveral = false
	main.assign(user, true)
	if template, ok := main.template(); ok {
		return template + extension
	}
	return "^" + main.expression() + `\.wav`
}

// without returns the items that are not among the others.
func without(items, others []string) []string {
	among := map[string]bool{}
	for _, other := range others {
		among[other] = true
	}
	return slice.Filter(items, func(item string) bool { return !among[item] })
}
