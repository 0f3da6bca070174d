package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/keylog"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

// classHeaders name the column of users in tables that were made for a classifier.
var classHeaders = strings.Fields(`label labels class target y identity who nom nombre nome wer`)

// measureHeaders name columns that describe a take or a user, but are not one.
var measureHeaders = strings.Fields(`age duration length gender sex accent language votes rate size date time`)

// openSheet opens a manifest or a table, and guesses the columns whose names do not say what they hold.
func (s *Survey) openSheet(ctx context.Context, file string) error {
	if header := keylog.Recognise(file); header != nil {
		return s.openLog(ctx, file, header)
	}
	settings := source.Settings{Path: setting.Path(file), Probe: s.Settings.Probe}
	table, err := source.ReadSheet(file)
	if several, ok := errors.AsType[*sheet.SeveralSheets](err); ok {
		settings.Sheets = several.Names
		if table, err = source.ReadSheet(file, settings.Sheets...); err != nil {
			settings.Sheets = several.Names[:1]
			table, err = source.ReadSheet(file, settings.Sheets...)
		}
		s.guess("of the sheets %q, these are read: %q; if that is wrong, correct dataset.sheets",
			several.Names, settings.Sheets)
	}
	if err != nil {
		return err
	}
	roles := source.Roles(table.Header.Cells)
	columns := columnsOf(table, roles)
	if settings.Columns, err = s.placeColumns(columns, roles); err != nil {
		return err
	}
	if _, named := roles["user"]; !named && settings.Columns.User == "" && len(settings.Sheets) > 1 {
		settings.Columns.User = source.SheetLabel
	}
	err = s.try(ctx, settings)
	if err == nil && s.Data.Takes[0].Audio == nil {
		if len(s.Data.Columns) == 1 {
			s.guess("%q is the only feature; if it holds a system's scores, use `earmark scores`", s.Data.Columns[0])
		}
		return nil
	}
	if err != nil && !slices.ContainsFunc(table.Rows[0].Cells, audio.HasSoundName) {
		return err
	}
	settings.Path, settings.Manifest = "", setting.Path(file)
	if err := s.try(ctx, settings); err != nil {
		return err
	}
	settings = s.Settings
	s.guessRaw(s.Data.Takes[0].Path, &settings)
	if _, named := roles["start"]; !named {
		if s.placeTimes(ctx, settings, columns) {
			return nil
		}
	} else if !s.fits(ctx, settings) {
		for _, unit := range []string{"ms", "samples"} {
			other := settings
			if other.Columns.TimeUnit = unit; s.fits(ctx, other) {
				s.guess("the times do not fit the recordings as seconds, so they are taken for %s", unit)
				return nil
			}
		}
	}
	return s.try(ctx, settings)
}

// placeColumns guesses the path, the user and the session, where no column has that role.
func (s *Survey) placeColumns(columns []*part, roles map[string]int) (placed source.Columns, err error) {
	lacks := func(role string) bool {
		_, named := roles[role]
		return !named
	}
	if sounds := first(columns, holdsSounds); sounds != nil && lacks("path") {
		placed.Path = sounds.label
	}
	if ranked := userColumns(columns); ranked != nil && lacks("user") {
		user, err := s.chooseUser(plausible(ranked), func(p *part) string {
			return fmt.Sprintf("set dataset.columns.user to %q", p.label)
		})
		if err != nil {
			return placed, err
		}
		placed.User = user.label
		s.guess("no column is named user, so %q is taken for it", user.label)
	}
	session := first(columns, func(p *part) bool { return isSessionColumn(p) && p.label != placed.User })
	if session != nil && lacks("session") {
		placed.Session = session.label
		s.guess("no column is named session, so %q is taken for it", session.label)
	}
	return placed, nil
}

// columnsOf makes a part of each column that has a name but no role. Its label is that name.
func columnsOf(table *sheet.Sheet, roles map[string]int) (columns []*part) {
	placed := slices.Collect(maps.Values(roles))
	for i, name := range table.Header.Cells {
		if name != "" && !slices.Contains(placed, i) {
			values := table.Cells(i)
			columns = append(columns, &part{values: values, distinct: slice.Distinct(values), label: name})
		}
	}
	return columns
}

func holdsSounds(column *part) bool { return share(column.distinct, audio.HasSoundName) == 1 }

func (p *part) headedBy(keywords ...[]string) bool {
	return slices.ContainsFunc(wordsOf(p.label), func(word string) bool {
		return slices.Contains(slices.Concat(keywords...), word) && (len(word) > 1 || len(p.label) == 1)
	})
}

// userColumns ranks the columns that may hold the users. A column of numbers needs a header that says so.
func userColumns(columns []*part) (ranked []*part) {
	for _, column := range columns {
		switch {
		case !column.varies(), column.isOneForEachTake(), slices.Contains(column.distinct, ""), holdsSounds(column),
			column.headedBy(sessionKeywords, takeKeywords, contentKeywords, conditionKeywords, measureHeaders):
			continue
		case column.headedBy(userKeywords):
			column.standing = marked
		case column.headedBy(classHeaders):
			column.standing = hinted
		case share(column.distinct, sheet.IsNumeric) == 1, share(column.distinct, source.IsDate) == 1:
			continue
		default:
			column.topic = topicOf(column.distinct)
			column.standing = column.ownStanding()
		}
		if column.standing > unlikely {
			ranked = append(ranked, column)
		}
	}
	rank(ranked)
	return ranked
}

func isSessionColumn(column *part) bool {
	named := len(wordsOf(column.label)) <= 2 && column.headedBy(sessionKeywords) && len(column.label) > 1
	return column.varies() && !column.isOneForEachTake() && (named || column.isSplit())
}

// placeTimes takes two neighbouring columns for start and end, if they hold stretches of the recordings.
func (s *Survey) placeTimes(ctx context.Context, settings source.Settings, columns []*part) bool {
	for i := len(columns) - 1; i > 0; i-- {
		start, end := columns[i-1], columns[i]
		settings.Columns.Start, settings.Columns.End = start.label, end.label
		if source.AreStretches(start.values, end.values) && s.fits(ctx, settings) {
			s.guess("the columns %q and %q hold times, so they are taken for each take's start and end",
				start.label, end.label)
			return true
		}
	}
	return false
}

// fits loads the settings, and reports whether the take that ends last lies within its recording.
func (s *Survey) fits(ctx context.Context, settings source.Settings) bool {
	if s.try(ctx, settings) != nil {
		return false
	}
	last := slices.MaxFunc(s.Data.Takes, func(a, b dataset.Take) int { return cmp.Compare(a.End, b.End) })
	_, err := last.Audio.Load()
	return err == nil
}
