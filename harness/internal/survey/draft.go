package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/source"
	"earmark/harness/internal/wording"
)

// draft is an experiment file in the making.
type draft struct {
	*Survey
	strings.Builder
}

// Draft returns an experiment that fits the data. Its paths are relative to dir.
func (s *Survey) Draft(ctx context.Context, dir string) (string, error) {
	d := &draft{Survey: s}
	if err := cmp.Or(s.foreign, s.checkEnough()); err != nil {
		return "", err
	}
	d.line("title: "+quote(s.Data.Name), "")
	if err := d.dataset(ctx, dir); err != nil {
		return "", err
	}
	d.audio()
	d.system()
	d.protocol()
	if s.Data.Unplaced != nil {
		s.guess("these columns could not be placed, and count as further labels: %s; if one holds the session, "+
			"start or end, "+
			"name it under columns, and for a session delete the line sessions", strings.Join(s.Data.Unplaced, ", "))
	}
	var notes strings.Builder
	for _, guess := range s.Guesses {
		fmt.Fprintln(&notes, "# "+wording.Wrap("Check this: "+guess+".", lineWidth, "# "))
	}
	return notes.String() + d.String(), nil
}

func (s *Survey) checkEnough() error {
	users := len(dataset.Distinct(s.Data.Takes, "user"))
	switch {
	case s.Data.Takes[0].Audio != nil && len(s.sounds) == 0:
		return errors.New("no recording can be read; unreadable: " + s.unreadable[0])
	case users < 2:
		return errors.New("an experiment needs two users or more, and only one was found; " +
			"say where their names stand with --pattern")
	case users == len(s.Data.Takes):
		return errors.New("each user seems to have one take, which leaves none to test; say where their names stand " +
			"with --pattern, or list the takes in a manifest")
	}
	return nil
}

func (d *draft) line(text, comment string) {
	if comment != "" {
		text = fmt.Sprintf("%-38s # %s", text, comment)
	}
	fmt.Fprintln(d, text)
}

var plainText = regexp.MustCompile(`^[\pL\pN_./][\pL\pN_./-]*$`)

// quote keeps text one YAML value.
func quote(text string) string {
	if plainText.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}

func quoteAll(texts []string) string { return "[" + strings.Join(slice.Map(texts, quote), ", ") + "]" }

func relative(path, dir string) string {
	path, _ = filepath.Abs(path)
	dir, _ = filepath.Abs(dir)
	// A path that climbs out of a linked folder would end up elsewhere, and one that climbs far is no clearer.
	resolved, _ := filepath.EvalSymlinks(dir)
	if within, err := filepath.Rel(dir, path); err == nil &&
		(filepath.IsLocal(within) || resolved == dir && strings.Count(within, "..") <= 2) {
		path = within
	}
	return filepath.ToSlash(path)
}

func (d *draft) dataset(ctx context.Context, dir string) error {
	s := d.Settings
	d.line("dataset:", "")
	if s.Manifest != "" {
		d.line("  manifest: "+quote(relative(string(s.Manifest), dir)), "relative to this file")
	} else {
		d.line("  path: "+quote(relative(string(s.Path), dir)), "relative to this file")
	}
	if s.Pattern != "" {
		d.line("  pattern: "+quote(s.Pattern), "")
	}
	d.columns(s.Columns)
	if s.Raw != nil {
		d.line(fmt.Sprintf("  raw: {rate: %d, channels: %d, encoding: %s}", s.Raw.Rate, s.Raw.Channels, s.Raw.Encoding),
			"")
	}
	if s.Table != "" {
		d.line("  table: "+quote(s.Table), "a second input, joined on user, session and take")
	}
	for _, take := range d.spoilt {
		if take.End == 0 {
			s.Exclude = append(s.Exclude, take.Path)
		}
	}
	if len(s.Exclude) > 0 {
		d.line("  exclude: "+quoteAll(s.Exclude), "unreadable, or copies of other takes")
	}
	if d.holdsResponses() {
		d.line("  render: {probe: white, length: 1s}",
			"the files look like impulse responses; if they are not, delete this")
	}
	s.Sessions = d.sessions()
	return d.try(ctx, s)
}

