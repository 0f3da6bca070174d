package survey

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

// example is a layout of testdata/layouts.txtar, which explains the notation.
type example struct {
	name, session string
	users, files  []string
	owner         map[string]string // of each file; none for a stray
}

var (
	braces      = regexp.MustCompile(`\{[^{}]*\}`)
	numberRange = regexp.MustCompile(`^(\d+)\.\.(\d+)$`)
)

func expand(line string) (lines []string) {
	at := braces.FindStringIndex(line)
	if at == nil {
		return []string{line}
	}
	inner := line[at[0]+1 : at[1]-1]
	choices := strings.Split(inner, ",")
	if ends := numberRange.FindStringSubmatch(inner); ends != nil {
		from, _ := strconv.Atoi(ends[1])
		to, _ := strconv.Atoi(ends[2])
		for choices = nil; from <= to; from++ {
			choices = append(choices, strconv.Itoa(from))
		}
	}
	for _, choice := range choices {
		lines = append(lines, expand(line[:at[0]]+choice+line[at[1]:])...)
	}
	return lines
}

// add takes in the files of one line.
func (e *example) add(line string) {
	if e.owner == nil {
		e.owner = map[string]string{}
	}
	line, owner, _ := strings.Cut(line, " = ")
	owners := []string{owner}
	if strings.Contains(line, "<U>") {
		owners = e.users
	}
	for i, owner := range owners {
		for _, path := range expand(line) {
			unique := fmt.Sprintf("%d%d", 10+len(e.files)/6, len(e.files)%6) // minutes and tens of seconds
			path = strings.NewReplacer("<U>", owner, "<I>", strconv.Itoa(i+1), "<N>", unique).Replace(path)
			e.files = append(e.files, path)
			if owner != "" {
				e.owner[path] = owner
			}
		}
	}
}

func examples(t *testing.T, file string) (all []example) {
	archive, err := txtar.ParseFile("testdata/" + file)
	must(t, err)
	for _, f := range archive.Files {
		lines := strings.Split(strings.TrimSpace(string(f.Data)), "\n")
		e := example{name: f.Name, users: strings.Split(lines[0], ", "), session: lines[1]}
		for _, line := range lines[2:] {
			e.add(line)
		}
		all = append(all, e)
	}
	return all
}

// checkUsers wants every file that has an owner, under a name that is the owner's alone.
func (e example) checkUsers(t *testing.T, takes []dataset.Take) {
	t.Helper()
	if found := dataset.Distinct(takes, "user"); len(found) != len(e.users) || len(takes) != len(e.owner) {
		t.Fatalf("found %q in %d takes, want %q in %d", found, len(takes), e.users, len(e.owner))
	}
	for _, take := range takes {
		if owner := e.owner[take.Path]; owner == "" || !strings.Contains(take.User, owner) {
			t.Fatalf("%s is taken as %q's", take.Path, take.User)
		}
	}
}

func TestLayouts(t *testing.T) {
	for _, e := range slices.Concat(examples(t, "layouts.txtar"), examples(t, "written.txtar")) {
		t.Run(e.name, func(t *testing.T) {
			s, _ := surveyed(t, folder(t, e.files))
			t.Log(s.Settings.Pattern, s.Guesses)
			s.Settings.Select = nil // attacks have their owners too
			data, err := source.Load(t.Context(), s.Settings, 0)
			must(t, err)
			e.checkUsers(t, data.Takes)
			take := data.Takes[slices.IndexFunc(data.Takes, func(t dataset.Take) bool { return t.Path == e.files[0] })]
			if len(dataset.Distinct(data.Takes, "session")) == 1 {
				take.Session = "-"
			}
			if e.session != "?" && take.Session != e.session {
				t.Errorf("%s is in session %q, want %q", take.Path, take.Session, e.session)
			}
		})
	}
}

// Whatever the order of the labels and the text between them, plain names or a keyword mark the users.
func TestLayoutsAtRandom(t *testing.T) {
	random := parallel.Random(1, "layouts")
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 60 {
		e := example{users: strings.Split(pick("Oluwa|Tereza|Quentin", "ann|eve marie|bo-jo|cy_lee", "Bo.K|Al.B|Cy.D",
			"user1|user2|user10", "Subject 4|Subject 7|Subject 9", "P07|P08|P11"), "|")}
		fields := []string{
			"<U>", pick("{1..3}", "take{1..3}", "rec {10..12}", "2024030<I>_09{10..12}00", "00{1..3}"),
			pick("", "day{1..2}", "Session {1..2}", "{train,test}", "2024-03-0{1..2}"),
			pick("", "", "{echo,voice}", "mic{1..2}", "phrase_{Good day,Open sesame}", "final"),
		}
		fields = slices.DeleteFunc(fields, func(field string) bool { return field == "" })
		random.Shuffle(len(fields), reflect.Swapper(fields))
		line, between := fields[0], pick("_", "-", " ", " - ")
		for _, field := range fields[1:] {
			line += pick(between, between, "/") + field
		}
		e.add(line + pick("", "", "{,_noisy}") + ".wav")
		pattern, err := new(Survey).guessPattern(e.files)
		must(t, err)
		t.Run(line, func(t *testing.T) {
			t.Log(pattern)
			settings := source.Settings{Path: setting.Path(folder(t, e.files)), Pattern: pattern}
			data, err := source.Load(t.Context(), settings, 0)
			must(t, err)
			found := dataset.Distinct(data.Takes, "user")
			if len(found) != len(e.users) || len(data.Takes) != len(e.files) {
				t.Fatalf("found %q in %d of %d files", found, len(data.Takes), len(e.files))
			}
			for _, take := range data.Takes {
				if owner := e.owner[take.Path]; !strings.HasSuffix(owner, take.User) {
					t.Fatalf("%s is taken as %q's", take.Path, take.User)
				}
			}
		})
	}
}

func TestDraftsOfRealLayoutsRun(t *testing.T) {
	for _, e := range examples(t, "layouts.txtar") {
		t.Run(e.name, func(t *testing.T) {
			dir := recorded(t, e.files)
			result := runDraft(t, dir, Request{Path: dir})
			if users := result.Points[0].Scores.Users; len(users) != len(e.users) {
				t.Errorf("the run has the users %q, want %q", users, e.users)
			}
		})
	}
}

// The right users are the first reading or one of those offered.
func TestAmbiguousLayouts(t *testing.T) {
	for _, file := range []string{"layouts.txtar", "written.txtar", "ambiguous.txtar"} {
		var asked, wrongFirst int
		all := examples(t, file)
		for _, e := range all {
			_, ranked := likeliestLayout(stems(e.files))
			offered := plausible(ranked)
			right := slices.IndexFunc(offered, func(p *part) bool {
				return share(e.users, func(user string) bool { return anyHolds(p.distinct, user) }) > 0.9
			})
			if right < 0 {
				t.Errorf("%s: the right users are not offered beside %q", e.name, offered[0].distinct)
			}
			if len(offered) > 1 {
				asked++
			}
			if right != 0 {
				wrongFirst++
				t.Log(e.name)
			}
		}
		t.Logf("%s: of %d, %d raise a question and %d begin with the wrong users", file, len(all), asked, wrongFirst)
	}
}
