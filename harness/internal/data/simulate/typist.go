package simulate

import (
	"math"
	"strconv"
	"sync"

	"earmark/harness/audio"
	"earmark/harness/internal/base/parallel"
)

const (
	typistUsers    = 50
	typistSessions = 4
	typistTakes    = 25

	word = "password"

	hesitations = 0.04 // the share of keys before which a typist falters
	clockStep   = 1e-4 // seconds to which timings are logged
)

// keyNames tell the word's two presses of s apart.
var keyNames = [len(word)]string{"p", "a", "s", "s2", "w", "o", "r", "d"}

// stroke is how one key of the word is struck.
type stroke struct {
	gap, hold float64            // seconds since the last press, and until the release
	force     float64            // of the press, about 1
	lift      float64            // of the release, about 1
	hardness  float64            // Hz above which the fingertip no longer excites the key
	place     [bandCount]float64 // how well each band rings, given where the finger lands
}

// typing is one way to type the word.
type typing [len(word)]stroke

// habit holds relative standard deviations of a stroke's parts.
type habit struct{ gap, hold, force, lift, hardness, place float64 }

// Each source of variation moves all keys together, and then each by itself.
type habits struct{ together, byKey habit }

var (
	betweenTypists = habits{
		together: habit{gap: 0.25, hold: 0.2, force: 0.3, lift: 0.25, hardness: 0.25, place: 0.1},
		byKey:    habit{gap: 0.22, hold: 0.12, force: 0.2, lift: 0.15, hardness: 0.15, place: 0.2},
	}
	betweenSessions = habits{
		together: habit{gap: 0.07, hold: 0.05, force: 0.12, lift: 0.08, hardness: 0.08, place: 0.05},
		byKey:    habit{gap: 0.07, hold: 0.05, force: 0.08, lift: 0.06, hardness: 0.06, place: 0.08},
	}
	betweenWords = habits{
		together: habit{gap: 0.08, hold: 0.05, force: 0.12, lift: 0.08, hardness: 0.06},
		byKey:    habit{gap: 0.18, hold: 0.15, force: 0.2, lift: 0.2, hardness: 0.15, place: 0.25},
	}
)

func averageTyping() (t typing) {
	for i := range t {
		t[i] = stroke{gap: 0.19, hold: 0.09, force: 1, lift: 1, hardness: 2500}
		for band := range t[i].place {
			t[i].place[band] = 1
		}
	}
	return t
}

func (t typing) vary(by habits, d dice) typing {
	shared := by.together.draw(d)
	for i := range t {
		t[i] = t[i].times(shared).times(by.byKey.draw(d))
	}
	return t
}

// draw returns a factor for each part of a stroke.
func (h habit) draw(d dice) stroke {
	s := stroke{gap: d.factor(h.gap), hold: d.factor(h.hold), force: d.factor(h.force), lift: d.factor(h.lift),
		hardness: d.factor(h.hardness)}
	for band := range s.place {
		s.place[band] = d.factor(h.place)
	}
	return s
}

func (s stroke) times(by stroke) stroke {
	for band := range s.place {
		s.place[band] *= by.place[band]
	}
	return stroke{s.gap * by.gap, s.hold * by.hold, s.force * by.force, s.lift * by.lift, s.hardness * by.hardness,
		s.place}
}

// perform types the word once, on the logger's clock.
func (t typing) perform(d dice) typing {
	t = t.vary(betweenWords, d)
	for i := range t {
		s := &t[i]
		if d.Float64() < hesitations {
			s.gap += 0.2 * d.ExpFloat64()
		}
		if i > 0 && word[i] == word[i-1] {
			s.gap = max(s.gap, t[i-1].hold+0.03) // a key must rise before it can fall again
		}
		s.gap, s.hold = math.Round(s.gap/clockStep)*clockStep, math.Round(s.hold/clockStep)*clockStep
	}
	return t
}

// timingColumns follows Killourhy and Maxion: hold, down to down, and up to down.
func timingColumns() []string {
	var columns []string
	for i, key := range keyNames {
		if i > 0 {
			pair := keyNames[i-1] + "." + key
			columns = append(columns, "DD."+pair, "UD."+pair)
		}
		columns = append(columns, "H."+key)
	}
	return columns
}

func (t typing) timings() []float32 {
	timings := make([]float32, 0, 3*len(t))
	for i, s := range t {
		if i > 0 {
			timings = append(timings, float32(s.gap), float32(s.gap-t[i-1].hold))
		}
		timings = append(timings, float32(s.hold))
	}
	return timings
}

// recipe types the word once, in a room of that level in dB. The names choose the random numbers.
// All takes of a session share the typing, which is large.
func (t *typing) recipe(desk func() *keyboard, room float64, seedValue int, names ...string) Recipe {
	sound := func() audio.Recording {
		d := dice{parallel.Random(seedValue, names...)}
		return desk().listen(t.perform(d), room, d)
	}
	return Recipe{Sound: sound, Timings: t.perform(dice{parallel.Random(seedValue, names...)}).timings()}
}

func typists(users, seedValue int) *Set {
	desk := sync.OnceValue(func() *keyboard { return newKeyboard(dice{parallel.Random(seedValue, "keyboard")}) })
	set := &Set{Name: "simulated typists", Columns: timingColumns()}
	var habitual []typing
	for u := range users {
		user := userName(u)
		person := dice{parallel.Random(seedValue, "typist", user)}
		usual := averageTyping().vary(betweenTypists, person)
		habitual = append(habitual, usual)
		for s := range typistSessions {
			// Drift is a walk, so sessions that lie further apart differ more.
			usual = usual.vary(betweenSessions, person)
			today, room := usual, roomNoise+person.normal(1.5)
			for t := range typistTakes {
				session, take := strconv.Itoa(s+1), strconv.Itoa(t+1)
				recipe := today.recipe(desk, room, seedValue, "typist", user, session, take)
				recipe.User, recipe.Session, recipe.Take = user, session, take
				set.Takes = append(set.Takes, recipe)
			}
		}
	}
	set.Attacks = func(count int) []Recipe { return mimics(habitual, desk, count, seedValue) }
	return set
}

// mimics has each typist, given by their usual typing, imitate the next one after watching them type.
func mimics(typists []typing, desk func() *keyboard, count, seedValue int) (attacks []Recipe) {
	for u, own := range typists {
		user, victim := userName(u), (u+1)%len(typists)
		imitation := own.imitate(typists[victim])
		for i := range count {
			name := "mimic" + strconv.Itoa(i+1)
			recipe := imitation.recipe(desk, roomNoise, seedValue, "mimic", user, name)
			recipe.User, recipe.Session, recipe.Take = user, strconv.Itoa(typistSessions), name
			recipe.Attack, recipe.Victim = "mimic", userName(victim)
			attacks = append(attacks, recipe)
		}
	}
	return attacks
}

// imitate moves the rhythm most of the way to the victim's, and holds and force half of it.
// Where and how hard a fingertip lands cannot be seen, and stays the mimic's own.
func (t typing) imitate(victim typing) typing {
	towards := func(own, other, share float64) float64 { return own * math.Pow(other/own, share) }
	for i, other := range victim {
		t[i].gap = towards(t[i].gap, other.gap, 0.8)
		t[i].hold, t[i].force = towards(t[i].hold, other.hold, 0.5), towards(t[i].force, other.force, 0.5)
	}
	return t
}
