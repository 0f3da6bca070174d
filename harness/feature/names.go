package feature

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"earmark/harness/internal/base/slice"
)

// Names returns a header for each of width columns: the feature's own names, or else f1, f2 and so on.
func Names(preset Method, width int) []string {
	if names := TraitsOf(preset).Names; names != nil && len(names(width)) == width {
		return names(width)
	}
	return numbered("f", width)
}

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i+1)
	}
	return names
}

// Value is one column of a take's features.
type Value struct {
	Name   string
	Groups []string // that it belongs to: its joined set, its band's octave, its keys, or all of c1 with its deltas
}

// Values describes the columns of a take's features, after pooling and joining. It is given the columns of
// the dataset's table, if there is one, and the rate of the sound.
func (s Settings) Values(take Matrix, table []string, rate int) (values []Value) {
	if s.Join == nil {
		return s.pooledValues(take.Width, table, rate)
	}
	var sets [][]Value
	for i, set := range s.Sets() {
		sets = append(sets, set.pooledValues(take.Widths[i], table, rate))
	}
	names := slice.Map(slices.Concat(sets...), func(v Value) string { return v.Name })
	clash := len(slice.Distinct(names)) < len(names)
	for i, set := range s.Sets() {
		for _, v := range sets[i] {
			v.Groups = slice.Map(v.Groups, func(group string) string { return set.Name + ": " + group })
			v.Groups = append(v.Groups, "set "+set.Name)
			if clash {
				v.Name = set.Name + "." + v.Name
			}
			values = append(values, v)
		}
	}
	return values
}

func (s Settings) pooledValues(width int, table []string, rate int) (values []Value) {
	prefixes := []string{""}
	if pooled := statistics[s.Pool]; len(pooled) > 1 {
		prefixes = slice.Map(pooled, func(statistic string) string { return statistic + "_" })
	}
	names := Names(s.Preset.Value, width/len(prefixes))
	if s.Preset.Value == nil && s.Files == "" && len(table) == len(names) {
		names = table
	}
	groups := keyGroups(names)
	octaves := s.octaves(rate)
	for _, prefix := range prefixes {
		for _, name := range names {
			static := name
			if order, rest, found := strings.Cut(name, "_"); found && strings.Trim(order, "d") == "" {
				static = rest
			}
			own := slices.Concat([]string{"all of " + static}, octaves[static], groups[name])
			values = append(values, Value{prefix + name, own})
		}
	}
	return values
}

// octaves gives the name of each band the octave that its middle lies in, such as 500-1000 Hz.
func (s Settings) octaves(rate int) map[string][]string {
	groups := map[string][]string{}
	if bands := s.Traits().Bands; bands != nil {
		for i, hz := range bands(rate) {
			top := 250 * math.Exp2(max(math.Ceil(math.Log2(hz/250)), 0))
			bottom := top / 2
			if top == 250 {
				bottom = 0
			}
			groups[fmt.Sprint("band", i+1)] = []string{fmt.Sprintf("%g–%g Hz", bottom, top)}
		}
	}
	return groups
}

// keyGroups gives each timing of a phrase its kind, and the keys that it begins or ends at.
func keyGroups(names []string) map[string][]string {
	var keys []string
	for _, name := range names {
		if key, isHold := strings.CutPrefix(name, "H."); isHold {
			keys = append(keys, key)
		}
	}
	groups := map[string][]string{}
	for i, key := range keys {
		groups["H."+key] = []string{"key " + key, "every H"}
		for _, kind := range []string{"DD", "UD"} {
			if i > 0 {
				groups[kind+"."+keys[i-1]+"."+key] = []string{"key " + keys[i-1], "key " + key, "every " + kind}
			}
		}
	}
	return groups
}
