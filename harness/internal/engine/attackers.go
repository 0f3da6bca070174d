package engine

import (
	"math"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/protocol"
	"earmark/harness/score"
)

const (
	// sparedShare is how much of a background may be left out, as one user in so many. A system that
	// learnt from fewer would be a weaker one than that which is attacked.
	sparedShare = 10
	// mostAnchors is how many honest tests tie the scores of two trainings to one scale.
	mostAnchors = 500
)

// retraining is a fold trained again without some background users, to score their attacks.
type retraining struct {
	plannedFold
	attacks, anchors []score.Test
}

// planAttacks plans the retrainings of a fold that background users attack.
// It plans none where the system cannot be trained again, or the background is small.
func (p *Plan) planAttacks(v *evaluation, fold protocol.Fold) (retrained []retraining) {
	learns := func(part plannedPart) bool { return part.LearnsFrom(classifier.BackgroundUsers) }
	isOutside := func(part plannedPart) bool { return part.outside }
	spared := len(fold.Background) / sparedShare
	if spared == 0 || !slices.ContainsFunc(v.parts, learns) || slices.ContainsFunc(v.parts, isOutside) {
		return nil
	}
	var honest []score.Test
	attacksBy := map[int][]score.Test{}
	for _, test := range fold.Tests {
		if maker := v.corpus.roster.UserOf[test.Takes[0]]; test.Attack != "" {
			attacksBy[maker] = append(attacksBy[maker], test)
		} else {
			honest = append(honest, test)
		}
	}
	var attackers []int
	for _, member := range fold.Background {
		if attacksBy[member.User] != nil {
			attackers = append(attackers, member.User)
		}
	}
	for group := range slices.Chunk(attackers, spared) {
		again := retraining{anchors: slice.Sample(honest, mostAnchors)}
		for _, attacker := range group {
			again.attacks = append(again.attacks, attacksBy[attacker]...)
		}
		without := fold
		without.Tests = slices.Concat(again.attacks, again.anchors)
		without.Background = slices.DeleteFunc(slices.Clone(fold.Background), func(m protocol.Member) bool {
			return slices.Contains(group, m.User)
		})
		again.plannedFold = p.planFold(v.parts, without, without)
		retrained = append(retrained, again)
	}
	return retrained
}

// rescoreAttacks gives a fold's table the scores of its retrainings. A smaller background gives higher scores,
// so each becomes the fold's own score of the same rank among the anchors.
func (f plannedFold) rescoreAttacks(table *score.Table, fusion pipeline.Fusion) {
	if f.retrained == nil {
		return
	}
	scoresOf := func(trained plannedFold, tests []score.Test) []float64 {
		return fusion.Apply(trained.scoresOf(protocol.Fold{Enrolments: f.Enrolments, Tests: tests}))
	}
	table.Scores = slices.Clone(table.Scores) // other points may share them
	rowOf := pipeline.RowsByTake(table.Tests)
	for _, again := range f.retrained {
		rescale := byRank(scoresOf(again.plannedFold, again.anchors), scoresOf(f, again.anchors))
		attacks := score.Table{Models: table.Models, Scores: scoresOf(again.plannedFold, again.attacks)}
		for i, attack := range again.attacks {
			copy(table.Row(rowOf[attack.Takes[0]]), slice.Map(attacks.Row(i), rescale))
		}
	}
}

// byRank maps the scale of some scores onto that of others, for the same trials. Failures stay as they are.
func byRank(from, to []float64) func(float64) float64 {
	isScore := func(value float64) bool { return value > math.Inf(-1) }
	from, to = slice.Filter(from, isScore), slice.Filter(to, isScore)
	slices.Sort(from)
	slices.Sort(to)
	return func(value float64) float64 {
		if !isScore(value) || len(from) == 0 || len(to) == 0 {
			return value
		}
		below, _ := slices.BinarySearch(from, value)
		upTo, _ := slices.BinarySearch(from, math.Nextafter(value, math.Inf(1)))
		return to[min((below+upTo)/2*len(to)/len(from), len(to)-1)]
	}
}

// asScored returns the folds that really give the scores: this one, and those that take over some of its attacks.
func (f plannedFold) asScored() (folds []protocol.Fold) {
	takenOver := map[int]bool{}
	for _, again := range f.retrained {
		folds = append(folds, again.Fold)
		for _, attack := range again.attacks {
			takenOver[attack.Takes[0]] = true
		}
	}
	if folds != nil {
		f.Tests = slice.Filter(f.Tests, func(t score.Test) bool { return !takenOver[t.Takes[0]] })
	}
	return append(folds, f.Fold)
}
