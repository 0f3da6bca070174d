package survey

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// layout is a guess at what the parts of a folder's paths mean.
type layout []*field

// guessPattern proposes a pattern for these sound files and, if they can be read in another way, a second one.
func guessPattern(files []string) (pattern, other string) {
	folders, names := splitPaths(files)
	whole := slices.Concat(folders, layout{newField(names, "", true)})
	best, name := whole, whole[len(folders)]
	var rival layout
	// The name is cut only as finely as it takes to find a user, sessions and takes.
	for _, part := range []*regexp.Regexp{words, syllables} {
		best.assign()
		hasUser := best.find("user") != nil && best.find("user").distinct < len(names)
		hasSession := best.find("session") != nil && best.find("session") != name
		lacksTakes := hasUser && hasSession && best.find("user") == name && name.hint == ""
		if name.hint == "take" || hasUser && !lacksTakes && (hasSession || part == syllables) {
			break
		}
		if parts := cutNames(names, part); len(parts) > 1 {
			finer := slices.Concat(folders, parts)
			finer.assign()
			if lacksTakes && finer.numbersTakes() {
				best = finer
				if finer.find("take").hint == "" {
					rival = whole // m01 and f01 may be users
				}
			} else if !hasUser || !lacksTakes && finer.hasSessions() {
				best = finer
			}
		}
	}
	best.assign()
	if best.find("user") == nil {
		best[max(0, len(best)-3)].role = "user" // there is only one
	}
	extension := strings.ToLower(path.Ext(files[0]))
	pattern = best.pattern(extension)
	if a, b := best.doubt(); a != nil {
		a.role, b.role = b.role, a.role
		other = best.pattern(extension)
	} else if rival != nil {
		rival.assign()
		other = rival.pattern(extension)
	}
	return pattern, other
}

// splitPaths looks at the files of the commonest depth; of a great many, at some from all over.
func splitPaths(files []string) (folders layout, names []string) {
	const enough = 20_000
	depths := make([]int, len(files))
	for i, file := range files {
		depths[i] = strings.Count(file, "/")
	}
	depth, _ := commonest(depths)
	columns := make([][]string, depth+1)
	for i, file := range files {
		if depths[i] == depth && i/100%(1+len(files)/enough) == 0 {
			for j, part := range strings.Split(norm.NFC.String(strings.TrimSuffix(file, path.Ext(file))), "/") {
				columns[j] = append(columns[j], part)
			}
		}
	}
	for _, values := range columns[:depth] {
		folders = append(folders, newField(values, "/", false))
	}
	return folders, columns[depth]
}

func (l layout) find(role string) *field {
	if i := slices.IndexFunc(l, func(f *field) bool { return f.role == role }); i >= 0 {
		return l[i]
	}
	return nil
}

// assign gives each varying field a role: first by its hint, then by its place.
func (l layout) assign() {
	var open layout
	for _, f := range l {
		f.role, f.repeats = "", nil
	}
	for i, f := range l {
		twin := slices.IndexFunc(l[:i], func(earlier *field) bool { return slices.Equal(earlier.values, f.values) })
		switch {
		case f.distinct == 1:
		case twin >= 0:
			f.repeats = l[twin]
		case f.hint != "" && l.find(f.hint) == nil:
			f.role = f.hint
		default:
			open = append(open, f)
		}
	}
	give := func(role string, i int) {
		if l.find(role) == nil && i >= 0 && i < len(open) {
			open[i].role = role
			open = slices.Delete(open, i, i+1)
		}
	}
	give("user", open.likeliestUser())
	if len(open) > 0 && open[len(open)-1].inName {
		give("take", len(open)-1)
	}
	user := l.find("user")
	give("session",
		slices.IndexFunc(open, func(f *field) bool { return user == nil || combinations(user, f) > user.distinct }))
	for i, f := range open {
		f.role = fmt.Sprint("label", i+1)
	}
}

// likeliestUser is the first field, unless that only groups the users, or the second holds names where it holds
// numbers.
func (l layout) likeliestUser() int {
	const fewConditions = 3 // such as morning and evening, or left and right
	if len(l) < 3 {
		return 0
	}
	first, second := l[0], l[1]
	groups := len(l) > 3 && !l[2].inName && combinations(first, second) == second.distinct
	named := !first.holdsNames() && second.holdsNames() &&
		(second.distinct > fewConditions || second.distinct >= first.distinct)
	if groups || named {
		return 1
	}
	return 0
}

// hasSessions reports whether what was taken for the session is credible as one: announced, or shared by several takes.
func (l layout) hasSessions() bool {
	user, session := l.find("user"), l.find("session")
	return user != nil && session != nil && combinations(user, session) > user.distinct &&
		(session.hint == "session" || 2*combinations(user, session) <= len(user.values))
}

// numbersTakes reports whether what was taken for the take is credible as one: a number, of which users have several.
func (l layout) numbersTakes() bool {
	user, take := l.find("user"), l.find("take")
	return user != nil && take != nil && take.all(number.MatchString) && !take.holdsNames() &&
		2*combinations(user, take) >= 3*user.distinct
}

// doubt returns two fields whose roles could as well be swapped.
func (l layout) doubt() (a, b *field) {
	user, session, take := l.find("user"), l.find("session"), l.find("take")
	switch group := l.find("label1"); {
	case user.hint == "" && group != nil && slices.Index(l, group) < slices.Index(l, user):
		return user, group
	case session == nil || session.hint != "":
	case user.hint == "" &&
		(session.holdsNames() || !user.holdsNames() && combinations(user, session) > session.distinct):
		return user, session
	case take != nil && take.hint == "" && session.inName:
		return session, take
	}
	return nil, nil
}

var wildcards = strings.NewReplacer("{", "*", "}", "*", `\`, "*")

// pattern spells the layout out. Where nothing, or text that they also hold, separates two placeholders, that takes
// a regular expression.
func (l layout) pattern(extension string) string {
	var template, expression strings.Builder
	touching := false
	for i, f := range l {
		role := cmp.Or(f.repeats, f).role
		if role == "" {
			template.WriteString(wildcards.Replace(f.values[0]))
			expression.WriteString(regexp.QuoteMeta(f.values[0]))
		} else {
			touching = touching || strings.HasSuffix(template.String(), "}") || i > 0 && blur(l[i-1], f)
			template.WriteString("{" + role + "}")
			expression.WriteString(f.group())
		}
		template.WriteString(f.after)
		expression.WriteString(regexp.QuoteMeta(f.after))
	}
	if touching {
		return expression.String() + regexp.QuoteMeta(extension)
	}
	return template.String() + extension
}

// blur reports whether the text between two neighbours also occurs within one of them.
func blur(a, b *field) bool {
	return a.role != "" && b.role != "" && (a.holds(a.after) || b.holds(a.after))
}

func (f *field) group() string {
	form := func(value string) string { return number.ReplaceAllString(regexp.QuoteMeta(value), "[0-9]+") }
	text := `[^/]+`
	switch usual := form(f.values[0]); {
	case !f.inName:
	case f.all(func(value string) bool { return form(value) == usual }):
		text = usual
	case !slices.ContainsFunc(f.values, number.MatchString):
		text = `[^/0-9]+`
	}
	if f.inName && strings.HasPrefix(text, "[^") && !f.holds(f.after) {
		text += "?" // it ends at the first separator
	}
	if f.repeats != nil {
		return text
	}
	return "(?P<" + f.role + ">" + text + ")"
}
