package feature

import (
	"fmt"
	"slices"
	"strings"
)

// Names returns a header for each of width columns: c1, band1 or energy, d_c1 for a delta
// and dd_c1 for an acceleration. Where the preset is not [Timings], a [Response] or a [FrontEnd] of
// that width, they are f1, f2 and so on.
func Names(preset Method, width int) []string {
	if r, ok := preset.(*Response); ok {
		return numbered(map[string]string{"bands": "band", "impulse": "tap"}[r.Form], width)
	}
	if _, ok := preset.(*Timings); ok {
		return timingNames(width)
	}
	f, ours := preset.(*FrontEnd)
	if !ours || f.width() != width {
		return numbered("f", width)
	}
	statics := numbered("c", f.Cepstra)
	if f.Cepstra == 0 {
		statics = numbered("band", f.Filters)
	}
	switch _, at := f.columns(); {
	case f.usesEnergy():
		statics = slices.Insert(statics, at, "energy")
	case f.Energy == "c0":
		statics = slices.Insert(statics, at, "c0")
	}
	names := slices.Clone(statics)
	for order := 1; order <= f.Deltas; order++ {
		for _, name := range statics {
			names = append(names, strings.Repeat("d", order)+"_"+name)
		}
	}
	return names
}

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i+1)
	}
	return names
}
