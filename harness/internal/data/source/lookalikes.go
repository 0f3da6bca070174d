package source

import (
	"fmt"

	"earmark/harness/dataset"
	"earmark/harness/internal/data/sheet"
)

// The values of dataset.lookalikes.
const (
	Same      = "same"
	Different = "different"
)

// respell gives users and sessions that look alike their commonest spelling.
func respell(lists ...[]dataset.Take) {
	for _, label := range []string{"user", "session"} {
		counts := map[string]int{}
		var values []string
		for _, takes := range lists {
			for _, take := range takes {
				value, _ := take.Label(label)
				if counts[value]++; counts[value] == 1 {
					values = append(values, value)
				}
			}
		}
		gists, commonest := map[string]string{}, map[string]string{}
		for _, value := range values {
			gist := sheet.Gist(value)
			gists[value] = gist
			if best, seen := commonest[gist]; !seen || counts[value] > counts[best] {
				commonest[gist] = value
			}
		}
		for _, takes := range lists {
			for i := range takes {
				value, _ := takes[i].Label(label)
				takes[i].SetLabel(label, commonest[gists[value]])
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
	if l.Lookalikes != "" {
		return nil
	}
	for _, label := range []string{"user", "session"} {
		if first, second, found := sheet.Lookalikes(dataset.Distinct(l.data.Takes, label)); found {
			return &Lookalikes{label, first, second}
		}
	}
	return nil
}
