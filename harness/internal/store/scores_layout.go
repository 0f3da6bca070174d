package store

import (
	"slices"
	"strings"

	"earmark/harness/score"
)

// scoresIndex is the content of index.json.
type scoresIndex struct {
	Format int           `json:"format"`
	Points []storedPoint `json:"points"`
}

type storedPoint struct {
	Keys       []string `json:"keys"`
	Values     []string `json:"values"`
	Simulated  bool     `json:"simulated"`
	WinnerOnly bool     `json:"pruned"`
	Layout     int      `json:"layout"` // the first point that has it
}

// layout is a set without its scores, in columns.
type layout struct {
	Users     []string            `json:"users"`
	Paths     []string            `json:"paths"`
	TakeUsers []int               `json:"take_users"`
	Sessions  []string            `json:"sessions"`
	TakeNames []string            `json:"take_names"`
	Labels    map[string][]string `json:"labels"` // empty for a take without that label
	Tables    []tableLayout       `json:"tables"`
}

type tableLayout struct {
	Name       string `json:"name"`
	Split      string `json:"split"`
	SplitName  string `json:"split_name"`
	Group      int    `json:"group"`
	ModelUsers []int  `json:"model_users"`
	ModelIDs   []int  `json:"model_ids"`
	LeftOut    []int  `json:"left_out"`

	Takes      []int    `json:"takes"` // of all the tests in turn
	TakeCounts []int    `json:"take_counts"`
	TestUsers  []int    `json:"test_users"`
	Attacks    []string `json:"attacks"`
	Against    []int    `json:"against"` // places in storedClaims
}

var storedClaims = []score.Claims{score.Everyone, score.Own, score.Others}

func layoutWithoutTables(set *score.Set) layout {
	l := layout{Users: set.Users, Labels: map[string][]string{}, Tables: []tableLayout{}}
	for i, take := range set.Takes {
		l.Paths = append(l.Paths, take.Path)
		l.TakeUsers = append(l.TakeUsers, take.User)
		l.Sessions = append(l.Sessions, take.Session)
		l.TakeNames = append(l.TakeNames, take.Take)
		for name, value := range take.Labels {
			if l.Labels[name] == nil {
				l.Labels[name] = make([]string, len(set.Takes))
			}
			l.Labels[name][i] = value
		}
	}
	return l
}

func layoutOfTable(table *score.Table) tableLayout {
	t := tableLayout{
		Name: table.Name, Split: table.Split, SplitName: table.SplitName, Group: table.Group,
		LeftOut: table.LeftOut,
	}
	for _, model := range table.Models {
		t.ModelUsers, t.ModelIDs = append(t.ModelUsers, model.User), append(t.ModelIDs, model.ID)
	}
	for _, column := range []*[]int{&t.Takes, &t.TakeCounts, &t.TestUsers, &t.Against} {
		*column = slices.Grow(*column, len(table.Tests))
	}
	t.Attacks = slices.Grow(t.Attacks, len(table.Tests))
	for _, test := range table.Tests {
		t.Takes = append(t.Takes, test.Takes...)
		t.TakeCounts = append(t.TakeCounts, len(test.Takes))
		t.TestUsers = append(t.TestUsers, test.User)
		t.Attacks = append(t.Attacks, test.Attack)
		t.Against = append(t.Against, slices.Index(storedClaims, test.Claims))
	}
	return t
}

// valid reports whether every column is as long as its neighbours, and every index is in range.
func (l layout) valid() bool {
	users, takes := len(l.Users), len(l.Paths)
	for _, values := range l.Labels {
		if len(values) != takes {
			return false
		}
	}
	return l.Labels != nil && len(l.TakeUsers) == takes && len(l.Sessions) == takes && len(l.TakeNames) == takes &&
		within(l.TakeUsers, users) &&
		!slices.ContainsFunc(l.Tables, func(t tableLayout) bool { return !t.valid(users, takes) })
}

func (t tableLayout) valid(users, takes int) bool {
	left, tests := len(t.Takes), len(t.TakeCounts)
	for _, count := range t.TakeCounts {
		if count < 1 || count > left {
			return false
		}
		left -= count
	}
	return left == 0 && len(t.TestUsers) == tests && len(t.Attacks) == tests && len(t.Against) == tests &&
		len(t.ModelIDs) == len(t.ModelUsers) && within(t.Takes, takes) && within(t.Against, len(storedClaims)) &&
		within(t.ModelUsers, users) && within(t.LeftOut, users) && within(t.TestUsers, users)
}

// within reports whether every value can index a list of n.
func within(values []int, n int) bool {
	return !slices.ContainsFunc(values, func(v int) bool { return v < 0 || v >= n })
}

// set has no scores yet. The layout must be valid.
func (l layout) set() *score.Set {
	set := &score.Set{Users: l.Users}
	for i, path := range l.Paths {
		take := score.Take{Path: path, User: l.TakeUsers[i], Session: l.Sessions[i], Take: l.TakeNames[i]}
		take.Labels = make(map[string]string, len(l.Labels))
		for name, values := range l.Labels {
			take.Labels[name] = values[i]
		}
		set.Takes = append(set.Takes, take)
	}
	for _, t := range l.Tables {
		table := score.Table{Name: t.Name, Split: t.Split, SplitName: t.SplitName, Group: t.Group, LeftOut: t.LeftOut}
		for i, user := range t.ModelUsers {
			table.Models = append(table.Models, score.Model{User: user, ID: t.ModelIDs[i]})
		}
		takes := t.Takes
		table.Tests = slices.Grow(table.Tests, len(t.TakeCounts))
		for i, count := range t.TakeCounts {
			table.Tests = append(table.Tests, score.Test{
				Takes: takes[:count:count], User: t.TestUsers[i], Attack: t.Attacks[i],
				Claims: storedClaims[t.Against[i]],
			})
			takes = takes[count:]
		}
		set.Tables = append(set.Tables, table)
	}
	return set
}

// fromFormat1 fills in what format 1 of scores.zip lacks: its takes had no names or further labels,
// and each test was one honest take. A damaged layout stays invalid.
func (l *layout) fromFormat1() {
	l.TakeNames, l.Labels = make([]string, len(l.Paths)), map[string][]string{}
	for i := range l.Tables {
		t := &l.Tables[i]
		if !within(t.Takes, len(l.TakeUsers)) {
			return
		}
		t.SplitName, _, _ = strings.Cut(t.Name, ", group ")
		t.Attacks = make([]string, len(t.Takes))
		for _, take := range t.Takes {
			t.TakeCounts = append(t.TakeCounts, 1)
			t.TestUsers = append(t.TestUsers, l.TakeUsers[take])
		}
	}
}
