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
		numberSessions(l.data.Takes)
	case l.Sessions.Takes > 0 || l.Sessions.Blocks > 0:
		err = l.numberBlocks()
	}
	slices.SortFunc(l.data.Takes, compareTakes)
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
	order, doubtful := l.Sessions.DateOrder, ""
	if order == "" {
		order, doubtful = dateOrder(texts)
	}
	for i := range l.data.Takes {
		take := &l.data.Takes[i]
		text, _ := take.Label(label)
		day := ParseDate(text, order)
		switch {
		case day.IsZero():
			return fmt.Errorf("%s: the %s %q is not a date such as 2024-01-31", take.Place(), label, text)
		case text == doubtful:
			return fmt.Errorf("%s: the %s %q can be read in two ways; "+
				"set dataset.sessions.date_order to day-first or month-first", take.Place(), label, text)
		case label == "session":
			take.SetLabel("date", text) // sessions of one day become one, and this keeps their takes apart
		}
		take.Session = day.Format(time.DateOnly)
	}
	numberSessions(l.data.Takes)
	return nil
}

// numberSessions names each user's sessions by their rank.
func numberSessions(takes []dataset.Take) {
	for user := range runs(takes, sameUser) {
		sessions := dataset.Distinct(user, "session")
		for i := range user {
			rank, _ := slices.BinarySearchFunc(sessions, user[i].Session, wording.NaturalOrder)
			user[i].Session = strconv.Itoa(rank + 1)
		}
	}
}
