package survey

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

// draft is an experiment file in the making.
type draft struct {
	*Survey
	strings.Builder
}

// Draft returns an experiment that fits the data. Its paths are relative to dir.
func (s *Survey) Draft(ctx context.Context, dir string) (string, error) {
	d := &draft{Survey: s}
	if err := s.checkEnough(); err != nil {
		return "", err
	}
	d.line("title: "+quote(s.Data.Name), "")
	if err := d.dataset(ctx, dir); err != nil {
		return "", err
	}
	split := d.chooseSplit()
	system := d.chooseSystem(split)
	d.audio(system)
	d.write("system", system.section)
	d.protocol(split, system.userFolds)
	var notes strings.Builder
	for _, guess := range s.Guesses {
		fmt.Fprintln(&notes, "# "+wording.Wrap("Check this: "+guess+".", lineWidth, "# "))
	}
	return notes.String() + d.String(), nil
}

func (s *Survey) checkEnough() error {
	users := len(dataset.Distinct(s.Data.Takes, "user"))
	switch {
	case s.Data.Takes[0].Audio != nil && len(s.sounds) == 0 && s.unreadable != nil:
		return fmt.Errorf("no recording can be read: %w", s.unreadable[0].err)
	case slices.ContainsFunc(s.unreadable, isPointer): // leaving them out would hide a part of the data
		return slice.Filter(s.unreadable, isPointer)[0].err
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

// section is the lines under one key, each with its comment.
type section [][2]string

func (s *section) add(text, comment string) { *s = append(*s, [2]string{text, comment}) }

func (d *draft) write(key string, lines section) {
	if lines != nil {
		d.line(key+":", "")
	}
	for _, line := range lines {
		d.line("  "+line[0], line[1])
	}
}

var plainText = regexp.MustCompile(`^[\pL\pN_./][\pL\pN_./-]*$`)

// quote keeps text one YAML value.
func quote(text string) string {
	if plainText.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	if strings.Contains(text, `\`) && strconv.CanBackquote(text) && wording.Printable(text) == text {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'" // a regular expression reads better unescaped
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
	for _, take := range slices.Concat(d.unreadable, d.copies) {
		if take.End == 0 {
			s.Exclude = append(s.Exclude, take.Path)
		}
	}
	if len(s.Exclude) > 0 {
		d.line("  exclude: "+quoteAll(s.Exclude), "files that are no takes, cannot be read, or are copies")
	}
	if s.Cut != nil {
		d.line("  cut: "+spellCut(s.Cut), "each cut is a take")
	}
	if len(s.Exclude) > len(d.Settings.Exclude) {
		if err := d.try(ctx, s); err != nil {
			return err
		}
	}
	if s.Probe != "" {
		d.line("  probe: "+quote(relative(string(s.Probe), dir)), "the sound that was played")
	}
	if err := d.leaveOutAttacks(ctx, &s); err != nil {
		return err
	}
	if d.holdsResponses() {
		d.line("  render: {probe: white, length: 1s}",
			"the files look like impulse responses; if they are not, delete this")
	}
	s.Sessions = d.sessions()
	if s.Sessions == nil {
		return nil
	}
	return d.try(ctx, s)
}

// leaveOutAttacks keeps takes that are labelled like "replay" from counting as their user's own.
func (d *draft) leaveOutAttacks(ctx context.Context, s *source.Settings) error {
	for _, label := range d.Data.FurtherLabels() {
		values := dataset.Distinct(d.Data.Takes, label)
		attacks := slice.Filter(values, func(value string) bool {
			return speaksOf(attack)(value) && ordinariness([]string{value}) >= 0.5
		})
		if genuine := without(values, attacks); attacks != nil && genuine != nil {
			d.line("  select: {"+quote(label)+": "+quoteAll(genuine)+"}", "the other takes look like attacks")
			d.guess("takes whose %s is %s look like attacks, and are left out; to measure them, replace "+
				"dataset.select by protocol.attacks", label, wording.Some(attacks))
			s.Select = setting.Map[[]string]{{Name: label, Value: genuine}}
			return d.try(ctx, *s)
		}
	}
	return nil
}

func (d *draft) columns(c source.Columns) {
	var named []string
	for _, role := range [][2]string{
		{"path", c.Path}, {"user", c.User}, {"session", c.Session}, {"start", c.Start}, {"end", c.End},
		{"time_unit", c.TimeUnit},
	} {
		if role[1] != "" {
			named = append(named, role[0]+": "+quote(role[1]))
		}
	}
	if c.Labels != nil {
		named = append(named, "labels: "+quoteAll(c.Labels))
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
