package survey

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
)

// standing is how much speaks for a part's being the user. A higher one always wins.
type standing int

const (
	otherMeaning standing = iota // ordinary words, or numbers under another label's keyword
	constant                     // a folder that all files share, as where there is one user
	unlikely                     // it seems to count takes or things, or leaves one take for each user
	code                         // numbers, initials, hashes
	name                         // words that earmark does not know
	hinted                       // a short keyword, as in P07 or m01; or some common first names
	marked                       // a keyword, or mostly common first names
)

// candidates ranks the parts that may be the user. Of equals, the earliest in the path comes first.
func (l *layout) candidates() (ranked []*part) {
	for _, p := range l.parts {
		holdsTime := first(p.leaves(), func(leaf *part) bool { return leaf.varies() && leaf.all(isTimestamp) }) != nil
		inTime := first(p.around(), func(outer *part) bool { return outer.all(isTimestamp) }) != nil
		switch {
		case p.outer == nil && !p.varies() && !p.inName:
			p.standing, p.repeated = constant, p.topic == ""
		case p.informs() && p.isOneThing() && !holdsTime && !inTime:
			repeats := func(other *part) bool { return other.level != p.level && p.equals(other) }
			p.standing, p.repeated = l.standingOf(p), slices.ContainsFunc(l.parts, repeats)
			if p.repeated && p.standing == code && !p.isNumber() {
				p.standing = name
			}
		default:
			continue
		}
		ranked = append(ranked, p)
	}
	rank(ranked)
	return ranked
}

func rank(candidates []*part) {
	slices.SortStableFunc(candidates, func(a, b *part) int {
		switch {
		case a.standing != b.standing:
			return cmp.Compare(b.standing, a.standing)
		case a.repeated && !b.repeated:
			return -1
		case b.repeated && !a.repeated:
			return 1
		case a.standing == name: // a study has more people than labs or devices
			return cmp.Compare(len(b.distinct), len(a.distinct))
		}
		return 0
	})
}

// isOneThing tells "speaker1_ann" from "ann_day1", whose stretches vary apart.
func (p *part) isOneThing() bool {
	leaves := slice.Filter(p.leaves(), (*part).informs)
	oneWord := !p.inName && p.all(lettersThenDigits)
	if leaves == nil || !p.isTrimmed() && !oneWord || p.optional() {
		return false
	}
	// "Li Na" beside "Li" is another person, but "ann_echo" and "ann2" beside "ann" are not.
	if last := leaves[len(leaves)-1]; last.optional() && len(p.distinct) > len(leaves[0].distinct) {
		isSurname := last.topic == "" && !slices.ContainsFunc(last.distinct, digits.MatchString)
		return isSurname && 2*len(p.distinct) <= 3*len(leaves[0].distinct)
	}
	return 3*len(p.distinct) <= 4*len(leaves[0].distinct)
}

// standingOf allows for the part's place among the others.
func (l *layout) standingOf(p *part) standing {
	own := p.ownStanding()
	leaves := slice.Filter(l.parts, func(q *part) bool { return q.within == nil && q.informs() && !q.optional() })
	switch {
	case slices.ContainsFunc(l.parts, func(other *part) bool { return other.isSplit() && other.mirrors(p) }):
		return otherMeaning // as the s and train of Test/s1 and Training/train1
	case own == code && p.isInCode() && p.outer.outer == nil && p == p.outer.within[0]:
		return name
	case own == code && p.isNumber() && p.inName && p == leaves[len(leaves)-1] && p.keyword != "s":
		return unlikely
	}
	return own
}

var (
	personalName      = regexp.MustCompile(`^\pL[\pL\pM' ._-]{2,}\d{0,4}$`)
	initials          = regexp.MustCompile(`^\p{Lu}{3}$`)
	lettersThenDigits = regexp.MustCompile(`^\pL+\d+$`)
	oneLetter         = regexp.MustCompile(`^[a-zA-Z]` + separator + `?\d*$`)
)

// ownStanding goes by the part's values and keyword alone.
func (p *part) ownStanding() standing {
	own, given := code, share(p.distinct, isGivenName)
	announced := p.keyword != "s" && p.announcedBy(sessionKeywords, takeKeywords, contentKeywords, conditionKeywords)
	switch {
	case p.announcedBy(userKeywords) && len(p.keyword) > 2, given > 0.5:
		own = marked
	case p.announcedBy(userKeywords), given >= 0.25, p.all(gendered):
		own = hinted
	case p.topic != "", announced && len(p.keyword) > 1 && p.isNumber():
		return otherMeaning
	case announced, p.isNumber() && p.countsThings():
		own = unlikely
	case !p.isNumber() && !p.all(initials) && share(p.distinct, personalName.MatchString) > 0.75:
		own = name
	}
	switch {
	case !p.isOneForEachTake():
		return own
	case own <= code:
		return otherMeaning
	}
	return unlikely
}

func (p *part) isOneForEachTake() bool { return 3*len(p.distinct) > 2*len(p.values) }

// countsThings reports whether numbers begin at 0, are all round, or follow an ordinary word, as in "noise_10".
func (p *part) countsThings() bool {
	numbers := slice.Map(p.distinct, func(value string) int {
		n, _ := strconv.Atoi(digits.FindString(value))
		return n
	})
	return slices.Min(numbers) == 0 || share(numbers, func(n int) bool { return n%5 == 0 }) == 1 ||
		topicOfWord[p.keyword] != ""
}

// plausible returns the best candidate, and its rivals: those that stand as well or, unless something marks the
// best as people, those that give more users.
func plausible(ranked []*part) []*part {
	const most = 3
	best := ranked[0]
	parts := []*part{best}
	for _, c := range ranked[1:] {
		isOpen := best.standing < hinted || best.standing == hinted && c.standing >= code
		isRival := c.standing == best.standing || isOpen && len(c.distinct) > len(best.distinct)
		if isRival && c.standing >= unlikely && !c.isOneForEachTake() &&
			!slices.ContainsFunc(parts, c.mirrors) && len(parts) < most {
			parts = append(parts, c)
		}
	}
	return parts
}

// chooseUser asks which of the plausible parts is the user. With nobody to ask, it takes the first and says so.
func (s *Survey) chooseUser(parts []*part, remedy func(*part) string) (*part, error) {
	answers := slice.Map(parts, func(p *part) string {
		values := slices.SortedFunc(slices.Values(p.distinct), wording.NaturalOrder)
		return fmt.Sprintf("%s (%s)", wording.Count(len(values), "user"), wording.Some(values))
	})
	if len(parts) > 1 && s.Ask != nil {
		chosen, err := s.Ask("The names can be read in several ways. Who are the users?", answers)
		return parts[chosen], err
	}
	for i, p := range parts[1:] {
		s.guess("the users may be wrong: earmark is unsure, and takes %s, but there could be %s; for those, %s",
			answers[0], answers[i+1], remedy(p))
	}
	return parts[0], nil
}
