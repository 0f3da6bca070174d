package source

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Limits on a pattern.
const (
	MaxPatternBytes = 1000
	// maxSteps bounds the search in one path, which many wildcards could make endless.
	maxSteps = 20_000
)

var errTangled = errors.New("has too many ways to match; use fewer wildcards, or a regular expression")

type pieceKind int

const (
	literal     pieceKind = iota
	placeholder           // {name}: some text within one name
	star                  // *: any text within one name
	stars                 // **: any text
	folders               // **/: any number of folders
)

type piece struct {
	kind  pieceKind
	text  string
	label int // the index of a placeholder's name
}

// template is text with wildcards. It is searched directly, as Go's regular
// expressions cannot ask a placeholder to repeat.
type template struct {
	pieces []piece
	names  []string
}

var (
	withPlaceholders = regexp.MustCompile(`\*\*/|\*+|\{[^{}]*\}|[{}]|[^*{}]+`)
	withWildcards    = regexp.MustCompile(`\*\*/|\*+|[^*]+`)
	labelName        = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
)

func parseTemplate(text string, syntax *regexp.Regexp) (template, error) {
	var t template
	if len(text) > MaxPatternBytes {
		return t, fmt.Errorf("is longer than the limit of %d bytes", MaxPatternBytes)
	}
	for _, token := range syntax.FindAllString(text, -1) {
		p := piece{text: token}
		switch {
		case token == "**/":
			p.kind = folders
		case token == "*":
			p.kind = star
		case token[0] == '*':
			p.kind = stars
		case syntax == withPlaceholders && strings.ContainsAny(token, "{}"):
			name := strings.Trim(token, "{ }")
			if !labelName.MatchString(name) {
				return t, fmt.Errorf("%s is not a placeholder such as {user}", token)
			}
			if !slices.Contains(t.names, name) {
				t.names = append(t.names, name)
			}
			p.kind, p.label = placeholder, slices.Index(t.names, name)
			if last := len(t.pieces) - 1; last >= 0 && t.pieces[last].kind == placeholder {
				return t, fmt.Errorf("nothing says where %s ends and %s begins; use a regular expression, "+
					"such as (?P<user>[a-z]+)(?P<take>[0-9]+)", t.pieces[last].text, token)
			}
		}
		t.pieces = append(t.pieces, p)
	}
	return t, nil
}

// match returns the placeholders' texts, each as short as it can be, or nil. If the
// path can also be read in another way, other holds that reading.
func (t template) match(path string) (values, other []string, err error) {
	s := search{trial: make([]string, len(t.names))}
	s.explore(t.pieces, path)
	if s.steps > maxSteps && s.first == nil {
		return nil, nil, errTangled
	}
	return s.first, s.second, nil
}

type search struct {
	trial, first, second []string
	steps                int
}

// explore tries every way to match, and reports whether the search is over.
func (s *search) explore(pieces []piece, rest string) (over bool) {
	s.steps++
	if s.steps > maxSteps {
		return true
	}
	if len(pieces) == 0 {
		return rest == "" && s.record()
	}
	p, later := pieces[0], pieces[1:]
	if p.kind == placeholder && s.trial[p.label] != "" {
		p = piece{text: s.trial[p.label]}
	}
	if p.kind == literal {
		return strings.HasPrefix(rest, p.text) && s.explore(later, rest[len(p.text):])
	}
	limit := len(rest)
	if slash := strings.IndexByte(rest, '/'); slash >= 0 && p.kind <= star {
		limit = slash
	}
	for n := 0; n <= limit && !over; n++ {
		switch {
		case !mayBegin(later, rest[n:]):
		case p.kind == folders && n > 0 && rest[n-1] != '/':
		case p.kind != placeholder:
			over = s.explore(later, rest[n:])
		case n > 0:
			s.trial[p.label] = rest[:n]
			over = s.explore(later, rest[n:])
			s.trial[p.label] = ""
		}
	}
	return over
}

// mayBegin is a quick test that spares the search most of its steps.
func mayBegin(pieces []piece, text string) bool {
	if len(pieces) == 0 {
		return text == ""
	}
	return pieces[0].kind != literal || strings.HasPrefix(text, pieces[0].text)
}

func (s *search) record() (over bool) {
	if s.first == nil {
		s.first = slices.Clone(s.trial)
	} else if !slices.Equal(s.first, s.trial) {
		s.second = slices.Clone(s.trial)
	}
	return s.second != nil || len(s.trial) == 0
}
