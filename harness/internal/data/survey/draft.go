package survey

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/internal/base/wording"
	"earmark/harness/setting"
)

// draft is an experiment that may fit the data.
type draft struct {
	split
	system
	title      string
	audio      []line
	dropsLeaks bool
}

func (s *Survey) newDraft(p split, chosen system) draft {
	const lateOnset = 0.05 // seconds: enough silence to spoil a short cut
	d := draft{split: p, system: chosen, title: s.Data.Name, dropsLeaks: true}
	if s.channelsCancel() {
		d.audio = append(d.audio, line{"channel: left", "the channels cancel in their mean"})
	}
	late := share(s.heard(), func(one *sound) bool { return one.onset > lateOnset }) > 0.1
	if late && d.startsAtOnset && s.Settings.Cut == nil {
		d.audio = append(d.audio, line{"start: onset", "skip the silence before the sound"})
	}
	if low, high := s.rates(); low < high {
		d.rate = min(cmp.Or(d.rate, low), low)
	}
	return d
}

// line is one setting, and the comment beside it.
type line struct{ text, comment string }

// Draft returns the experiment that passed the trial. Its paths are relative to dir.
func (s *Survey) Draft(dir string) (string, error) {
	if s.draft == nil {
		return "", s.refusal
	}
	var notes strings.Builder
	for _, guess := range s.Guesses {
		fmt.Fprintln(&notes, "# "+wording.Wrap("Check this: "+guess+".", lineWidth, "# "))
	}
	return notes.String() + s.draft.yaml(dir), nil
}

func (d draft) yaml(dir string) string {
	audio, protocol := slices.Clone(d.audio), slices.Clone(d.protocol)
	if d.rate > 0 {
		audio = append(audio, line{fmt.Sprint("rate: ", d.rate), "the band that all takes fill ends at half of this"})
	}
	if d.userFolds > 0 {
		protocol = append(protocol, line{
			fmt.Sprint("user_folds: ", d.userFolds), "groups of users: each is tested alone, and learns from the rest",
		})
	}
	if d.dropsLeaks {
		protocol = append(protocol, line{"leaks: drop", "leave out the tests that repeat a training take"})
	}
	return entry("title", setting.Encode(d.title)) + section("dataset", d.datasetLines(dir)) +
		section("audio", audio) + section("system", d.lines()) + section("protocol", protocol)
}

var datasetComments = map[string]string{
	"path":     "relative to this file",
	"manifest": "relative to this file",
	"keys":     "the key log; relative to this file",
	"root":     "where the manifest's paths begin",
	"table":    "a second input, joined on user, session and take",
	"exclude":  "files that are no takes, cannot be read, or are copies",
	"select":   "the other takes look like attacks",
	"cut":      "each cut is a take",
	"probe":    "the sound that was played",
}

func (d draft) datasetLines(dir string) (lines []line) {
	s := d.dataset
	s.Path, s.Manifest, s.Probe = relative(s.Path, dir), relative(s.Manifest, dir), relative(s.Probe, dir)
	s.Keys = relative(s.Keys, dir)
	// The default stays unwritten, as it applies only to some cuts.
	keys := setting.Encode(s).With([]string{"cut", "before"}, nil, setting.Position{})
	for i, key := range keys.Keys {
		comment := datasetComments[key.Text]
		if key.Text == "sessions" {
			comment = d.howSessionsAreMade
		}
		for text := range strings.Lines(entry(key.Text, keys.Values[i])) {
			lines, comment = append(lines, line{strings.TrimSuffix(text, "\n"), comment}), ""
		}
	}
	if d.renders {
		lines = append(lines, line{
			"render: {probe: white, length: 1s}", "the files look like impulse responses; if they are not, delete this",
		})
	}
	return lines
}

// entry writes a key and its value, which keeps users' text one value.
func entry(key string, value *setting.Node) string {
	return new(setting.Node).With([]string{key}, value, setting.Position{}).YAML()
}

func section(key string, lines []line) string {
	if lines == nil {
		return ""
	}
	text := key + ":\n"
	for _, l := range lines {
		if l.comment != "" {
			l.text = fmt.Sprintf("%-36s # %s", l.text, l.comment)
		}
		text += "  " + l.text + "\n"
	}
	return text
}

func relative(typed setting.Path, dir string) setting.Path {
	if typed == "" {
		return ""
	}
	path, _ := filepath.Abs(string(typed))
	dir, _ = filepath.Abs(dir)
	// A path that climbs out of a linked folder would end up elsewhere, and one that climbs far is no clearer.
	resolved, _ := filepath.EvalSymlinks(dir)
	if within, err := filepath.Rel(dir, path); err == nil &&
		(filepath.IsLocal(within) || resolved == dir && strings.Count(within, "..") <= 2) {
		path = within
	}
	return setting.Path(filepath.ToSlash(path))
}
