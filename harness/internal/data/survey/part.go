package survey

import (
	"regexp"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
)

// part is one place in the paths of a folder: a folder's name, the file's, or a stretch of either.
// Parts form trees, so that "ann_2" and the "ann" within it can both be tried as the user.
type part struct {
	values   []string // one for each file
	distinct []string
	within   []*part // the stretches that it is cut into, separators included
	outer    *part   // that it is a stretch of; nil for a whole name

	level   int    // 0 for the outermost folder
	inName  bool   // it lies in the file's name
	keyword string // the word that announces it, such as "subject" in "Subject 4"; in lower case
	topic   topic  // what most of its values are ordinary words for
	label   string // the label that it gives, once that is chosen

	standing standing // as the user
	repeated bool     // a folder's name and the file's agree in it
}

func (p *part) varies() bool { return len(p.distinct) > 1 }

func (p *part) all(form *regexp.Regexp) bool { return share(p.distinct, form.MatchString) == 1 }

// optional reports whether only some names have the part.
func (p *part) optional() bool { return slices.Contains(p.distinct, "") && !p.all(onlySeparators) }

// informs reports whether the part says anything about a file.
func (p *part) informs() bool { return p.varies() && !p.all(onlySeparators) }

// tree lists the part and all that lie within it, each before its own stretches.
func (p *part) tree() []*part {
	parts := []*part{p}
	for _, inner := range p.within {
		parts = append(parts, inner.tree()...)
	}
	return parts
}

// leaves lists the stretches that are not cut further, from left to right.
func (p *part) leaves() []*part {
	return slices.DeleteFunc(p.tree(), func(inner *part) bool { return inner.within != nil })
}

// around lists the part and all that it lies within.
func (p *part) around() (parts []*part) {
	for ; p != nil; p = p.outer {
		parts = append(parts, p)
	}
	return parts
}

// isOpen reports whether the part can still give a label: none is taken from it, within it or around it.
func (p *part) isOpen() bool {
	return first(append(p.around(), p.tree()...), func(other *part) bool { return other.label != "" }) == nil
}

// determines reports whether files that agree in this part agree in the other too.
func (p *part) determines(other *part) bool { return pairs(p.values, other.values) == len(p.distinct) }

// mirrors reports whether two parts group the files alike.
func (p *part) mirrors(other *part) bool {
	return len(p.distinct) == len(other.distinct) && p.determines(other)
}

func (p *part) equals(other *part) bool { return slices.Equal(p.values, other.values) }

// isTrimmed reports whether the part neither begins nor ends with text that all files share.
func (p *part) isTrimmed() bool {
	leaves := p.leaves()
	return leaves[0].informs() && leaves[len(leaves)-1].informs()
}

// pairs counts the distinct rows of two columns.
func pairs(a, b []string) int {
	seen := map[[2]string]bool{}
	for i := range a {
		seen[[2]string{a[i], b[i]}] = true
	}
	return len(seen)
}

// mostUsersHaveSeveral reports whether a column could be the users' sessions.
func mostUsersHaveSeveral(users, values []string) bool {
	first, several := map[string]string{}, map[string]bool{}
	for i, user := range users {
		if value, seen := first[user]; !seen {
			first[user] = values[i]
		} else if value != values[i] {
			several[user] = true
		}
	}
	return 3*len(several) >= 2*len(first)
}

// share is the fraction of the items that pass a test.
func share[T any](items []T, test func(T) bool) float64 {
	return float64(len(slice.Filter(items, test))) / float64(max(len(items), 1))
}

func anyHolds(values []string, text string) bool {
	return slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, text) })
}

// isNumber reports whether the values differ only in a number.
func (p *part) isNumber() bool { return p.all(onlyDigits) || p.isNumberedWord() }

// isSplit reports whether the values are named like "train" and "test".
func (p *part) isSplit() bool {
	return trainingOf(p.distinct) != nil && share(p.distinct, speaksOf(training, tested)) == 1
}

func (p *part) announcedBy(keywords ...[]string) bool {
	return slices.ContainsFunc(keywords, func(list []string) bool { return slices.Contains(list, p.keyword) })
}
