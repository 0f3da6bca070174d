package store

import "strings"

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
