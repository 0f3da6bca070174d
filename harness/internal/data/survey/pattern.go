package survey

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
)

// pieces lists what a pattern spells out of one level: the labelled parts, and the widest ones between them.
func pieces(p *part) []*part {
	if p.label != "" || p.within == nil {
		return []*part{p}
	}
	return slices.Concat(slice.Map(p.within, pieces)...)
}

// template spells the layout with placeholders. It fails where a path could then be read in two ways.
func (l *layout) template() (text string, ok bool) {
	var levels []string
	for _, level := range l.levels {
		var texts []string
		var wild []*part // those whose extent only the text around them settles
		for _, p := range pieces(level) {
			twin := first(l.parts, func(other *part) bool {
				return other.label != "" && other.level < p.level && other.equals(p)
			})
			switch {
			case slices.Contains(p.distinct, ""), !p.varies() && strings.ContainsAny(p.values[0], `{}*\`):
				return "", false
			case p.label != "":
				texts, wild = append(texts, "{"+p.label+"}"), append(wild, p)
			case !p.varies():
				texts = append(texts, p.values[0])
			case twin != nil:
				texts = append(texts, "{"+twin.label+"}")
			default:
				texts, wild = append(texts, "*"), append(wild, p)
			}
		}
		text := strings.Join(texts, "")
		if blurs(text, wild) {
			return "", false
		}
		levels = append(levels, text)
	}
	return strings.Join(levels, "/"), true
}

var placeholder = regexp.MustCompile(`\{\w+\}|\*`)

// blurs reports whether the text between two placeholders is empty, or occurs within their values too.
func blurs(template string, wild []*part) bool {
	texts := placeholder.Split(template, -1)
	for _, between := range texts[1:max(len(texts)-1, 1)] {
		holds := func(p *part) bool { return anyHolds(p.distinct, between) }
		if between == "" || len(wild) > 1 && slices.ContainsFunc(wild, holds) {
			return true
		}
	}
	return false
}

// expression spells the layout as a regular expression.
func (l *layout) expression() string {
	return strings.Join(slice.Map(l.levels, (*part).expression), "/")
}

func (p *part) expression() string {
	form := p.form()
	if p.outer == nil && p.varies() && (p.label != "" || p.within == nil) {
		form = `[^/]+`
	}
	if p.label != "" {
		form = "(?P<" + p.label + ">" + form + ")"
	}
	if p.optional() {
		form = "(?:" + separator + "*" + form + ")?"
	}
	return form
}

// form is an expression for the part's values. That of an optional part leaves out the separators before it.
func (p *part) form() string {
	const fewForms = 8
	if p.within != nil {
		return strings.Join(slice.Map(p.within, (*part).expression), "")
	}
	values := p.distinct
	if p.optional() {
		values = slice.Map(values, func(value string) string { return strings.TrimLeft(value, separators) })
		values = slices.DeleteFunc(values, func(value string) bool { return value == "" })
	}
	forms := slice.Distinct(slice.Map(values, func(value string) string {
		return digits.ReplaceAllLiteralString(regexp.QuoteMeta(value), `\d+`)
	}))
	switch {
	case !p.varies():
		return regexp.QuoteMeta(values[0])
	case p.all(onlySeparators):
		return `[-_ .,+=#()]*`
	case p.all(onlyDigits) && p.all(isDate):
		return `\d{8}` // the time may follow at once
	case p.isInCode():
		return `\d{` + strconv.Itoa(len(values[0])) + `}`
	case len(forms) == 1:
		return forms[0]
	case len(forms) <= fewForms && (p.optional() || p.topic != ""):
		return "(?:" + strings.Join(forms, "|") + ")"
	}
	// Whatever the values never hold shows where they end.
	excluded := "/"
	for _, mark := range []string{"_", " ", "-"} {
		if !anyHolds(values, mark) {
			excluded += mark
		}
	}
	if !slices.ContainsFunc(values, digits.MatchString) {
		excluded = `\d` + excluded
	}
	return "[^" + excluded + "]+?"
}
