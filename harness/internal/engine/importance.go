package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/study"
	"earmark/harness/score"
)

// shuffle deals some columns of the features out anew among a fold's tests. The models stay as they are.
type shuffle struct {
	columns []int
	seed    int
}

// key is empty for no shuffle.
func (s shuffle) key() string {
	if s.columns == nil {
		return ""
	}
	return fmt.Sprint(s.seed, s.columns)
}

// apply replaces the honest tests that have features, and changes none in place.
func (s shuffle) apply(tests []feature.Matrix, rows []score.Test) {
	if s.columns == nil {
		return
	}
	var honest []int
	for i, test := range tests {
		if test.Frames == 1 && rows[i].Attack == "" {
			honest = append(honest, i)
		}
	}
	mixed := func(own, other []float32) []float32 {
		own = slices.Clone(own)
		for _, column := range s.columns {
			own[column] = other[column]
		}
		return own
	}
	original := slices.Clone(tests)
	for i, other := range parallel.Random(s.seed, "importance", s.key()).Perm(len(honest)) {
		test, donor := &tests[honest[i]], original[honest[other]]
		test.Data = mixed(test.Data, donor.Data)
		if test.Variances != nil {
			test.Variances = mixed(test.Variances, donor.Variances)
		}
	}
}

// planImportance adds an output for each feature and each group, beside every output that gives a point's
// scores. It needs the widths that sampling has found.
func (p *Plan) planImportance() error {
	var unsuited *evaluation
	planned := false
	for _, v := range p.evaluations {
		if !v.point.Metrics.Importance {
			continue
		}
		for i, part := range v.parts {
			if part.Scores != "" || part.tests.frames > 1 || part.tests.example.Frames == 0 {
				unsuited = v
				continue
			}
			planned = true
			for _, set := range part.shuffledSets() {
				v.shuffled = append(v.shuffled, study.Shuffled{
					Name: set.name, Features: len(set.columns),
					Scores: p.withShuffle(v, i, shuffle{set.columns, v.point.Seed}).scores,
				})
				if p.scores > MaxScores {
					return v.point.Blame("metrics.importance", fmt.Errorf("scores the tests again for each feature, "+
						"which is past the limit of %d scores; use fewer features, folds or points", MaxScores))
				}
			}
		}
	}
	if unsuited != nil && !planned {
		return unsuited.point.Blame("metrics.importance",
			errors.New("needs features that are one vector for each take; add pool: mean-sd to them"))
	}
	return nil
}

type columnSet struct {
	name    string
	columns []int
}

// shuffledSets lists each feature alone, and then each group of several that is neither all nor a repeat.
func (part plannedPart) shuffledSets() []columnSet {
	f, prefix := part.tests, ""
	if part.Name != "" {
		prefix = part.Name + ": "
	}
	settings := f.front.Features
	if part.Features != nil {
		settings.Files = part.Features.Files
	}
	var sets []columnSet
	var groups []string
	members := map[string][]int{}
	for column, value := range settings.Values(f.example, f.Columns, cmp.Or(f.front.Audio.Rate, f.usual.rate)) {
		sets = append(sets, columnSet{prefix + value.Name, []int{column}})
		for _, group := range slices.Backward(value.Groups) { // the widest name first
			if members[group] == nil {
				groups = append(groups, group)
			}
			members[group] = append(members[group], column)
		}
	}
	for _, group := range groups {
		repeats := func(set columnSet) bool { return slices.Equal(set.columns, members[group]) }
		if len(members[group]) < f.example.Width && !slices.ContainsFunc(sets, repeats) {
			sets = append(sets, columnSet{prefix + group, members[group]})
		}
	}
	return sets
}

// withShuffle returns the evaluation with one part's tests shuffled. A fusion keeps its weights.
func (p *Plan) withShuffle(v *evaluation, part int, s shuffle) *evaluation {
	shuffled := *v
	shuffled.folds = slices.Clone(v.folds)
	for i, fold := range v.folds {
		usual := fold.outputs[part]
		planned, tested := usual.plannedPart, usual.job.fold
		planned.shuffle, tested.Tests = s, usual.rows
		shuffled.folds[i].outputs = slices.Clone(fold.outputs)
		shuffled.folds[i].outputs[part] = p.outputFor(planned, tested)
		shuffled.folds[i].outputs[part].cost = usual.cost
	}
	return &shuffled
}
