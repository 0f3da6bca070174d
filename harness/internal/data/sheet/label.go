package sheet

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var formulaError = regexp.MustCompile(`^(#N/?[ABDV]|#[\p{Lu}/0¡¿_ ]+[!?]|#{3,}|Err:\d{3})$`)

// IsError reports whether a cell holds what a spreadsheet shows for a formula that failed, such as #N/A.
func IsError(cell string) bool {
	return strings.ContainsAny(cell, "#:") && formulaError.MatchString(cell)
}

var (
	unseen      = regexp.MustCompile(`\.0+$|[\x{300}-\x{36F}\p{Cf}]`) // a zero fraction, accents, invisible marks
	punctuation = regexp.MustCompile(`[\pP\pZ\s]+`)
)

// Gist is the same for labels that may be one, typed in two ways: ann, Ann and "ann.", or 1 and 1.0.
func Gist(label string) string {
	plain := unseen.ReplaceAllString(strings.ToLower(norm.NFKD.String(label)), "")
	plain = strings.TrimSpace(punctuation.ReplaceAllString(plain, " "))
	if strings.HasPrefix(label, "-") && isNumber(label) {
		plain = "-" + plain
	}
	return cmp.Or(plain, label)
}

// Simplify returns a column's name without case, spaces or punctuation.
func Simplify(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}
