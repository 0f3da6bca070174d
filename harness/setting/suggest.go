package setting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the help for a mistyped word: the nearest valid one and, where that
// is far off, the others too.
func Suggest(typed string, valid []string) string {
	const longestTyped, mostListed = 100, 40
	if len(valid) == 0 {
		return "there is none to choose from"
	}
	typed = strings.ToLower(typed[:min(len(typed), longestTyped)])
	distance := func(word string) int { return levenshtein.ComputeDistance(typed, strings.ToLower(word)) }
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
	isBelow := func(key string) bool { return strings.HasPrefix(strings.ToLower(key), typed+".") }
	if i := slices.IndexFunc(valid, isBelow); i >= 0 {
		return fmt.Sprintf("did you mean %q?", valid[i])
	}
	if distance(nearest) <= max(1, (len(nearest)+1)/3) || len(valid) == 1 || len(valid) > mostListed {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return fmt.Sprintf("the nearest is %q, of: %s", nearest, strings.Join(valid, ", "))
}
