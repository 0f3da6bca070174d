package source

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/audio"
)

// pattern reads labels from a file's path.
type pattern struct {
	template
	expression *regexp.Regexp // in place of the template's pieces
	extension  string         // as typed; that of a sound file is cut from the template, and stands for any
}

var namedGroup = regexp.MustCompile(`\(\?P?<`)

func parsePattern(text string) (pattern, error) {
	text = norm.NFC.String(text)
	if len(text) > MaxPatternBytes {
		return pattern{}, fmt.Errorf("is longer than the limit of %d bytes", MaxPatternBytes)
	}
	parse := parsePlaceholders
	if namedGroup.MatchString(text) {
		parse = parseExpression
	}
	p, err := parse(text)
	if err != nil {
		return p, err
	}
	if !slices.Contains(p.names, "user") && !HasTableName(text) { // a table may have a column of users
		return p, errors.New("must say where the user's name stands, " +
			"with {user} or, in a regular expression, (?P<user>...)")
	}
	return p, nil
}

func parseExpression(text string) (pattern, error) {
	if _, err := regexp.Compile(text); err != nil { // alone first, so that an error quotes what was typed
		return pattern{}, err
	}
	expression, err := regexp.Compile(`(?:^|/)(?:` + text + `)$`)
	if err != nil {
		return pattern{}, err
	}
	return pattern{template: template{names: expression.SubexpNames()[1:]}, expression: expression}, nil
}

func parsePlaceholders(text string) (pattern, error) {
	text = strings.TrimPrefix(slashed(text), "./")
	extension := path.Ext(text)
	if audio.HasSoundName(text) || extension == ".*" {
		text = withoutExtension(text)
	}
	t, err := parseTemplate(text)
	return pattern{template: t, extension: extension}, err
}

func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// read returns the text of each of the pattern's names, for none, one or two ways in which the file matches.
// A file whose extension is not that of a sound matches only if the
// pattern has that extension, or if both have none and the files are headerless.
func (p pattern) read(file string, headerless bool) (readings [][]string, err error) {
	if p.expression != nil {
		return p.readByExpression(file), nil
	}
	switch extension := path.Ext(file); {
	case audio.HasSoundName(file):
		return p.match(withoutExtension(file))
	case strings.EqualFold(extension, p.extension) && (extension != "" || headerless):
		return p.match(withoutExtension(file) + p.extension)
	}
	return nil, nil
}

func (p pattern) readByExpression(file string) [][]string {
	bare, extension := withoutExtension(file), path.Ext(file)
	var forms []string
	switch {
	case audio.HasSoundName(file):
		forms = []string{bare, file, bare + strings.ToLower(extension), bare + ".wav"}
	case strings.Contains(p.expression.String(), `\`+extension):
		forms = []string{file}
	}
	for _, form := range forms {
		if found := p.expression.FindStringSubmatch(form); found != nil {
			return [][]string{found[1:]}
		}
	}
	return nil
}

func (p pattern) describe(values []string) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = fmt.Sprintf("%s %q", p.names[i], value)
	}
	return strings.Join(words, ", ")
}

// exclusions knows which files to leave out.
type exclusions struct {
	used map[string]bool // each entry, and whether it has matched
	wild map[string]template
}

func parseExclusions(entries []string) exclusions {
	e := exclusions{map[string]bool{}, map[string]template{}}
	for _, entry := range entries {
		entry = lowerExtension(path.Clean(slashed(norm.NFC.String(entry))))
		e.used[entry] = false
		if strings.Contains(entry, "*") {
			e.wild[entry] = wildcards(entry)
		}
	}
	return e
}

func lowerExtension(file string) string {
	return withoutExtension(file) + strings.ToLower(path.Ext(file))
}

// covers reports whether an entry names the file, or a folder that it lies in.
func (e exclusions) covers(file string) (covered bool) {
	for part := file; len(e.used) > 0 && part != "." && part != "/"; part = path.Dir(part) {
		for _, form := range [...]string{lowerExtension(part), lowerExtension(path.Base(part))} {
			if _, found := e.used[form]; found {
				e.used[form], covered = true, true
			}
			for entry, t := range e.wild {
				if t.fits(form) {
					e.used[entry], covered = true, true
				}
			}
		}
	}
	return covered
}

// warnOfUnused names the entries that have matched no file.
func (l *loader) warnOfUnused(e exclusions) {
	for _, entry := range slices.Sorted(maps.Keys(e.used)) {
		if !e.used[entry] {
			l.warn("dataset.exclude: %q matches no file", entry)
		}
	}
}
