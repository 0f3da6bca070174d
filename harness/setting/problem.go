package setting

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Source is where YAML came from.
type Source struct {
	Name string // a file, or a flag as typed
	Dir  string // what its relative paths start from
}

// Resolve makes a typed path start from the source's folder, or from the home folder if it begins with ~/.
func (s Source) Resolve(typed string) string {
	typed = strings.ReplaceAll(typed, `\`, "/")
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(typed, "~/") {
		return filepath.Join(home, typed[1:])
	} else if filepath.IsAbs(typed) {
		return filepath.FromSlash(typed)
	}
	return filepath.Join(s.Dir, typed)
}

// Position is a place in a [Source]. Lines and columns count from 1; 0 is unknown.
type Position struct {
	Source
	Line, Column int
}

func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.Name
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.Name, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.Name, p.Line, p.Column)
}

// Problem is one mistake.
type Problem struct {
	Position
	Message string
}

// Problems collects mistakes, so that all are reported at once.
type Problems []Problem

// Add notes a mistake.
func (p *Problems) Add(at Position, format string, args ...any) {
	*p = append(*p, Problem{at, fmt.Sprintf(format, args...)})
}

// Err returns the distinct mistakes in the order typed, or nil if there are none.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	sorted := slices.SortedFunc(slices.Values(p), func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Message, b.Message))
	})
	return Problems(slices.Compact(sorted))
}

func (p Problems) Error() string {
	const mostShown, longestLine = 100, 600
	var lines []string
	for _, problem := range p[:min(len(p), mostShown)] {
		lines = append(lines, fmt.Sprintf("%v: %.*s", problem.Position, longestLine, problem.Message))
	}
	if len(p) > mostShown {
		lines = append(lines, fmt.Sprintf("and %d more", len(p)-mostShown))
	}
	return strings.Join(lines, "\n")
}

// Suggest returns the help for a mistyped word: a valid one that is near it, or else the list of them.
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
	letters := func(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
	swapped := distance(nearest) == 2 && slices.Equal(letters(typed), letters(nearest))
	if swapped || distance(nearest) <= max(1, (len(nearest)+1)/3) {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if more := len(valid) - mostListed; more > 0 {
		return fmt.Sprintf("choose from: %s and %d more", strings.Join(valid[:mostListed], ", "), more)
	}
	return "choose from: " + strings.Join(valid, ", ")
}
