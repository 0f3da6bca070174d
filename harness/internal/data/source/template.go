package source

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
)

// Limits on a pattern.
const (
	MaxPatternBytes = 1000
	// maxSteps bounds the search in one path, which many wildcards could make endless.
	maxSteps = 200_000
)

var errTangled = errors.New("has too many ways to match; use fewer wildcards, or a regular expression")

// template is text with wildcards. It is searched directly, as Go's regular
// expressions cannot ask a placeholder to repeat.
type template struct {
	// A piece is plain text, * for any text within a name, ** for any text, **/ for any
	// number of folders, or one of the names in braces, for some text within a name.
	pieces []string
	names  []string
}

var (
	withPlaceholders = regexp.MustCompile(`\*\*/|\*+|\{[^{}]*\}|[{}]|[^*{}]+`)
	withWildcards    = regexp.MustCompile(`\*\*/|\*+|[^*]+`)
	labelName        = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
)

// wildcards returns a template without names, in which braces are plain text.
func wildcards(text string) template { return template{pieces: withWildcards.FindAllString(text, -1)} }

func parseTemplate(text string) (template, error) {
	t := template{pieces: withPlaceholders.FindAllString(text, -1)}
	for i, piece := range t.pieces {
		name := strings.Trim(piece, "{ }")
		switch {
		case !strings.ContainsAny(piece, "{}"):
		case !labelName.MatchString(name):
			return t, fmt.Errorf("%s is not a placeholder such as {user}", piece)
		case i > 0 && t.pieces[i-1][0] == '{':
			return t, fmt.Errorf("nothing says where %s ends and %s begins; use a regular expression, "+
				"such as (?P<user>[a-z]+)(?P<take>[0-9]+)", t.pieces[i-1], piece)
		default:
			t.pieces[i], t.names = "{"+name+"}", slice.Distinct(append(t.names, name))
		}
	}
	return t, nil
}

func (t template) fits(text string) bool {
	readings, _ := t.match(text) // where the search gives up, there is none
	return readings != nil
}

// match returns the placeholders' texts, each as short as it can be. If the path can also be read
// in another way, that is a second reading.
func (t template) match(path string) (readings [][]string, err error) {
	s := search{names: t.names, trial: make([]string, len(t.names))}
	s.explore(t.pieces, path)
	if s.steps > maxSteps && s.readings == nil {
		return nil, errTangled
	}
	return s.readings, nil
}

type search struct {
	names, trial []string
	readings     [][]string
	steps        int
}

// explore tries every way to match the rest of the path.
func (s *search) explore(pieces []string, rest string) {
	if s.steps++; s.steps > maxSteps || len(s.readings) == 2 {
		return
	}
	if len(pieces) == 0 {
		if rest == "" && (s.readings == nil || !slices.Equal(s.readings[0], s.trial)) {
			s.readings = append(s.readings, slices.Clone(s.trial))
		}
		return
	}
	piece, later := pieces[0], pieces[1:]
	name, _, _ := strings.Cut(rest, "/")
	label := slices.Index(s.names, strings.Trim(piece, "{}"))
	switch isPlaceholder := piece[0] == '{' && label >= 0; {
	case isPlaceholder && s.trial[label] == "":
		for n := 1; n <= len(name); n++ {
			s.trial[label] = rest[:n]
			s.explore(later, rest[n:])
		}
		s.trial[label] = ""
	case isPlaceholder:
		s.skip(s.trial[label], later, rest)
	case piece[0] == '*':
		for n := 0; n <= len(rest) && (piece != "*" || n <= len(name)); n++ {
			if piece != "**/" || n == 0 || rest[n-1] == '/' {
				s.explore(later, rest[n:])
			}
		}
	default:
		s.skip(piece, later, rest)
	}
}

func (s *search) skip(text string, later []string, rest string) {
	if rest, found := strings.CutPrefix(rest, text); found {
		s.explore(later, rest)
	}
}
