package exchange

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/internal/natural"
	"earmark/harness/internal/slice"
	"earmark/harness/score"
)

// claims gathers trials that name their users.
type claims struct {
	users, tests names
	trials       list[claim]
}

type claim struct {
	score.Trial
	test int32
}

func (c *claims) add(user, model, test []byte, value float64) {
	c.trials.add(claim{score.Trial{Score: value, User: c.users.of(user), Model: c.users.of(model)}, c.tests.of(test)})
}

// set holds one table if the trials fill it, which gives identification too, and else one for each claimed user.
func (c *claims) set() *score.Set {
	typed := slice.Map(c.users.words, norm.NFC.String)
	set := &score.Set{Users: slices.Compact(slices.SortedFunc(slices.Values(typed), natural.Compare))}
	place := make([]int32, len(typed))
	for i, user := range typed {
		at, _ := slices.BinarySearchFunc(set.Users, user, natural.Compare)
		place[i] = int32(at)
	}
	trials := c.trials.all()
	for i := range trials {
		t := &trials[i].Trial
		t.User, t.Model = place[t.User], place[t.Model]
	}
	if len(trials) > 0 && !fillTable(set, trials, c.tests.words) {
		fillColumns(set, trials, c.tests.words)
	}
	return set
}

// fillColumns gives each claimed user a table of one column.
func fillColumns(set *score.Set, trials []claim, testNames []string) {
	takes := map[pair][]int{}
	for _, claims := range slice.GroupBy(trials, func(t claim) int32 { return t.Model }) {
		model := int(claims[0].Model)
		table := score.Table{Name: "all", Models: []score.Model{{User: model, ID: model}}}
		for _, t := range claims {
			test := pair{t.User, t.test}
			if takes[test] == nil {
				takes[test] = []int{len(set.Takes)}
				set.Takes = append(set.Takes, score.Take{Path: testNames[t.test], User: int(t.User)})
			}
			table.Tests = append(table.Tests, score.Test{Takes: takes[test], User: int(t.User)})
			table.Scores = append(table.Scores, t.Score)
		}
		set.Tables = append(set.Tables, table)
	}
}

// lookAlikes finds two users who may be one, typed in two ways.
func lookAlikes(users []string) (first, second string, found bool) {
	seen := map[string]string{}
	for _, user := range users {
		gist := strings.TrimFunc(strings.ToLower(norm.NFKC.String(user)), unicode.IsPunct)
		if other, ok := seen[gist]; ok {
			return other, user, true
		}
		seen[gist] = user
	}
	return "", "", false
}

// fillTable succeeds if every test meets every claimed user exactly once. Two users'
// tests may have the same name.
func fillTable(set *score.Set, trials []claim, testNames []string) bool {
	table := score.Table{Name: "all"}
	column := make([]int, len(set.Users)) // from 1
	for _, t := range trials {
		column[t.Model] = 1
	}
	for user, claimed := range column {
		if claimed > 0 {
			table.Models = append(table.Models, score.Model{User: user, ID: user})
			column[user] = len(table.Models)
		}
	}
	width := len(table.Models)
	if len(trials)%width != 0 {
		return false
	}
	var takes []score.Take
	rows := map[pair]int{}
	table.Scores = slices.Repeat([]float64{math.NaN()}, len(trials))
	for _, t := range trials {
		row, ok := rows[pair{t.User, t.test}]
		if !ok {
			row = len(takes)
			rows[pair{t.User, t.test}] = row
			takes = append(takes, score.Take{Path: testNames[t.test], User: int(t.User)})
			table.Tests = append(table.Tests, score.Test{Takes: []int{row}, User: int(t.User)})
		}
		cell := row*width + column[t.Model] - 1
		if cell >= len(trials) || !math.IsNaN(table.Scores[cell]) {
			return false
		}
		table.Scores[cell] = t.Score
	}
	set.Takes, set.Tables = takes, []score.Table{table}
	return true
}
