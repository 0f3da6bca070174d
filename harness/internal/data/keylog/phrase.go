package keylog

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"earmark/harness/dataset"
)

// Digest is equal for equal sequences of keys, whatever their times.
func Digest(keys []dataset.Key) (digest uint64) {
	for _, key := range keys {
		digest = xxh3.HashStringSeed(key.Name, digest)
	}
	return digest
}

// Phrase returns the commonest sequence of that many keys or, with 0, of any number. It is nil if there is none.
func Phrase(takes []dataset.Take, length int) (phrase []dataset.Key) {
	counts, most := map[uint64]int{}, 0
	for _, take := range takes {
		if len(take.Keys) > 0 && (length == 0 || len(take.Keys) == length) {
			digest := Digest(take.Keys)
			if counts[digest]++; counts[digest] > most {
				phrase, most = take.Keys, counts[digest]
			}
		}
	}
	return phrase
}

// FromTimings gives the takes the keys that a table like Killourhy and Maxion's describes, if
// its columns chain them into one phrase: H.a, DD.a.b, H.b and so on, in any order and in seconds.
func FromTimings(takes []dataset.Take, columns []string) {
	var left, names []string
	for _, column := range columns {
		if key, found := strings.CutPrefix(column, "H."); found {
			left = append(left, key)
		}
	}
	gap := func(key, next string) int { return slices.Index(columns, "DD."+key+"."+next) }
	at := slices.IndexFunc(left, func(key string) bool {
		return !slices.ContainsFunc(left, func(before string) bool { return gap(before, key) >= 0 })
	})
	var holds, gaps []int
	for at >= 0 {
		key := left[at]
		if names != nil {
			gaps = append(gaps, gap(names[len(names)-1], key))
		}
		names, holds = append(names, key), append(holds, slices.Index(columns, "H."+key))
		left = slices.Delete(left, at, at+1)
		at = slices.IndexFunc(left, func(next string) bool { return gap(key, next) >= 0 })
	}
	for t := 0; t < len(takes) && names != nil && len(left) == 0; t++ {
		values, down := takes[t].Values, 0.0
		takes[t].Keys = make([]dataset.Key, len(names))
		for i, name := range names {
			if i > 0 {
				down += float64(values[gaps[i-1]])
			}
			takes[t].Keys[i] = dataset.Key{Name: name, Down: down, Up: down + float64(values[holds[i]])}
		}
	}
}
