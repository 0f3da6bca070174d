package source

import (
	"fmt"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
)

// Same is the value of dataset.lookalikes that makes them one.
const Same = "same"

// respell gives users and sessions that look alike their commonest spelling, if the settings say they are the same.
func (l *loader) respell(lists ...[]dataset.Take) {
	if l.Lookalikes != Same {
		return
	}
	for _, label := range []string{"user", "session"} {
		counts, values := map[string]int{}, []string{}
		for _, take := range slices.Concat(lists...) {
			value, _ := take.Label(label)
			counts[value]++
			values = append(values, value)
		}
		commonest := map[string]string{}
		for _, alike := range slice.GroupBy(slice.Distinct(values), sheet.Gist) {
			for _, value := range alike {
				commonest[value] = slices.MaxFunc(alike, func(a, b string) int { return counts[a] - counts[b] })
			}
		}
		for _, takes := range lists {
			for i := range takes {
				value, _ := takes[i].Label(label)
				takes[i].SetLabel(label, commonest[value])
			}
		}
	}
}

// Lookalikes is the error for two users or sessions that may be one, typed in two ways.
type Lookalikes struct{ Label, First, Second string }

func (e *Lookalikes) Error() string {
	return fmt.Sprintf("the %ss %q and %q may be one, typed in two ways; "+
		"correct the name, or set dataset.lookalikes to same or different", e.Label, e.First, e.Second)
}

func (l *loader) checkLookalikes() error {
	for _, label := range []string{"user", "session"} {
		for _, alike := range slice.GroupBy(dataset.Distinct(l.data.Takes, label), sheet.Gist) {
			if len(alike) > 1 && l.Lookalikes == "" {
				return &Lookalikes{label, alike[0], alike[1]}
			}
		}
	}
	return nil
}
