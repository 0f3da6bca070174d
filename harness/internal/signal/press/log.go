package press

import (
	"slices"
	"strings"
)

// LoggedKeys returns the keys of a key logger's table, which has a column H.KEY for each.
func LoggedKeys(columns []string) []string {
	var keys []string
	for _, column := range columns {
		if key, found := strings.CutPrefix(column, "H."); found {
			keys = append(keys, key)
		}
	}
	return keys
}

// LogOrder returns the places of a key logger's columns in the order of typing: H.a, DD.a.b, UD.a.b, H.b and
// so on. The columns may stand in any order. It returns nil unless they chain all the keys into one phrase.
func LogOrder(columns []string) []int {
	place := map[string]int{}
	for i, column := range columns {
		place[column] = i
	}
	keys := LoggedKeys(columns)
	follows := func(key, next string) bool {
		_, down := place["DD."+key+"."+next]
		_, up := place["UD."+key+"."+next]
		return down && up
	}
	at := slices.IndexFunc(keys, func(key string) bool {
		return !slices.ContainsFunc(keys, func(before string) bool { return follows(before, key) })
	})
	var order []int
	for at >= 0 {
		key := keys[at]
		keys = slices.Delete(keys, at, at+1)
		order = append(order, place["H."+key])
		if len(keys) == 0 {
			return order
		}
		at = slices.IndexFunc(keys, func(next string) bool { return follows(key, next) })
		if at >= 0 {
			order = append(order, place["DD."+key+"."+keys[at]], place["UD."+key+"."+keys[at]])
		}
	}
	return nil
}
