package survey

import (
	"context"
	"iter"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

// split is a way to part each user's takes into training and tests.
type split struct {
	dataset            source.Settings
	howSessionsAreMade string
	protocol           []line
	users              int
	trainingTakes      int // of the typical user
}

// splits yields those that give most users two sessions, the most honest first, and last a random split.
func (s *Survey) splits(ctx context.Context, settings source.Settings) iter.Seq[split] {
	return func(yield func(split) bool) {
		for _, way := range s.waysToMakeSessions(settings) {
			data := s.Data
			if way.dataset.Sessions != nil || len(settings.Exclude) > len(s.Settings.Exclude) {
				var err error
				if data, err = source.Load(ctx, way.dataset, 0); err != nil {
					continue
				}
			}
			if way.bySession(data.Takes) && !yield(way) {
				return
			}
		}
		users := len(dataset.Distinct(s.Data.Takes, "user"))
		yield(split{
			dataset: settings, users: users, trainingTakes: len(s.Data.Takes) / users / 2,
			protocol: []line{{"type: random-split", "no split by session runs, so the results are optimistic"}},
		})
	}
}

func (s *Survey) waysToMakeSessions(settings source.Settings) (ways []split) {
	add := func(sessions *source.Sessions, how string) {
		settings.Sessions = sessions
		ways = append(ways, split{dataset: settings, howSessionsAreMade: how})
	}
	if days := s.days(); days != nil {
		add(days, "number each user's days from 1")
	}
	add(nil, "")
	add(&source.Sessions{InOrder: true}, "users do not share their sessions' names, so number them")
	add(&source.Sessions{Blocks: 2}, "the halves of one sitting; add recorded_apart: true if they were two")
	return ways
}

// days proposes sessions made of a label's dates, or is nil. It has an order only where that had to be guessed.
func (s *Survey) days() *source.Sessions {
	labels := []string{"session"}
	if !s.mostUsersHaveSeveral("session") {
		labels = s.Data.FurtherLabels()
	}
	for _, label := range labels {
		dated, order := source.AreDates(dataset.Distinct(s.Data.Takes, label))
		if dated && s.mostUsersHaveSeveral(label) {
			return &source.Sessions{Dates: label, DateOrder: order}
		}
	}
	return nil
}

func (s *Survey) mostUsersHaveSeveral(label string) bool {
	users, values := make([]string, len(s.Data.Takes)), make([]string, len(s.Data.Takes))
	for i, take := range s.Data.Takes {
		users[i] = take.User
		values[i], _ = take.Label(label)
	}
	return mostUsersHaveSeveral(users, values)
}

// bySession chooses the sessions that train. It fails unless most users then have takes on both sides.
func (p *split) bySession(takes []dataset.Take) bool {
	const fewSessions = 5
	sessions, holders := dataset.Distinct(takes, "session"), map[string]int{}
	users := slice.GroupBy(takes, func(t dataset.Take) string { return t.User })
	var sessionCounts []int
	for _, own := range users {
		names := dataset.Distinct(own, "session")
		sessionCounts = append(sessionCounts, len(names))
		for _, name := range names {
			holders[name]++
		}
	}
	isRare := func(session string) bool { return 2*holders[session] <= len(users) }
	train := trainingOf(sessions)
	inTurn := train == nil && len(sessions) <= fewSessions && !slices.ContainsFunc(sessions, isRare)
	if train == nil {
		train = sessions[:max(1, slice.Median(sessionCounts)/2)]
	}
	p.protocol = []line{
		{"type: session-split", "no session is both trained on and tested"},
		{"train: " + setting.Encode(train).String(), "the other sessions are tested"},
	}
	if inTurn {
		train, p.protocol[1] = train[:1], line{"train_sessions: 1", "each session in turn"}
	}
	var trainingTakes []int // of the users who are tested too
	for _, own := range users {
		training := slice.Filter(own, func(t dataset.Take) bool { return slices.Contains(train, t.Session) })
		if training != nil && len(training) < len(own) {
			trainingTakes = append(trainingTakes, len(training))
		}
	}
	if 2*len(trainingTakes) <= len(users) {
		return false
	}
	p.users, p.trainingTakes = len(users), slice.Median(trainingTakes)
	return true
}
