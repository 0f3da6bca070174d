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
	var fusion pipeline.Fusion
	for i, fold := range v.folds {
		// Left-out users' folds that had to be trained apart still share their inner folds.
		if i == 0 || fold.Name != v.folds[i-1].Name {
			var err error
			if fusion, err = v.fusion(fold); err != nil {
				return nil, err
			}
		}
		set.Tables = append(set.Tables, v.corpus.table(fold.Fold, fusion.Apply(fold.scores())))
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
	scores := make([][]float64, len(v.parts))
	var genuine []bool
	for _, inner := range fold.inner {
		for i, part := range inner.scores() {
			scores[i] = append(scores[i], part...)
		}
		table := v.corpus.table(inner.Fold, nil)
		genuine = append(genuine, table.Genuine()...)
	}
	return pipeline.LearnFusion(scores, genuine)
}

func (c *corpus) table(fold protocol.Fold, scores []float64) score.Table {
	table := score.Table{
		Name: fold.Name, SplitName: fold.SplitName, Split: fold.Split, Group: fold.Group,
		Tests: fold.Tests, LeftOut: fold.LeftOut, Scores: scores,
	}
	for _, enrolment := range fold.Enrolments {
		var h hasher
		h.ints(enrolment.Takes...)
		id, _ := c.modelIDs.get(h.sum(), func() (int, error) { return len(c.modelIDs.all), nil })
		table.Models = append(table.Models, score.Model{User: enrolment.User, ID: id})
	}
	return table
}
