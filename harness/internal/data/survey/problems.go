package survey

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/lfs"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/validity/confound"
	"earmark/harness/internal/validity/leak"
	"earmark/harness/internal/validity/quality"
)

func (s *Survey) problem(format string, args ...any) {
	s.Problems = append(s.Problems, fmt.Sprintf(format, args...))
}

func (s *Survey) list(kind, noun string, items []string) {
	if len(items) > 0 {
		s.problem("%s, in %s: %s", kind, wording.Count(len(items), noun), wording.Some(items))
	}
}

func (s *Survey) findProblems() {
	s.listUnreadable()
	s.checkSessions()
	s.checkTakes()
	s.findCopies()
	s.checkSetUp()
	s.Problems = append(s.Problems, confound.Find(s.forChecks())...)
}

func isPointer(one *sound) bool { return errors.Is(one.err, lfs.ErrPointer) }

func (s *Survey) listUnreadable() {
	const mostShown = 5
	s.list("Git LFS pointers in place of the recordings (run `git lfs pull`)", "take",
		slice.Map(slice.Filter(s.unreadable, isPointer), (*sound).Place))
	others := slices.DeleteFunc(slices.Clone(s.unreadable), isPointer)
	for _, one := range others[:min(mostShown, len(others))] {
		s.problem("unreadable: %v", one.err)
	}
	if len(others) > mostShown {
		s.problem("unreadable: %d more", len(others)-mostShown)
	}
}

func (s *Survey) checkTakes() {
	var clipped, failed []string
	for _, take := range s.Data.Takes {
		if take.Failure != "" { // a recording that gave no cut
			failed = append(failed, take.Place()+" ("+take.Failure+")")
		}
	}
	for _, one := range s.sounds {
		if one.facts.Clipped {
			clipped = append(clipped, one.Place())
		}
		if one.failure != "" {
			failed = append(failed, one.Place()+" ("+one.failure+")")
		}
	}
	s.list("clipping", "take", clipped)
	s.list("failures to acquire", "take", failed)
}

// findCopies notes the files that are exact copies, and whether other takes share sound.
func (s *Survey) findCopies() {
	takes := slice.Map(s.sounds, func(one *sound) dataset.Take { return *one.Take })
	var exact, altered, partial []string
	for _, twins := range leak.Find(takes, slice.Map(s.sounds, func(one *sound) leak.Print { return one.print })) {
		original := s.sounds[twins.Takes[0]]
		for _, i := range twins.Takes[1:] {
			switch place := takes[i].Place(); {
			case twins.Whole && takes[i].End == 0:
				exact, s.copies = append(exact, place+" = "+original.Place()), append(s.copies, s.sounds[i])
			case twins.Altered:
				altered = append(altered, place+" and "+original.Place())
			case takes[i].Path == original.Path && s.Settings.Cut != nil: // cuts may well overlap
				s.leaks = true
			default:
				partial = append(partial, place+" and "+original.Place())
			}
		}
	}
	s.leaks = s.leaks || altered != nil || partial != nil
	s.list("duplicates", "take", exact)
	s.list("copies that were rescaled, resampled or compressed", "pair", altered)
	s.list("stretches of sound in common", "pair", partial)
}

// checkSetUp lists what a run refuses.
func (s *Survey) checkSetUp() {
	if i := slices.IndexFunc(s.sounds, func(one *sound) bool { return one.unpicked != nil }); i >= 0 {
		s.problem("%s: %v", s.sounds[i].Place(), s.sounds[i].unpicked)
	}
	if err := quality.Scale(s.forChecks()); err != nil {
		s.problem("%v", err)
	}
	rates := s.rates()
	if len(rates) > 1 {
		s.problem("mixed rates: %s; set audio.rate to the lowest", wording.Some(tally(slice.Map(s.sounds, rateOf))))
	}
	if rates != nil && s.sharedRate() < rates[0] {
		s.problem("some sessions lack the high frequencies that others hold; set audio.rate to %d", s.sharedRate())
	}
}

func rateOf(one *sound) string { return strconv.Itoa(one.Rate) + " Hz" }

// rates lists the recorded rates, the lowest first.
func (s *Survey) rates() []int {
	return slices.Sorted(slices.Values(slice.Distinct(slice.Map(s.sounds, func(one *sound) int { return one.Rate }))))
}

// sharedRate is the highest rate whose band no session lacks while others fill it.
func (s *Survey) sharedRate() int {
	rate, takes := s.rates()[0], s.forChecks()
	for _, lower := range []int{48000, 32000, 22050, 16000, 11025, 8000, 6000, 4000} {
		if lower >= rate {
			continue
		}
		if quality.Band(takes, float64(rate)/2) == nil {
			break
		}
		rate = lower
	}
	return rate
}

// sessionsByUser gives each user's distinct sessions.
func (s *Survey) sessionsByUser() map[string][]string {
	sessions := map[string][]string{}
	for _, take := range s.Data.Takes {
		if own := sessions[take.User]; len(own) == 0 || own[len(own)-1] != take.Session {
			sessions[take.User] = append(own, take.Session)
		}
	}
	return sessions
}

// sessionsAreShared tells sessions such as 1 and 2 from those that each user has to themselves.
func (s *Survey) sessionsAreShared() bool {
	sessions := s.sessionsByUser()
	held := slices.Concat(slices.Collect(maps.Values(sessions))...)
	return 2*len(held) > len(sessions)*len(dataset.Distinct(s.Data.Takes, "session"))
}

func (s *Survey) checkSessions() {
	sessions, all := s.sessionsByUser(), dataset.Distinct(s.Data.Takes, "session")
	if len(sessions) == 1 {
		s.problem("there is only one user, so there is nobody to tell apart")
	}
	if len(all) == 1 {
		s.problem("there are no sessions: takes from one sitting are alike, so results will be optimistic")
		return
	}
	var lacking []string
	shared := s.sessionsAreShared()
	for _, user := range dataset.Distinct(s.Data.Takes, "user") {
		own := sessions[user]
		if shared && len(own) < len(all) {
			missing := slices.DeleteFunc(slices.Clone(all),
				func(session string) bool { return slices.Contains(own, session) })
			lacking = append(lacking, fmt.Sprintf("%s (lacks %s)", user, wording.Some(missing)))
		} else if len(own) == 1 {
			lacking = append(lacking, user+" (has only one)")
		}
	}
	s.list("missing sessions", "user", lacking)
}

// tally lists distinct values, with their counts if there are several.
func tally(values []string) []string {
	counts := map[string]int{}
	for _, value := range values {
		counts[value]++
	}
	distinct := slices.SortedFunc(maps.Keys(counts), wording.NaturalOrder)
	for i := 0; len(distinct) > 1 && i < len(distinct); i++ {
		distinct[i] += " (" + wording.Count(counts[distinct[i]], "take") + ")"
	}
	return distinct
}
