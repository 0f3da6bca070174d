package survey

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"earmark/harness/internal/base/slice"
)

// Points for and against a part's being the user. Only their order of size matters: a keyword outweighs how the
// values look, and that outweighs where they stand.
const (
	forKeyword     = 7.0
	forGivenNames  = 6.0
	forWeakKeyword = 3.0
	forNames       = 3.0
	forRepetition  = 1.5 // a folder's name and the file's agree in it; and as much again if they spell it alike
	forIDs         = 1.0 // initials, or numbers that do not count from 0 or 1
	forFolder      = 1.0 // and as much again for a folder's whole name
	forDoubling    = 0.6 // for each doubling of its number of values, up to 16

	againstPlace    = 0.6 // for each part before it
	againstZero     = 1.0 // things are counted from 0, and people from 1
	againstNesting  = 2.0 // numbers that an earlier part groups, as a reader does their chapters
	againstSetting  = 3.0 // round numbers, and those of an ordinary word, as in "noise_10"
	againstCounter  = 3.0 // the last number of a file's name
	againstConstant = 3.0
	againstOneTake  = 6.0
	againstMeaning  = 8.0 // ordinary words, or another label's keyword

	// sureLead is the least lead over the next best part, and over nothing, that leaves no doubt.
	sureLead = 2.0
)

// candidate is a part that may be the user.
type candidate struct {
	*part
	points float64
}

// candidates ranks the parts that may be the user, the likeliest first. A timestamp is never among them.
func (l *layout) candidates() (ranked []candidate) {
	for _, level := range l.levels {
		if !level.varies() && !level.inName {
			ranked = append(ranked, candidate{level, -againstConstant - ordinariness(level.distinct)})
		}
	}
	timed := map[*part]bool{}
	for _, p := range l.parts() {
		if p.all(isTimestamp) {
			for _, inner := range p.tree() {
				timed[inner] = true
			}
		}
	}
	for _, p := range l.parts() {
		holdsTime := slices.ContainsFunc(p.leaves(), func(leaf *part) bool { return timed[leaf] && leaf.informs() })
		if p.informs() && !holdsTime && p.isOneThing() {
			ranked = append(ranked, candidate{p, pointsForValues(p) + l.pointsForPlace(p)})
		}
	}
	slices.SortStableFunc(ranked, func(a, b candidate) int { return cmp.Compare(b.points, a.points) })
	return ranked
}

// isOneThing tells "speaker1_ann" from "ann_day1", whose stretches vary apart.
func (p *part) isOneThing() bool {
	leaves := slice.Filter(p.leaves(), (*part).informs)
	oneWord := !p.inName && p.all(lettersThenDigits)
	if leaves == nil || !p.isTrimmed() && !oneWord {
		return false
	}
	if p.optional() {
		return false
	}
	// "Li Na" beside "Li" is another person, but "ann_echo" and "ann2" beside "ann" are not.
	if last := leaves[len(leaves)-1]; last.optional() && len(p.distinct) > len(leaves[0].distinct) {
		isSurname := last.topic == "" && !slices.ContainsFunc(last.distinct, digits.MatchString)
		return isSurname && 2*len(p.distinct) <= 3*len(leaves[0].distinct)
	}
	return 3*len(p.distinct) <= 4*len(leaves[0].distinct)
}

var (
	personalName = regexp.MustCompile(`^\pL[\pL\pM']*(` + separator + `+[\pL\pM']+){0,3}\.?` +
		separator + `?\d{0,4}$`)
	initials          = regexp.MustCompile(`^(\p{Lu}{2,3}|\p{Lu}\p{Ll})$`)
	lettersThenDigits = regexp.MustCompile(`^\pL+\d+$`)
	oneLetter         = regexp.MustCompile(`^[a-zA-Z]` + separator + `?\d*$`)
	sentence          = regexp.MustCompile(`\S \p{Ll}+ \p{Ll}`)
)

func pointsForValues(p *part) float64 {
	points := forDoubling * math.Log2(float64(min(len(p.distinct), 16)))
	if 3*len(p.distinct) > 2*len(p.values) {
		points -= againstOneTake
	}
	switch {
	case p.all(gendered):
		return points + forWeakKeyword
	case p.announcedBy(userKeywords) && len(p.keyword) > 2:
		return points + forKeyword
	case p.announcedBy(userKeywords):
		points += forWeakKeyword
	case p.keyword == "s": // a speaker or a subject as often as a session
		points += forIDs
	case p.announcedBy(sessionKeywords, takeKeywords, contentKeywords, conditionKeywords):
		if len(p.keyword) > 1 && p.isNumber() {
			return points - againstMeaning
		}
		points -= againstMeaning / 2
	case p.topic == gender, p.topic == condition && p.isNumber():
		return points - againstMeaning
	}
	if p.isNumber() {
		return points + pointsForNumbers(p)
	}
	looks := 0.0
	for _, value := range p.distinct {
		switch {
		case hasWord(value, givenNames):
			looks += forGivenNames
		case oneLetter.MatchString(value), sentence.MatchString(value):
		case personalName.MatchString(value) && !initials.MatchString(value):
			looks += forNames
		default:
			looks += forIDs
		}
	}
	return points + looks/float64(len(p.distinct)) - againstMeaning*ordinariness(p.distinct)
}

func pointsForNumbers(p *part) float64 {
	numbers := slice.Map(p.distinct, func(value string) int {
		number, _ := strconv.Atoi(digits.FindString(value))
		return number
	})
	switch least := slices.Min(numbers); {
	case share(numbers, func(n int) bool { return n%5 == 0 }) == 1, topicOfWord[p.keyword] != "":
		return -againstSetting
	case least == 0:
		return -againstZero
	case least > 1:
		return forIDs
	}
	return 0
}

func (l *layout) pointsForPlace(p *part) (points float64) {
	leaves := slice.Filter(l.leaves(), func(leaf *part) bool { return leaf.informs() && !leaf.optional() })
	place := slices.IndexFunc(leaves, func(leaf *part) bool { return slices.Contains(p.leaves(), leaf) })
	earlier := slice.Filter(leaves[:max(place, 0)], func(leaf *part) bool {
		return leaf.topic == "" && !leaf.all(isDate) && !leaf.announcedBy(sessionKeywords, takeKeywords)
	})
	points -= againstPlace * float64(len(earlier))
	if !p.inName {
		points += forFolder
	}
	if !p.inName && p == l.levels[p.level] {
		points += forFolder
	}
	elsewhere := slice.Filter(l.parts(), func(other *part) bool { return other.level != p.level })
	for _, repeats := range []func(*part) bool{p.mirrors, p.equals} {
		if slices.ContainsFunc(elsewhere, repeats) {
			points += forRepetition
		}
	}
	if !p.isNumber() || p.announcedBy(userKeywords) || p.keyword == "s" {
		return points
	}
	if p.inName && place == len(leaves)-1 {
		points -= againstCounter
	}
	groups := func(outer *part) bool { return len(outer.distinct) > 2 && p.determines(outer) && !p.mirrors(outer) }
	if slices.ContainsFunc(earlier, groups) {
		points -= againstNesting
	}
	return points
}

// isNumber reports whether the values differ only in a number.
func (p *part) isNumber() bool { return p.all(onlyDigits) || p.isNumberedWord() }

func (p *part) announcedBy(keywords ...[]string) bool {
	return slices.ContainsFunc(keywords, func(list []string) bool { return slices.Contains(list, p.keyword) })
}
