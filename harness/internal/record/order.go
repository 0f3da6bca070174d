package record

import (
	"slices"

	"earmark/harness/experiment"
	"earmark/harness/setting"
)

// labels are names and their values, in the order of a table's columns.
type labels = setting.Map[string]

// step is one take that the procedure asks of a participant.
type step struct {
	Session    int    `json:"session"`
	Take       int    `json:"take"`
	Conditions labels `json:"conditions"`
	Prompt     string `json:"prompt"`
}

// sessionOf lists the steps of a session for the n-th participant, counted from 0.
func sessionOf(p *experiment.Procedure, n, session int) (steps []step) {
	prompts, all := p.Prompts, combinations(p.Conditions)
	if prompts == nil {
		prompts = []string{""}
	}
	for _, condition := range balanced(len(all), n) {
		for range p.Takes {
			for _, prompt := range prompts {
				steps = append(steps, step{session, len(steps) + 1, all[condition], prompt})
			}
		}
	}
	return steps
}

func combinations(conditions setting.Map[[]string]) []labels {
	all := []labels{{}}
	for _, condition := range conditions {
		var longer []labels
		for _, shorter := range all {
			for _, value := range condition.Value {
				longer = append(longer, slices.Concat(shorter, labels{{Name: condition.Name, Value: value}}))
			}
		}
		all = longer
	}
	return all
}

// balanced returns a row of a Williams design. Over count rows, or twice as many if count is odd, each
// condition stands equally often in each place, and follows each other one equally often.
func balanced(count, row int) []int {
	order := make([]int, count)
	for i := range order {
		first := (i + 1) / 2 // the first row is 0, 1, count-1, 2, count-2 and so on
		if i%2 == 0 {
			first = count - first
		}
		order[i] = (first + row) % count
	}
	if count%2 == 1 && row/count%2 == 1 {
		slices.Reverse(order)
	}
	return order
}
