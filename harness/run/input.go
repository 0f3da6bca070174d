package run

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/cache"
	"earmark/harness/internal/leak"
	"earmark/harness/internal/parallel"
	"earmark/harness/internal/source"
	"earmark/harness/protocol"
	"earmark/harness/setting"
)

// input is one way to read a corpus: its audio, its feature files, or else its table.
type input struct {
	*corpus
	audio   bool
	files   []string    // for each take
	digests []cache.Key // of each take's labels and content
	guarded [][]protocol.Fold
	checked bool
}

var placeholder = regexp.MustCompile(`\{[\w.-]+\}`)

func newInput(c *corpus, readsAudio bool, files setting.Path) (*input, error) {
	in := &input{corpus: c, audio: readsAudio}
	switch first := c.Takes[0]; {
	case readsAudio && first.Audio == nil:
		return nil, setting.Errorf("features", "%s is a table and has no audio; leave features out to use its values", c.Name)
	case !readsAudio && files == "" && first.Values == nil:
		return nil, setting.Errorf("features", "%s has no table of values, so the system needs features, such as {preset: htk}", c.Name)
	case files == "":
		return in, nil
	}
	var locator source.Locator
	owners := map[string]dataset.Take{}
	for _, take := range c.Takes {
		var err error
		file := placeholder.ReplaceAllStringFunc(string(files), func(braced string) string {
			name := strings.Trim(braced, "{}")
			value, ok := take.Label(name)
			switch {
			case name == "path":
				value = strings.TrimSuffix(take.Path, path.Ext(take.Path))
			case !ok:
				err = setting.Errorf("features.files", "the takes have no label %s; there are always {path}, {user}, {session} and {take}", braced)
			case !filepath.IsLocal(value):
				err = setting.Errorf("features.files", "the %s %q cannot be part of a file's name", name, value)
			}
			return filepath.FromSlash(value)
		})
		file, _ = locator.Find("", file) // one that is missing is reported when it is read
		if other, taken := owners[file]; taken && err == nil {
			err = setting.Errorf("features.files", "%s and %s would both be read from %s", other.Place(), take.Place(), file)
		}
		if err != nil {
			return nil, err
		}
		owners[file], in.files = take, append(in.files, file)
	}
	return in, nil
}

// name says where a take of this input is.
func (in *input) name(take int) string {
	if in.files != nil {
		return in.files[take]
	}
	return in.Takes[take].Place()
}

// values reads a take of an input that is not audio.
func (in *input) values(take int) (feature.Matrix, error) {
	if in.files == nil {
		return feature.Vector(in.Takes[take].Values), nil
	}
	features, err := feature.ReadFile(in.files[take])
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s has no features: %w", in.Takes[take].Place(), err)
	} else if err == nil && in.digests != nil && in.digestOfValues(take, features) != in.digests[take] {
		err = fmt.Errorf("%s changed during the run; run it again", in.files[take])
	}
	return features, err
}

// digest reads every take once, without decoding audio.
func (in *input) digest(ctx context.Context, done func()) error {
	digests := make([]cache.Key, len(in.Takes))
	defer func() { in.digests = digests }()
	return parallel.For(ctx, len(in.Takes), func(i int) error {
		defer done()
		if !in.audio {
			values, err := in.values(i)
			digests[i] = in.digestOfValues(i, values)
			return err
		}
		content, err := in.Takes[i].Audio.Digest()
		p := in.identity(i)
		p.keys(content)
		digests[i] = p.sum()
		return err
	})
}

func (in *input) identity(i int) (p packer) {
	p.texts(in.Takes[i].User, in.Takes[i].Session, in.Takes[i].Take)
	return p
}

func (in *input) digestOfValues(i int, values feature.Matrix) cache.Key {
	p := in.identity(i)
	p.matrix(values)
	return p.sum()
}

// guard adds a protocol's folds to those that are checked for leaks.
func (in *input) guard(folds []protocol.Fold) {
	if len(folds) > 0 && !slices.ContainsFunc(in.guarded, func(known []protocol.Fold) bool { return &known[0] == &folds[0] }) {
		in.guarded = append(in.guarded, folds)
	}
}

func (in *input) checkLeaks(prints []leak.Print) error {
	in.checked = true
	return leak.Check(in.roster, leak.Find(in.Takes, prints), slices.Concat(in.guarded...))
}
