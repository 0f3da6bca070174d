package metric

import (
	"math"
	"math/rand/v2"
	"strconv"

	"earmark/harness/score"
)

// population draws scores whose true error rates are known. An impostor's score is a
// standard normal: the sum of effects of the test's user, of the claimed user, of the pair,
// and of noise. A genuine score is a standard normal too, plus the separation.
type population struct {
	separation float64
	genuine    float64 // the share of a genuine score's variance that is the user's
	role, pair float64 // the shares of an impostor score's that are each role's, and the pair's
}

// people holds the user effects of one study.
type people struct {
	population
	own, attack, defence []float64
	likeness             [][]float64
}

func (p population) recruit(r *rand.Rand, users int) people {
	draw := func(n int, variance float64) []float64 {
		effects := make([]float64, n)
		for i := range effects {
			effects[i] = r.NormFloat64() * math.Sqrt(variance)
		}
		return effects
	}
	group := people{population: p, own: draw(users, p.genuine), attack: draw(users, p.role),
		defence: draw(users, p.role)}
	for user := range users {
		group.likeness = append(group.likeness, draw(user, p.pair))
	}
	return group
}

func (p people) score(r *rand.Rand, user, model int) float64 {
	if user == model {
		return p.separation + p.own[user] + r.NormFloat64()*math.Sqrt(1-p.genuine)
	}
	return p.attack[user] + p.defence[model] + p.likeness[max(user, model)][min(user, model)] +
		r.NormFloat64()*math.Sqrt(1-2*p.role-p.pair)
}

// test scores some takes of each user against everyone.
func (p people) test(r *rand.Rand, takes int) *score.Set {
	return matrix(len(p.own), takes, func(user, model int) float64 { return p.score(r, user, model) })
}

// matrix is a set of one table, in which every take meets every user.
func matrix(users, takes int, value func(user, model int) float64) *score.Set {
	set, table := &score.Set{}, score.Table{Name: "all"}
	for user := range users {
		set.Users = append(set.Users, "u"+strconv.Itoa(user))
		table.Models = append(table.Models, score.Model{User: user, ID: user})
		for take := range takes {
			table.Tests = append(table.Tests, score.Test{Takes: []int{len(set.Takes)}, User: user})
			set.Takes = append(set.Takes, score.Take{User: user, Session: strconv.Itoa(take%2 + 1)})
			for model := range users {
				table.Scores = append(table.Scores, value(user, model))
			}
		}
	}
	set.Tables = []score.Table{table}
	return set
}

// leaveEachOut turns every table into the folds of leave-one-user-out.
func leaveEachOut(set *score.Set) *score.Set {
	for t := range set.Tables {
		for user := range set.Users {
			set.Tables[t].LeftOut = append(set.Tables[t].LeftOut, user)
		}
	}
	return set
}

func plain(genuine, impostor []float64) *Analysis {
	return AnalyseScores(Scores{Genuine: genuine, Impostor: impostor})
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
