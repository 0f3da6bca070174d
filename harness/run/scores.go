package run

import (
	"slices"

	"earmark/harness/internal/system"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// scores gathers an evaluation's outputs into one set, fusing its parts.
func (v *evaluation) scores() (*score.Set, error) {
	set := &score.Set{Users: v.corpus.roster.Users, Takes: v.corpus.scored, WinnerOnly: v.parts[0].Prunes()}
	var fusion system.Fusion
	for i, r := range v.rounds {
		// Left-out users' folds that had to be trained apart still share their inner rounds.
		if i == 0 || r.fold.Name != v.rounds[i-1].fold.Name {
			var err error
			if fusion, err = v.fusion(r); err != nil {
				return nil, err
			}
		}
		set.Tables = append(set.Tables, v.corpus.table(r.fold, fusion.Apply(r.scores())))
	}
	return set, nil
}

func (r round) scores() [][]float64 {
	scores := make([][]float64, len(r.outputs))
	for i, o := range r.outputs {
		scores[i] = o.within(r.fold)
	}
	return scores
}

// within returns the scores of a fold that may have only some of the output's tests and models.
func (o *output) within(fold protocol.Fold) []float64 {
	models := o.job.fold.Enrolments
	if len(fold.Tests) == len(o.trials) && len(fold.Enrolments) == len(models) {
		return o.scores
	}
	scores, row := make([]float64, 0, len(fold.Tests)*len(fold.Enrolments)), 0
	for _, test := range fold.Tests {
		for o.trials[row].Takes[0] != test.Takes[0] {
			row++
		}
		for column, model := range models {
			if model.User != fold.LeftOut[0] {
				scores = append(scores, o.scores[row*len(models)+column])
			}
		}
	}
	return scores
}

func (v *evaluation) fusion(r round) (system.Fusion, error) {
	if r.inner == nil {
		return system.GivenFusion(v.point.System.Parts()), nil
	}
	scores := make([][]float64, len(v.parts))
	var genuine []bool
	for _, inner := range r.inner {
		for i, part := range inner.scores() {
			scores[i] = append(scores[i], part...)
		}
		table := v.corpus.table(inner.fold, nil)
		genuine = append(genuine, table.Genuine()...)
	}
	return system.LearnFusion(scores, genuine)
}

func (c *corpus) table(fold protocol.Fold, scores []float64) score.Table {
	table := score.Table{Name: fold.Name, Split: fold.Split, Group: fold.Group, Tests: fold.Tests, LeftOut: fold.LeftOut, Scores: scores}
	for _, enrolment := range fold.Enrolments {
		takes := string(bytesOf(enrolment.Takes))
		if _, known := c.modelIDs[takes]; !known {
			c.modelIDs[takes] = len(c.modelIDs)
		}
		table.Models = append(table.Models, score.Model{User: enrolment.User, ID: c.modelIDs[takes]})
	}
	return table
}

// failed reports whether any part could not acquire the take, in either role.
func (v *evaluation) failed(take int, asTest bool) bool {
	return slices.ContainsFunc(v.parts, func(each part) bool {
		return asTest && each.tests.failed[take] || !asTest && each.training.failed[take]
	})
}
