package metric

import (
	"maps"
	"math/bits"
	"slices"
	"sync"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/base/wording"
	"earmark/harness/score"
)

// trialsOf returns a set's genuine trials, its impostor trials that count, and its attacks.
func trialsOf(set *score.Set, keep func(*score.Test) bool) (_, _ sortedTrials, byAttack map[string]sortedTrials) {
	if set.WinnerOnly {
		return sortedTrials{}, sortedTrials{}, nil
	}
	tests, cells, users := 0, 0, len(set.Users)
	for _, table := range set.Tables {
		for i := range table.Tests {
			if keep(&table.Tests[i]) {
				tests++
				cells += len(table.Models)
			}
		}
	}
	genuine, impostor, attacks := newTrialList(tests, users), newTrialList(cells, users), map[string]*trialList{}
	tables := newLayout(set, longestStretch(set.Tables))
	for row := range set.Rows(keep) {
		list := impostor
		switch row.Kind {
		case score.Genuine:
			list = genuine
		case score.Attack:
			kind := set.Tables[row.Table].Tests[row.Test].Attack
			if attacks[kind] == nil {
				attacks[kind] = newTrialList(0, users)
			}
			list = attacks[kind]
		}
		list.add(tables, row)
	}
	byAttack = map[string]sortedTrials{}
	for kind, list := range attacks {
		byAttack[kind] = list.sorted(tables)
	}
	return genuine.sorted(tables), impostor.sorted(tables), byAttack
}

// trialList gathers a set's one-to-one trials of one kind.
type trialList struct {
	tally   // without the claims, until it is sorted
	places  []uint32
	claims  []int // how many claim to be each user
	repeats int   // of a take and a claimed user, which are no new evidence

	// pairs has a bit for each two users who meet, in either role. Beyond 16,384 users some pairs share
	// a bit, which errs on the safe side.
	pairs    []uint64
	userBits int
	lastMet  []int // the user, from 1, whom each user's model met last
}

func newTrialList(room, users int) *trialList {
	userBits := bits.Len(uint(max(users-1, 0)))
	return &trialList{
		tally: newTally(users), places: memory.Large[uint32](room)[:0], claims: make([]int, users),
		pairs: make([]uint64, 1<<max(min(2*userBits, 28)-6, 0)), userBits: userBits, lastMet: make([]int, users),
	}
}

func (l *trialList) add(tables *layout, row *score.Row) {
	table := &tables.tables[row.Table]
	user, scores, tops := table.Tests[row.Test].User, table.Row(row.Test), tables.tops[row.Table]
	places, kind, test := l.places, row.Kind, uint32(row.Test)
	for _, m := range row.Columns {
		if !kind.Counts(scores[m]) {
			continue
		}
		model := table.Models[m].User
		places = append(places, tops[m]+test)
		l.claims[model]++
		if l.lastMet[model] != user+1 { // a user's tests mostly come together
			l.lastMet[model] = user + 1
			pair := uint64(min(user, model))<<(l.userBits&63) | uint64(max(user, model))
			l.pairs[pair/64&uint64(len(l.pairs)-1)] |= 1 << (pair % 64)
		}
	}
	for _, m := range row.Repeats {
		if kind.Counts(scores[m]) {
			l.repeats++
		}
	}
	if table.Models[row.Columns[0]].User != user { // and so are all the row's others
		l.byUser[user] += float64(len(places) - len(l.places))
	}
	l.places = places
}

func (l *trialList) sorted(tables *layout) sortedTrials {
	l.total = float64(len(l.places))
	for user, claims := range l.claims {
		l.byUser[user] += float64(claims)
	}
	pairs := 0
	for _, word := range l.pairs {
		pairs += bits.OnesCount64(word)
	}
	return sortedTrials{
		denominator: denominator{l.tally, max(len(l.places)-l.repeats, pairs), pairs},
		ranking:     newRanking(tables, l.places), claims: l.claims,
	}
}

// newCurve is nil without both genuine and impostor trials. The attacks are by kind.
func newCurve(genuine, impostor sortedTrials, attacks map[string]sortedTrials) *curve {
	if genuine.len() == 0 || impostor.len() == 0 {
		return nil
	}
	c := &curve{genuine: genuine, impostor: impostor}
	c.spans = sync.OnceValue(func() []span { return spansOf(&genuine.ranking, &impostor.ranking) })
	for _, kind := range slices.SortedFunc(maps.Keys(attacks), wording.NaturalOrder) {
		c.attacks = append(c.attacks, attack{kind, attacks[kind]})
	}
	c.errors = func(threshold float64) (accepts, rejects tally) {
		return impostor.tallyOf(impostor.index(threshold), impostor.len()), genuine.tallyOf(0, genuine.index(threshold))
	}
	if genuine.byUser != nil {
		c.byGroup = sync.OnceValues(func() (*groupedTrials, *groupedTrials) {
			return groupTrials(&genuine), groupTrials(&impostor)
		})
	}
	return c
}
