package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/dataset"
	"earmark/harness/internal/sheet"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/wording"
	"earmark/harness/setting"
)

// role is what a column can mean.
type role struct {
	name  string
	given string   // the column that the settings name
	usual []string // the gists of its other names
}

func (c Columns) roles() []role {
	return []role{
		{"user", c.User, []string{"userid", "username", "subject", "subjectid", "speaker", "speakerid", "participant", "participantid", "person", "listener"}},
		{"session", c.Session, []string{"sessionid", "sessionindex", "sessionnumber", "sessionno", "visit"}},
		{"take", c.Take, []string{"takeid", "takenumber", "takeno", "rep", "repetition", "trial", "attempt"}},
		{"path", c.Path, []string{"file", "filename", "filepath", "audio", "audiofile", "audiopath", "wav", "recording"}},
		{"start", c.Start, []string{"starts", "starttime", "starttimes", "startsec", "begin", "begintimes"}},
		{"end", c.End, []string{"ends", "endtime", "endtimes", "endsec", "stop"}},
	}
}

// over fills what is not given from a catalogue's layout.
func (c Columns) over(layout Columns) Columns {
	c.User, c.Session, c.Take = cmp.Or(c.User, layout.User), cmp.Or(c.Session, layout.Session), cmp.Or(c.Take, layout.Take)
	if c.Values == nil {
		c.Values = layout.Values
	}
	return c
}

// gist is a column's name without case, spaces or punctuation.
func gist(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// find returns the columns that answer to the best of the role's names.
func (r role) find(gists []string) (columns []int) {
	for _, names := range [][]string{{gist(r.given)}, {r.name}, r.usual} {
		for i, name := range gists {
			if name != "" && slices.Contains(names, name) {
				columns = append(columns, i)
			}
		}
		if columns != nil {
			break
		}
	}
	return columns
}

// table is a sheet whose columns have been given their roles.
type table struct {
	*sheet.Sheet
	Columns
	index map[string]int // the column of each role that has one
	found Columns        // those known by their cells alone
}

// NoUserColumn is the error for a table that does not say whose rows it holds.
type NoUserColumn struct {
	error
	Header []string
}

// readTable reads a manifest or table. A column that the settings name may be absent if a
// usual name is there, as one section serves both a manifest and the table joined to it.
func readTable(path string, c Columns) (*table, error) {
	roles := c.roles()
	s, err := sheet.Read(path, func(cells []string) (known int) {
		names := slice.Map(cells, gist)
		for _, r := range roles {
			known += min(1, len(r.find(names)))
		}
		return known
	})
	if err != nil {
		return nil, err
	}
	t, header := &table{Sheet: s, Columns: c, index: map[string]int{}}, s.Header.Cells
	for _, r := range roles {
		switch found := r.find(slice.Map(header, gist)); {
		case len(found) == 1:
			t.index[r.name] = found[0]
		case len(found) > 1:
			return nil, s.Errorf(s.Header, "both %q and %q could be the %s; name one in dataset.columns.%[3]s, or rename the other",
				header[found[0]], header[found[1]], r.name)
		case r.given != "" && slices.Contains(dataset.Identifying, r.name):
			return nil, t.noColumn(r.name, r.given)
		case r.name == "user":
			return nil, &NoUserColumn{t.missing("user"), header}
		}
	}
	t.findSounds()
	return t, nil
}

func (t *table) noColumn(key, name string) error {
	return t.Errorf(t.Header, "there is no column %q, which dataset.columns.%s names; %s", name, key, setting.Suggest(name, t.Header.Cells))
}

func (t *table) missing(role string) error {
	return t.Errorf(t.Header, "there is no column %q among %s; name the one that holds it in dataset.columns.%[1]s", role, wording.Some(t.Header.Cells))
}

// others returns the named columns that have none of these roles. A column without a name is a row number or a remark.
func (t *table) others(roles ...string) (columns []int) {
	for i, name := range t.Header.Cells {
		hasRole := slices.ContainsFunc(roles, func(role string) bool {
			column, found := t.index[role]
			return found && column == i
		})
		if !hasRole && name != "" && !strings.HasPrefix(name, "Unnamed: ") {
			columns = append(columns, i)
		}
	}
	return columns
}

// takes returns a take for each row, with these columns as further labels.
func (t *table) takes(labels []int) ([]dataset.Take, error) {
	if len(t.Rows) > MaxTakes {
		return nil, fmt.Errorf("%s has more than the limit of %d rows", t.Name, MaxTakes)
	}
	takes := make([]dataset.Take, len(t.Rows))
	for _, column := range labels {
		if name := strings.ToLower(norm.NFC.String(t.Header.Cells[column])); !slices.Contains(dataset.Identifying, name) {
			for i, row := range t.Rows {
				takes[i].SetLabel(name, norm.NFC.String(row.Cells[column]))
			}
		}
	}
	for _, name := range dataset.Identifying {
		column, found := t.index[name]
		for i := 0; found && i < len(takes); i++ {
			cell := t.Rows[i].Cells[column]
			if cell == "" {
				return nil, t.Errorf(t.Rows[i], "the %s is empty; fill it in or delete the row", name)
			}
			if strings.ContainsFunc(cell, unicode.IsControl) {
				return nil, t.Errorf(t.Rows[i], "the %s %q holds a control character; remove it", name, cell)
			}
			takes[i].SetLabel(name, norm.NFC.String(cell))
		}
	}
	return takes, nil
}