func (d *draft) columns(c source.Columns) {
	var named []string
	for _, role := range [][2]string{{"path", c.Path}, {"user", c.User}, {"start", c.Start}, {"end", c.End}} {
		if role[1] != "" {
			named = append(named, role[0]+": "+quote(role[1]))
		}
	}
	if named != nil {
		d.line("  columns: {"+strings.Join(named, ", ")+"}", "")
	}
}

// sessions chooses how to make sessions that the users share.
func (d *draft) sessions() *source.Sessions {
	switch days := d.days(); {
	case days != nil && days.DateOrder != "":
		d.line("  sessions: {dates: "+quote(days.Dates)+", date_order: "+days.DateOrder+"}",
			"number each user's days from 1; the order is a guess")
		return days
	case days != nil:
		d.line("  sessions: {dates: "+quote(days.Dates)+"}", "number each user's days from 1")
		return days
	case !d.varies("session"):
		d.line("  sessions: {blocks: 2}", "no sessions were found, so each user's takes are cut in two")
		return &source.Sessions{Blocks: 2}
	case !d.sessionsAreShared():
		d.line("  sessions: {in_order: true}", "users do not share their sessions' names, so number them")
		return &source.Sessions{InOrder: true}
	}
	return nil
}

func (s *Survey) holdsResponses() bool {
	return s.mostly(func(one sound) bool { return one.impulsive && one.duration == s.sounds[0].duration })
}

func (d *draft) audio() {
	rates := slice.Map(d.sounds, func(s sound) int { return s.Rate })
	mixed := len(rates) > 0 && slices.Min(rates) != slices.Max(rates)
	late := 10*len(places(d.sounds, func(s sound) bool { return s.onset > lateOnset })) > len(d.sounds) &&
		!d.holdsResponses()
	if mixed || late {
		d.line("audio:", "")
	}
	if mixed {
		d.line(fmt.Sprint("  rate: ", slices.Min(rates)), "the lowest of the recorded rates")
	}
	if late {
		d.line("  start: onset", "skip the silence before the sound")
	}
}

func (d *draft) system() {
	const enoughForSpread = 10 // takes of one user
	d.line("system:", "")
	switch users := len(dataset.Distinct(d.Data.Takes, "user")); {
	case d.sounds == nil && len(d.Data.Takes) < enoughForSpread*users:
		d.line("  classifier: {type: knn, standardise: true}", "each row is a feature vector")
	case d.sounds == nil:
		d.line("  classifier: {type: template, centre: mean, scale: mad, distance: manhattan}",
			"each row is a feature vector")
	case d.holdsResponses() || d.mostly(func(s sound) bool { return s.steady }):
		d.line("  features: {preset: skullconduct}", "the sound is steady, so one spectrum describes a take")
		d.line("  classifier: {type: knn}", "")
	default:
		d.line("  features: {preset: htk}", "the sound changes, so a take is many frames of MFCCs")
		d.line("  classifier: {type: hmm, states: 1, mixtures: 16}", "")
	}
}

func (d *draft) protocol() {
	const fewSessions = 5
	d.line("protocol:", "")
	d.line("  type: session-split", "no session is both trained on and tested")
	sessions := dataset.Distinct(d.Data.Takes, "session")
	if len(sessions) <= fewSessions {
		d.line("  train_sessions: 1", "each session in turn")
		return
	}
	var counts []int
	for own := range maps.Values(d.sessionsByUser()) {
		counts = append(counts, len(own))
	}
	slices.Sort(counts)
	d.line("  train: "+quoteAll(sessions[:max(1, counts[len(counts)/2]/2)]), "the other sessions are tested")
}
