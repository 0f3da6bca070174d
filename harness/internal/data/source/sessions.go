package source

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/wording"
	"earmark/harness/setting"
)

// Sessions says how to make each user's sessions, numbered from 1.
type Sessions struct {
	Takes     int    `key:"takes" min:"0" help:"Cut each user's takes into consecutive sessions of this many."`
	Blocks    int    `key:"blocks" min:"0" help:"Cut each user's takes into this many consecutive sessions of equal size."`
	InOrder   bool   `key:"in_order" help:"Number each user's sessions in the order of their names, where users do not share those names."`
	Dates     string `key:"dates" help:"A label that holds dates, such as session. Each user's days are numbered in order."`
	DateOrder string `key:"date_order" oneof:"day-first month-first" help:"How to read a date such as 01/02/2024, if the other dates do not show the order."`

	RecordedApart bool `key:"recorded_apart" help:"Declares that the sessions were recorded at different times, although takes or blocks made them, or a manifest cut them from one file. Otherwise they count as one sitting, and the results are marked optimistic."`
}

// SplitsOneSitting reports whether the sessions are only parts of one sitting. Nil settings make none.
func (s *Sessions) SplitsOneSitting() bool {
	return s != nil && (s.Takes > 0 || s.Blocks > 0) && !s.RecordedApart
}

// Check asks for one way to make sessions.
func (s Sessions) Check() error {
	ways := []bool{s.Takes > 0, s.Blocks > 0, s.InOrder, s.Dates != ""}
	ways = slices.DeleteFunc(ways, func(given bool) bool { return !given })
	if len(ways) > 1 || len(ways) == 0 && !s.RecordedApart {
		return errors.New("give one of takes, blocks, in_order and dates")
	}
	if s.DateOrder != "" && s.Dates == "" {
		return setting.Errorf("date_order", "applies only to dates")
	}
	return nil
}

func (l *loader) makeSessions() error {
	if l.Sessions == nil {
		return nil
	}
	var err error
	switch {
	case l.Sessions.Dates != "":
		err = l.numberDays()
	case l.Sessions.InOrder:
		l.warnOfDatesOutOfOrder()
		numberSessions(l.data.Takes, func(t dataset.Take) string { return t.Session }, wording.NaturalOrder)
	case l.Sessions.Takes > 0 || l.Sessions.Blocks > 0:
		err = l.numberBlocks()
	}
	l.data.Takes = sorted(l.data.Takes)
	return err
}

func (l *loader) warnOfDatesOutOfOrder() {
	for user := range runs(l.data.Takes, sameUser) {
		sessions := dataset.Distinct(user, "session")
		for i, session := range sessions[1:] {
			if mayPrecede(session, sessions[i]) {
				l.warn("dataset.sessions: in_order goes by name, so it puts %q before %q, "+
					"which may be the earlier date; for the order of time, write sessions: {dates: session}, "+
					"with a date_order if need be", sessions[i], session)
				return
			}
		}
	}
}

func (l *loader) numberBlocks() error {
	for user := range runs(l.data.Takes, sameUser) {
		if sessions := dataset.Distinct(user, "session"); len(sessions) > 1 {
			return fmt.Errorf("dataset.sessions: blocks are for data without sessions, but user %q has the sessions %s",
				user[0].User, wording.Some(sessions))
		}
		// Recordings of one take by several microphones stay together.
		takes := slices.Collect(runs(user, sameTake))
		for i, take := range takes {
			block := i * min(l.Sessions.Blocks, len(takes)) / len(takes)
			if l.Sessions.Takes > 0 {
				block = i / l.Sessions.Takes
			}
			for j := range take {
				take[j].Session = strconv.Itoa(block + 1)
			}
		}
	}
	return nil
}

func (l *loader) numberDays() error {
	label := l.Sessions.Dates
	texts := dataset.Distinct(l.data.Takes, label)
	if len(texts) == 0 {
		return l.unknownLabel("sessions.dates", label)
	}
	date := func(t dataset.Take) string {
		text, _ := t.Label(label)
		return text
	}
	days, culprit, err := readDates(texts, l.Sessions.DateOrder)
	if err != nil {
		at := slices.IndexFunc(l.data.Takes, func(t dataset.Take) bool { return date(t) == culprit })
		return fmt.Errorf("%s: the %s %q %w", l.data.Takes[at].Place(), label, culprit, err)
	}
	// Sessions of one day become one. Their old names stay as a label, which keeps their takes apart.
	if label == "session" {
		for i := range l.data.Takes {
			l.data.Takes[i].SetLabel("date", l.data.Takes[i].Session)
		}
	}
	numberSessions(l.data.Takes, func(t dataset.Take) time.Time { return days[date(t)] }, time.Time.Compare)
	return nil
}

// numberSessions makes a take's session the rank of its key among those of its user.
func numberSessions[K comparable](takes []dataset.Take, key func(dataset.Take) K, compare func(a, b K) int) {
	for user := range runs(takes, sameUser) {
		keys := make([]K, len(user))
		for i, take := range user {
			keys[i] = key(take)
		}
		ranked := slices.Compact(slices.SortedFunc(slices.Values(keys), compare))
		for i := range user {
			rank, _ := slices.BinarySearchFunc(ranked, keys[i], compare)
			user[i].Session = strconv.Itoa(rank + 1)
		}
	}
}
