package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/ffmpeg"
)

func (l *loader) listFolder(ctx context.Context) error {
	l.Pattern = cmp.Or(l.Pattern, DefaultPattern)
	p, _ := parsePattern(l.Pattern) // Check has seen it
	exclude := parseExclusions(l.Exclude)
	listing, err := List(ctx, l.dir)
	if err != nil {
		return err
	}
	ofTables, isOfKind, kind := l.mustBeLog || HasTableName(l.Pattern) && l.Raw == nil, audio.HasSoundName, "sound file"
	if ofTables {
		isOfKind, kind = HasTableName, "table"
	}
	var unmatched, doubtful []string
	l.data.Takes = make([]dataset.Take, 0, len(listing.Files))
	root := filepath.Clean(l.dir) + string(filepath.Separator)
	for _, name := range listing.Files {
		if ofTables && !HasTableName(name) && !l.mustBeLog {
			continue
		}
		take := dataset.Take{Path: norm.NFC.String(name)}
		readings, err := p.read(take.Path, l.Raw != nil || l.mustBeLog)
		if err != nil {
			return fmt.Errorf("for %s, the pattern %w", name, err)
		}
		for i, label := range p.names {
			// Alternatives of a regular expression may repeat a name. All but one of them are then empty.
			if known, _ := take.Label(label); readings != nil && label != "" && known == "" {
				take.SetLabel(label, readings[0][i])
			}
		}
		matches := take.User != "" || readings != nil && ofTables
		switch excluded := exclude.covers(take.Path); {
		case !matches && !isOfKind(name):
		case excluded:
			l.data.Excluded++
		case !matches:
			unmatched = append(unmatched, take.Path)
		default:
			if len(readings) > 1 && !strings.Contains(strings.ReplaceAll(l.Pattern, "**/", ""), "*") {
				doubtful = append(doubtful, fmt.Sprintf("%s is taken as %s, not as %s",
					take.Path, p.describe(readings[0]), p.describe(readings[1])))
			}
			take.Audio = l.file(root + filepath.FromSlash(name))
			l.data.Takes = append(l.data.Takes, take)
		}
	}
	if len(l.data.Takes) == 0 && (unmatched != nil || l.data.Excluded == 0) {
		return l.nothingMatches(unmatched)
	}
	if unmatched != nil {
		l.warn("the pattern %s does not match %s, left out: %s; "+
			"change dataset.pattern, or list them under dataset.exclude",
			l.Pattern, wording.Count(len(unmatched), kind), wording.Some(unmatched))
	}
	if doubtful != nil {
		l.warn("the pattern reads %s in two ways: %s; a regular expression can settle it",
			wording.Count(len(doubtful), "file"), doubtful[0])
	}
	if broken := slices.DeleteFunc(listing.Broken, exclude.covers); len(broken) > 0 {
		l.warn("these links lead nowhere: %s", wording.Some(broken))
	}
	l.warnOfUnused(exclude)
	if ofTables {
		return l.listTables(ctx, l.data.Takes)
	}
	return l.chooseFormats(cmp.Or(p.extension, ".wav"))
}

func (l *loader) nothingMatches(unmatched []string) error {
	if unmatched == nil {
		return fmt.Errorf("%s holds no sound files that fit %s; for a table or a manifest, name the CSV file itself, "+
			`and for a table of each user set pattern: "{user}.csv"`,
			l.dir, l.Pattern)
	}
	return fmt.Errorf("no file in %s matches the pattern %s; it holds %s. `earmark init %s` proposes a pattern",
		l.dir, l.Pattern, wording.Some(unmatched), wording.ShellPath(l.dir))
}

// chooseFormats keeps one of the files that differ only in extension, as a conversion leaves them.
// WAV and FLAC come first.
func (l *loader) chooseFormats(preferred string) error {
	takes := l.data.Takes
	rank := func(t dataset.Take) int {
		switch {
		case audio.HasForeignName(t.Path):
			return 2
		case !strings.EqualFold(path.Ext(t.Path), preferred):
			return 1
		}
		return 0
	}
	var passed []string
	kept := map[string]int{}
	l.data.Takes = takes[:0]
	for _, take := range takes {
		i, seen := kept[withoutExtension(take.Path)]
		if !seen || strings.EqualFold(takes[i].Path, take.Path) {
			kept[withoutExtension(take.Path)] = len(l.data.Takes)
			l.data.Takes = append(l.data.Takes, take)
			continue
		}
		if rank(take) < rank(takes[i]) {
			take, takes[i] = takes[i], take
		}
		passed = append(passed, take.Path)
	}
	l.data.Excluded += len(passed)
	if passed != nil {
		l.warn("left out, as a file of the same name in another format is used: %s", wording.Some(passed))
	}
	return l.checkDecoder()
}

// checkDecoder finds out now, and not in the midst of a run, whether the takes need ffmpeg and lack it.
func (l *loader) checkDecoder() error {
	i := slices.IndexFunc(l.data.Takes, func(t dataset.Take) bool { return audio.HasForeignName(t.Path) })
	if i < 0 || ffmpeg.Installed() {
		return nil
	}
	if _, err := l.data.Takes[i].Audio.(Stored).Header(); errors.Is(err, ffmpeg.ErrMissing) {
		return err
	}
	return nil
}
