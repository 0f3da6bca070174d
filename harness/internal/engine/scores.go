package engine

import (
	"slices"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// scores gathers an evaluation's outputs into one set, and fuses its parts.
func (v *evaluation) scores() (*score.Set, error) {
	set := &score.Set{Users: v.corpus.roster.Users, Takes: v.corpus.scoreTakes, WinnerOnly: v.parts[0].WinnerOnly()}
	var modelIDs keyed[int]
	for _, fold := range v.folds {
		fusion, err := v.fusion(fold)
		if err != nil {
			return nil, err
		}
		tested := v.splits.leaks.Without(fold.Fold)
		table := newTable(tested, fusion.Apply(fold.scoresOf(tested)), &modelIDs)
		fold.rescoreAttacks(&table, fusion)
		if fold.Attempts > 1 {
			table = pipeline.Pool(table, tested.Pooled(v.corpus.roster).Tests)
		}
		set.Tables = append(set.Tables, table)
	}
	return set, nil
}

// scoresOf returns, part by part, the scores of the fold or of some of its tests.
func (f plannedFold) scoresOf(tested protocol.Fold) [][]float64 {
	return slice.Map(f.outputs, func(o *output) []float64 { return o.scoresOf(tested) })
}

// scoresOf returns the scores of a fold that may have only some of the output's tests and users.
func (o *output) scoresOf(fold protocol.Fold) []float64 {
	models := o.job.fold.Enrolments
	if len(fold.Tests) == len(o.rows) && len(fold.Enrolments) == len(models) {
		return o.scores
	}
	rowOf, columnOf := pipeline.RowsByTake(o.rows), map[int]int{}
	for i, model := range models {
		columnOf[model.User] = i
	}
	columns := slice.Map(fold.Enrolments, func(e protocol.Enrolment) int { return columnOf[e.User] })
	scores := make([]float64, 0, len(fold.Tests)*len(columns))
	for _, test := range fold.Tests {
		row := o.row(rowOf[test.Takes[0]])
		for _, column := range columns {
			scores = append(scores, row[column])
		}
	}
	return scores
}

// fusion has the given weights, or those that the fold's inner folds teach.
func (v *evaluation) fusion(fold plannedFold) (pipeline.Fusion, error) {
	if fold.inner == nil {
		return pipeline.GivenFusion(v.point.System.Parts()), nil
	}
	if fold.inner.fusion != nil {
		return *fold.inner.fusion, nil
	}
	scores := make([][]float64, len(v.parts))
	var genuine []bool
	for _, inner := range fold.inner.folds {
		for i, part := range inner.scoresOf(inner.Fold) {
			if scores[i] == nil {
				scores[i] = part // mostly there is one inner fold, which needs no copy
			} else {
				scores[i] = slices.Concat(scores[i], part)
			}
		}
		table := newTable(inner.Fold, nil, &keyed[int]{})
		genuine = append(genuine, table.Genuine()...)
	}
	fusion, err := pipeline.LearnFusion(scores, genuine)
	fold.inner.fusion = &fusion
	return fusion, err
}

// newTable gives models one ID where they have the same training takes in the same draw. So a one-to-one
// trial counts once under leave-one-user-out, whether or not each left-out user's fold is trained anew.
func newTable(fold protocol.Fold, scores []float64, modelIDs *keyed[int]) score.Table {
	table := score.Table{
		Name: fold.Name, SplitName: fold.SplitName, Split: fold.Split, Group: fold.Group,
		Tests: fold.Tests, LeftOut: fold.LeftOut, Scores: scores,
	}
	for _, enrolment := range fold.Enrolments {
		var h hasher
		h.number(fold.Draw)
		h.ints(enrolment.Takes...)
		id, _ := modelIDs.get(h.sum(), func() (int, error) { return len(modelIDs.all), nil })
		table.Models = append(table.Models, score.Model{User: enrolment.User, ID: id})
	}
	return table
}
