package engine

import (
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/internal/pipeline"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

// sparedShare is how much of a background may be left out, as one user in so many. The scores of a system that
// learnt from fewer would be on another scale than the threshold of the whole fold.
const sparedShare = 10

// planAttacks plans further trainings where background users attack a fold: each leaves some attackers out, and
// scores only their attacks. It plans none where the system cannot be trained again, or the background is small.
func (p *Plan) planAttacks(v *evaluation, fold protocol.Fold) (retrained []plannedFold) {
	learns := func(part plannedPart) bool { return part.LearnsFrom(classifier.BackgroundUsers) }
	isOutside := func(part plannedPart) bool { return part.outside }
	spared := len(fold.Background) / sparedShare
	if spared == 0 || !slices.ContainsFunc(v.parts, learns) || slices.ContainsFunc(v.parts, isOutside) {
		return nil
	}
	attacksBy := map[int][]score.Test{}
	for _, test := range fold.Tests {
		if test.Attack != "" {
			attacker := v.corpus.roster.UserOf[test.Takes[0]]
			attacksBy[attacker] = append(attacksBy[attacker], test)
		}
	}
	var attackers []int
	for _, member := range fold.Background {
		if attacksBy[member.User] != nil {
			attackers = append(attackers, member.User)
		}
	}
	for group := range slices.Chunk(attackers, spared) {
		without := fold
		without.Background = slices.DeleteFunc(slices.Clone(fold.Background), func(m protocol.Member) bool {
			return slices.Contains(group, m.User)
		})
		without.Tests = nil
		for _, attacker := range group {
			without.Tests = append(without.Tests, attacksBy[attacker]...)
		}
		retrained = append(retrained, p.planFold(v.parts, without, without))
	}
	return retrained
}

// rescoreAttacks gives a fold's table the scores of the trainings that left the attackers out.
func (f plannedFold) rescoreAttacks(table *score.Table, fusion pipeline.Fusion) {
	if f.retrained == nil {
		return
	}
	table.Scores = slices.Clone(table.Scores) // other points may share them
	rowOf := rowsByTake(table.Tests)
	for _, without := range f.retrained {
		attacks := score.Table{Models: table.Models, Scores: fusion.Apply(without.scoresOf(without.Fold))}
		for i, attack := range without.Tests {
			copy(table.Row(rowOf[attack.Takes[0]]), attacks.Row(i))
		}
	}
}

// asScored returns the folds that really give the scores: this one, and those that take over some of its attacks.
func (f plannedFold) asScored() (folds []protocol.Fold) {
	takenOver := map[int]bool{}
	for _, without := range f.retrained {
		folds = append(folds, without.Fold)
		for _, attack := range without.Tests {
			takenOver[attack.Takes[0]] = true
		}
	}
	if folds != nil {
		f.Tests = slices.DeleteFunc(slices.Clone(f.Tests), func(t score.Test) bool { return takenOver[t.Takes[0]] })
	}
	return append(folds, f.Fold)
}
