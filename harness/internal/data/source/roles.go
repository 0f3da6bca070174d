package source

import (
	"regexp"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// role is what a column can mean. A column gets it by its name.
type role struct {
	name  string
	given string // the column that the settings name
	// usual holds its other names, simplified. Those of an earlier group win over those of a later one.
	usual [][]string
}

var (
	userNames = [][]string{
		strings.Fields("userid username subject subjectid speaker speakerid participant participantid person listener"),
		combine("user subject subj speaker spk spkr participant person talker", "", "id", "name", "no", "number"),
		{"clientid"}, // Common Voice
	}
	sessionNames = [][]string{
		strings.Fields("sessionid sessionindex sessionnumber sessionno visit"),
		combine("session sess ses", "", "id", "idx", "num", "nr"),
	}
	takeNames = [][]string{strings.Fields("takeid takenumber takeno rep repetition trial attempt")}
	pathNames = [][]string{
		strings.Fields("file filename filepath audio audiofile audiopath wav recording"),
		combine("audio wav sound", "file", "path", "filename", "filepath"),
	}
	startNames, endNames, durationNames = timeNames("start begin"), timeNames("end stop"), timeNames("duration dur")
)

// combine joins each of the words to each of the endings.
func combine(words string, endings ...string) (names []string) {
	for word := range strings.FieldsSeq(words) {
		for _, ending := range endings {
			names = append(names, word+ending)
		}
	}
	return names
}

// timeNames prefers a column in seconds, where there is one in other units too.
func timeNames(words string) [][]string {
	return [][]string{
		combine(words, "", "s", "sec", "time", "times"),
		combine(words, "secs", "seconds", "timesec", "timeseconds"),
		combine(words, "ms", "msec", "timems"),
		combine(words, "sample", "samples"),
	}
}

func (c Columns) roles() []role {
	return []role{
		{"user", c.User, userNames}, {"session", c.Session, sessionNames}, {"take", c.Take, takeNames},
		{"path", c.Path, pathNames}, {"start", c.Start, startNames}, {"end", c.End, endNames},
	}
}

var word = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\pL+|\d+`)

// wordsOf splits user_id, "User ID" and userId alike.
func wordsOf(name string) []string { return slice.Map(word.FindAllString(name, -1), strings.ToLower) }

// find returns the columns that have the best of the role's names. The header is simplified.
func (r role) find(header []string) (columns []int) {
	for _, names := range append([][]string{{sheet.Simplify(r.given)}, {r.name}}, r.usual...) {
		for i, name := range header {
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

// places returns the first column of each role that has one, and -1 for one that the settings name in vain.
func (c Columns) places(header []string) map[string]int {
	index, names := map[string]int{}, slice.Map(header, sheet.Simplify)
	for _, r := range c.roles() {
		if found := r.find(names); found != nil {
			index[r.name] = found[0]
		} else if r.given != "" {
			index[r.name] = -1
		}
	}
	return index
}

// known counts the roles that a line's cells name.
func (c Columns) known(cells []string) int {
	names := slice.Map(cells, sheet.Simplify)
	return len(slice.Filter(c.roles(), func(r role) bool { return r.find(names) != nil }))
}

// Roles returns the column that has a usual name for each of user, session, take, path, start and end.
func Roles(header []string) map[string]int { return Columns{}.places(header) }

// ReadSheet reads a manifest or table as text, whichever columns it lacks.
func ReadSheet(path string, sheets ...string) (*sheet.Sheet, error) {
	return sheet.ReadAll([]string{path}, sheets, Columns{}.known)
}
