package experiment

import (
	"fmt"
	"strings"

	"earmark/harness/internal/base/wording"
	"earmark/harness/setting"
)

// OnePoint returns the first point. If the sweep changes what matters of a setup, the error gives the reason
// why that will not do, and the flags that choose a point.
func (e *Experiment) OnePoint(why string, matters func(Setup) Setup) (Point, error) {
	first, chosen := e.Points[0], make([]bool, len(e.Keys))
	for _, point := range e.Points[1:] {
		ruledOut := false
		for i, value := range point.Values {
			ruledOut = ruledOut || chosen[i] && value != first.Values[i]
		}
		if ruledOut || setting.Key(matters(point.Setup)) == setting.Key(matters(first.Setup)) {
			continue
		}
		for i, value := range point.Values {
			chosen[i] = chosen[i] || value != first.Values[i]
		}
	}
	var flags []string
	for i, key := range e.Keys {
		if chosen[i] {
			flags = append(flags, "--set "+wording.ShellWord(key+"="+first.Values[i]))
		}
	}
	if flags != nil {
		err := fmt.Errorf("%s; choose its point, as with %s", why, strings.Join(flags, " "))
		return first, first.Blame("sweep", err)
	}
	return first, nil
}
