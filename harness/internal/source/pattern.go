package source

import (
	"errors"
	"fmt"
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

func parsePattern(text string) (p pattern, err error) {
	text = norm.NFC.String(text)
	if namedGroup.MatchString(text) && len(text) <= MaxPatternBytes {
		if _, err = regexp.Compile(text); err == nil {
			p.expression, err = regexp.Compile(`(?:^|/)(?:` + text + `)$`)
		}
		if err != nil {
			return p, err
		}
		p.names = p.expression.SubexpNames()[1:]
	} else {
		text = strings.TrimPrefix(slashed(text), "./")
		if p.extension = path.Ext(text); audio.HasSoundName(text) || p.extension == ".*" {
			text = strings.TrimSuffix(text, p.extension)
		}
		if p.template, err = parseTemplate(text, withPlaceholders); err != nil {
			return p, err
		}
	}
	if !slices.Contains(p.names, "user") {
		return p, errors.New("must say where the user's name stands, with {user} or, in a regular expression, (?P<user>...)")
	}
	return p, nil
}

func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }

func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// read returns the text of each of the pattern's names, or nil, and any other reading.
// A file without the name of a sound has to be asked for by its extension, unless it may be headerless.
func (p pattern) read(file string, headerless bool) (values, other []string, err error) {
	isSound, extension := audio.HasSoundName(file), path.Ext(file)
	forms := []string{file}
	switch {
	case p.expression == nil && isSound:
		forms[0] = stem(file)
	case isSound:
		forms = []string{stem(file), file, stem(file) + strings.ToLower(extension), stem(file) + ".wav"}
	case p.expression != nil && !strings.Contains(p.expression.String(), `\`+extension):
		return nil, nil, nil
	case p.expression == nil && extension != "" && strings.EqualFold(extension, p.extension):
		forms[0] = stem(file) + p.extension
	case p.expression == nil && (!headerless || p.extension != "" || extension != ""):
		return nil, nil, nil
	}
	if p.expression == nil {
		return p.match(forms[0])
	}
	for _, form := range forms {
		if found := p.expression.FindStringSubmatch(form); found != nil {
			return found[1:], nil, nil
		}
	}
	return nil, nil, nil
}

func (p pattern) describe(values []string) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = fmt.Sprintf("%s %q", p.names[i], value)
	}
	return strings.Join(words, ", ")
}
