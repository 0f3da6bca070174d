package engine

import (
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/slice"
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
		fold.Fold = v.splits.withoutLeaks(fold.Fold).Pooled(v.corpus.roster)
		set.Tables = append(set.Tables, newTable(fold.Fold, fusion.Apply(fold.scores()), &modelIDs))
	}
	return set, nil
}

// scores returns the fold's scores, part by part.
func (f plannedFold) scores() [][]float64 {
	return slice.Map(f.outputs, func(o *output) []float64 { return o.scoresOf(f.Fold) })
}

// scoresOf returns the scores of a fold, which may pool the output's takes, and have only some of its users.
func (o *output) scoresOf(fold protocol.Fold) []float64 {
	models := o.job.fold.Enrolments
	if len(fold.Tests) == len(o.rows) && len(fold.Enrolments) == len(models) {
		return o.scores
	}
	rowOf, columnOf := map[int][]float64{}, map[int]int{}
	for i, row := range o.rows {
		rowOf[row.Takes[0]] = o.row(i)
	}
	for i, model := range models {
		columnOf[model.User] = i
	}
	columns := slice.Map(fold.Enrolments, func(e protocol.Enrolment) int { return columnOf[e.User] })
	scores, pooled := make([]float64, 0, len(fold.Tests)*len(columns)), make([]float64, len(models))
	for _, test := range fold.Tests {
		pipeline.MeanScores(pooled, slice.Map(test.Takes, func(take int) []float64 { return rowOf[take] }))
		for _, column := range columns {
			scores = append(scores, pooled[column])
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
		for i, part := range inner.scores() {
			scores[i] = append(scores[i], part...)
		}
		table := newTable(inner.Fold, nil, &keyed[int]{})
		genuine = append(genuine, table.Genuine()...)
	}
	fusion, err := pipeline.LearnFusion(scores, genuine)
	fold.inner.fusion = &fusion
	return fusion, err
}

// newTable gives models one ID where they have the same training takes in the same draw.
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
