package enrol

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"earmark/harness/internal/base/slice"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// margins are the standard errors, over people, by which the thresholds are raised. One that lets in just the
// allowed share of a few known people lets in more of the next stranger, who may be more like a user than any of
// them. That holds most for the best of many scores, and for a low FAR. Both were chosen on the CMU key timings.
func margins(far float64) (claim, identification float64) {
	return 0.5, distuv.UnitNormal.Quantile(1 - far/2)
}

// attempt is an impostor's score against a user.
type attempt struct {
	score          float64
	impostor, user int32
	behind         int32 // the score counts only once this user is deleted; -1 if it always does
}

// attemptsOf lists the impostors' claims, and their best and second best scores. Both lists descend.
func attemptsOf(set *score.Set) (claims, identifications []attempt) {
	const mostScores = 1_000_000
	for _, table := range set.Tables {
		step := 1 + len(set.Tables)*len(table.Scores)/mostScores
		for row := 0; row < len(table.Tests); row += step {
			test, first := table.Tests[row], len(claims)
			for column, value := range table.Row(row) {
				user := table.Models[column].User
				if test.Kind(user) == score.Impostor && score.Impostor.Counts(value) {
					claims = append(claims, attempt{value, int32(test.User), int32(user), -1})
				}
			}
			slices.SortFunc(claims[first:], highestFirst)
			behind := int32(-1)
			for _, a := range claims[first:min(first+2, len(claims))] {
				a.behind, behind = behind, a.user
				identifications = append(identifications, a)
			}
		}
	}
	slices.SortFunc(claims, highestFirst)
	slices.SortFunc(identifications, highestFirst)
	return claims, identifications
}

func highestFirst(a, b attempt) int { return cmp.Compare(b.score, a.score) }

// highestRefused returns the highest score that the FAR cannot allow, once some people are deleted.
func highestRefused(attempts []attempt, far float64, deleted func(person int32) bool) (value float64, ok bool) {
	var scores []float64
	for _, a := range attempts {
		if !deleted(a.impostor) && !deleted(a.user) && (a.behind < 0 || deleted(a.behind)) {
			scores = append(scores, a.score)
		}
	}
	if scores == nil {
		return 0, false
	}
	return scores[min(int(far*float64(len(scores))+1e-9), len(scores)-1)], true
}

// leastThreshold is the highest refused score, plus a margin of its standard errors by the jackknife. Where most
// genuine scores beat every impostor, it goes at most halfway to their median, or a few users could shut everyone out.
func leastThreshold(attempts []attempt, genuine []float64, groups int, far, margin float64) float64 {
	plain, ok := highestRefused(attempts, far, func(int32) bool { return false })
	if !ok {
		return -math.MaxFloat64
	}
	var without []float64
	for g := range groups {
		if value, ok := highestRefused(attempts, far, func(person int32) bool { return int(person)%groups == g }); ok {
			without = append(without, value)
		}
	}
	if len(without) < 2 {
		return plain
	}
	raised := plain + margin*math.Sqrt(float64(len(without)-1)*stat.PopVariance(without, nil))
	highest := attempts[0].score
	above := slice.Filter(genuine, func(value float64) bool { return value > highest })
	if 2*len(above) > len(genuine) {
		return min(raised, highest/2+slice.Median(above)/2)
	}
	return min(raised, math.MaxFloat64)
}

// thresholdsFor sets the thresholds for a FAR. The strangers may be nil.
func thresholdsFor(heldOut, strangers *score.Set, far float64) (metric.Thresholds, error) {
	var genuine []float64
	for row := range heldOut.Rows(score.AnyTest) {
		if row.Kind == score.Genuine {
			genuine = append(genuine, heldOut.Tables[row.Table].Row(row.Test)[row.Columns[0]])
		}
	}
	claims, identifications := attemptsOf(cmp.Or(strangers, heldOut))
	const mostGroups = 50 // of users, which the jackknife deletes in turn
	groups := min(len(heldOut.Users), mostGroups)
	claimMargin, identifyMargin := margins(far)
	claim := leastThreshold(claims, genuine, groups, far, claimMargin)
	met := 1.0 // the share of the models that those identifications could choose from
	if strangers != nil {
		met -= 1 / float64(len(strangers.Tables))
	}
	identify := leastThreshold(identifications, genuine, groups, met*far, identifyMargin)
	return metric.ThresholdsAtLeast(heldOut, strangers, far, claim, max(identify, claim))
}
