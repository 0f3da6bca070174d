package survey

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
)

var errNoUsers = errors.New("the files' names do not say whose they are; put each user's files in a folder of " +
	"their own, list them in a manifest, or give --pattern")

// guessPattern proposes a pattern for these sound files.
func (s *Survey) guessPattern(files []string) (string, error) {
	paths := stems(files)
	main, ranked := likeliestLayout(paths)
	if main == nil {
		return "", errNoUsers
	}
	spell := func(user *part) string {
		return spellPattern(main, user, without(paths, main.paths), strings.ToLower(path.Ext(files[0])))
	}
	remedy := func(user *part) string { return "give --pattern " + wording.ShellWord(spell(user)) }
	user, err := s.chooseUser(plausible(ranked), remedy)
	if err != nil {
		return "", err
	}
	if user == ranked[0] && user.varies() && user.isNumber() && user.standing < code {
		s.guess("the users may be wrong: nothing marks %s as people; if they are not, give --pattern",
			wording.Some(user.distinct))
	}
	return spell(user), nil
}

// stems returns the files without their extensions; of a great many, a sample.
func stems(files []string) (paths []string) {
	const enough = 20_000
	random := parallel.Random(0, "names")
	for _, file := range files {
		if random.IntN(len(files)) >= enough {
			continue
		}
		stem := norm.NFC.String(strings.TrimSuffix(file, path.Ext(file)))
		stem = string([]rune(stem)) // a byte that is no UTF-8 becomes U+FFFD, as in a regular expression
		if !slices.Contains(strings.Split(stem, "/"), "") {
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

// likeliestLayout is that of the largest family, unless one of over half its size shows its users more plainly.
func likeliestLayout(paths []string) (best *layout, ranked []*part) {
	for _, family := range families(paths) {
		if best != nil && 2*len(family) <= len(best.paths) {
			break
		}
		l := newLayout(family)
		candidates := l.candidates()
		if candidates != nil && (best == nil || ranked[0].standing < min(candidates[0].standing, code)) {
			best, ranked = l, candidates
		}
	}
	return best, ranked
}

// spellPattern writes the main layout, and with it those of the other paths in which the same users are found.
func spellPattern(main *layout, user *part, others []string, extension string) string {
	ending := `\.wav` // which stands for any sound
	if source.HasTableName(extension) {
		ending = regexp.QuoteMeta(extension)
	}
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
		same := first(l.parts, func(p *part) bool {
			return (!p.informs() || p.isOneThing()) &&
				share(p.distinct, func(value string) bool { return slices.Contains(user.distinct, value) }) > 0.5
		})
		if same == nil {
			continue
		}
		l.assign(same, hasSessions)
		if hasSessions && !session.varies() && l.find("session") == nil && l.levels[0].isOpen() && session.level == 0 {
			l.levels[0].label = "session" // whatever stands beside a folder such as "train"
		}
		longer := append(slices.Clone(alternatives), l.expression())
		fits := len(main.expression()+strings.Join(longer, "|"))+len("^(?:|)"+ending) <= source.MaxPatternBytes
		if fits && hasSessions == (l.find("session") != nil) {
			alternatives, others = longer, without(others, family)
		}
	}
	if alternatives != nil {
		return "^(?:" + main.expression() + "|" + strings.Join(alternatives, "|") + ")" + ending
	}
	main.oneOfSeveral = false
	main.assign(user, true)
	if template, ok := main.template(); ok {
		return template + extension
	}
	return "^" + main.expression() + ending
}

// without returns the items that are not among the others.
func without(items, others []string) []string {
	among := map[string]bool{}
	for _, other := range others {
		among[other] = true
	}
	return slice.Filter(items, func(item string) bool { return !among[item] })
}
