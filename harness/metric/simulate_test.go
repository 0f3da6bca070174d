package metric

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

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
	own, offence, defence, weakness []float64
	likeness                        [][]float64
}

func (p population) recruit(r *rand.Rand, users int) people {
	draw := func(n int, variance float64) []float64 {
		effects := make([]float64, n)
		for i := range effects {
			effects[i] = r.NormFloat64() * math.Sqrt(variance)
		}
		return effects
	}
	group := people{population: p, own: draw(users, p.genuine), weakness: draw(users, p.genuine)}
	group.offence, group.defence = draw(users, p.role), draw(users, p.role)
	for user := range users {
		group.likeness = append(group.likeness, draw(user, p.pair))
	}
	return group
}

// distribution is that of one user's scores against one model.
func (p people) distribution(user, model int) distuv.Normal {
	if user == model {
		return distuv.Normal{Mu: p.separation + p.own[user], Sigma: math.Sqrt(1 - p.genuine)}
	}
	mean := p.offence[user] + p.defence[model] + p.likeness[max(user, model)][min(user, model)]
	return distuv.Normal{Mu: mean, Sigma: math.Sqrt(1 - 2*p.role - p.pair)}
}

func (p people) score(r *rand.Rand, user, model int) float64 {
	d := p.distribution(user, model)
	return d.Mu + r.NormFloat64()*d.Sigma
}

// attackStrengths place each kind's mean between the impostors', at 0, and the genuine mean, at 1.
var attackStrengths = map[string]float64{"mimic": 0.3, "replay": 0.8}

// attack adds takes of each kind against each user. Their scores are standard normals too, and
// are higher against users whose own scores are high.
func (p people) attack(r *rand.Rand, set *score.Set, takes int) {
	for _, kind := range slices.Sorted(maps.Keys(attackStrengths)) {
		for i := range len(p.own) * takes {
			user := i / takes
			mean := attackStrengths[kind]*p.separation + 0.6*p.own[user] + 0.8*p.weakness[user]
			addAttack(set, kind, user, mean+r.NormFloat64()*math.Sqrt(1-p.genuine))
		}
	}
}

func addAttack(set *score.Set, kind string, target int, value float64) {
	table := &set.Tables[0]
	test := score.Test{Takes: []int{len(set.Takes)}, User: target, Attack: kind, Claims: score.Own}
	row := slices.Repeat([]float64{math.NaN()}, len(table.Models))
	row[target] = value
	set.Takes = append(set.Takes, score.Take{User: target})
	table.Tests, table.Scores = append(table.Tests, test), append(table.Scores, row...)
}

// redraw makes a table for each draw of some of the users. Each has new models, which renew
// a fifth of the variance of the same takes' noise.
func (p people) redraw(r *rand.Rand, set *score.Set, draws, users int) *score.Set {
	drawn, from := &score.Set{Users: set.Users, Takes: set.Takes}, &set.Tables[0]
	for draw := range draws {
		var table score.Table
		chosen := r.Perm(len(set.Users))[:users]
		for _, user := range chosen {
			table.Models = append(table.Models, score.Model{User: user, ID: draw*len(set.Users) + user})
		}
		for i, test := range from.Tests {
			if !slices.Contains(chosen, test.User) {
				continue
			}
			table.Tests = append(table.Tests, test)
			for _, model := range chosen {
				value, d := from.Row(i)[model], p.distribution(test.User, model)
				if test.Attack == "" {
					value = d.Mu + math.Sqrt(0.8)*(value-d.Mu) + math.Sqrt(0.2)*d.Sigma*r.NormFloat64()
				}
				table.Scores = append(table.Scores, value)
			}
		}
		drawn.Tables = append(drawn.Tables, table)
	}
	return drawn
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
		for _, model := range set.Tables[t].Models {
			set.Tables[t].LeftOut = append(set.Tables[t].LeftOut, model.User)
		}
	}
	return set
}

func plain(genuine, impostor []float64) *Analysis {
	return AnalyseScores(Scores{Genuine: genuine, Impostor: impostor})
}
