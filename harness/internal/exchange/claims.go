package exchange

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/score"
)

// set holds trials that name their users. It has one table if they fill it, which gives
// identification too, and else one for each claimed user.
func (t *trials) set(lookalikes string) (*score.Set, error) {
	typed := slice.Map(t.names.people.words, norm.NFC.String)
	spelling := map[string]string{}
	for i, user := range typed {
		gist := sheet.Gist(user)
		switch first, seen := spelling[gist]; {
		case sheet.IsError(user):
			return nil, fmt.Errorf("a user is %s, a spreadsheet's error; correct the cell", user)
		case !seen:
			spelling[gist] = user
		case lookalikes == "same":
			typed[i] = first
		case lookalikes == "" && first != user:
			return nil, fmt.Errorf("the users %q and %q may be one, typed in two ways; "+
				"correct the name, or set --lookalikes to same or different", first, user)
		}
	}
	set := &score.Set{Users: slices.Compact(slices.SortedFunc(slices.Values(typed), wording.NaturalOrder))}
	place := slice.Map(typed, func(user string) int32 {
		at, _ := slices.BinarySearchFunc(set.Users, user, wording.NaturalOrder)
		return int32(at)
	})
	for i := range t.users {
		t.users[i], t.models[i] = place[t.users[i]], place[t.models[i]]
		if len(t.labels) > 0 && t.attackOf(i) == "" && (t.labels[i] == genuineLabel) != (t.users[i] == t.models[i]) {
			return nil, fmt.Errorf("the label of trial %d contradicts its user, %q, and its model, %q; "+
				"skip one of them with --columns", i+1, set.Users[t.users[i]], set.Users[t.models[i]])
		}
	}
	if tests := t.numberTests(set); !t.fillTable(set, tests) {
		t.fillColumns(set, tests)
	}
	return set, nil
}

// numberTests returns the distinct tests, adds a take for each, and puts their numbers in t.tests. Two users'
// tests may have the same name, and an attack is a test of its own against each target. It uses up t.users.
func (t *trials) numberTests(set *score.Set) (tests []score.Test) {
	type identity struct {
		pair
		target int32
		attack string
	}
	rows, numbers := t.users, map[identity]int32{}
	for i, user := range t.users {
		id, path := identity{pair: pair{user}, attack: t.attackOf(i)}, ""
		test := score.Test{User: int(user), Attack: id.attack}
		if len(t.tests) > 0 {
			id.pair[1], path = t.tests[i], t.names.tests.words[t.tests[i]]
		}
		if id.attack != "" {
			id.target, test.User, test.Claims = t.models[i], int(t.models[i]), score.Own
		}
		row, ok := numbers[id]
		if !ok {
			row = int32(len(tests))
			numbers[id], test.Takes = row, []int{int(row)}
			tests = append(tests, test)
			set.Takes = append(set.Takes, score.Take{Path: path, User: int(user)})
		}
		rows[i] = row
	}
	t.users, t.tests = nil, rows
	return tests
}

// fillTable succeeds if every test meets every model that it should exactly once.
func (t *trials) fillTable(set *score.Set, tests []score.Test) bool {
	table := score.Table{Name: "all", Tests: tests}
	column := make([]int, len(set.Users))
	for _, user := range slices.Sorted(slices.Values(slice.Distinct(t.models))) {
		column[user] = len(table.Models)
		table.Models = append(table.Models, score.Model{User: int(user), ID: int(user)})
	}
	wanted := 0
	for _, test := range tests {
		if test.Attack == "" {
			wanted += len(table.Models)
		} else {
			wanted++
		}
	}
	if wanted != len(t.scores) {
		return false
	}
	table.Scores = slices.Repeat([]float64{math.NaN()}, len(tests)*len(table.Models))
	for i, value := range t.scores {
		cell := &table.Row(int(t.tests[i]))[column[t.models[i]]]
		if !math.IsNaN(*cell) {
			return false
		}
		*cell = value
	}
	set.Tables = []score.Table{table}
	return true
}

// fillColumns gives each claimed user a table of one column.
func (t *trials) fillColumns(set *score.Set, tests []score.Test) {
	tables := make([]score.Table, len(set.Users))
	for i, value := range t.scores {
		table := &tables[t.models[i]]
		table.Tests = append(table.Tests, tests[t.tests[i]])
		table.Scores = append(table.Scores, value)
	}
	for user, table := range tables {
		if len(table.Tests) > 0 {
			table.Name, table.Models = "all", []score.Model{{User: user, ID: user}}
			set.Tables = append(set.Tables, table)
		}
	}
}
