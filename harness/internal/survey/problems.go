package survey

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"earmark/harness/dataset"
	"earmark/harness/internal/natural"
	"earmark/harness/internal/slice"
	"earmark/harness/internal/wording"
)

// lateOnset, in seconds, is enough silence to spoil a short cut.
const lateOnset = 0.05

func (s *Survey) problem(format string, args ...any) {
	s.Problems = append(s.Problems, fmt.Sprintf(format, args...))
}

func (s *Survey) list(kind, noun string, items []string) {
	if items != nil {
		s.problem("%s, in %s: %s", kind, wording.Count(len(items), noun), wording.Some(items))
	}
}

// trait is a property of a take that says nothing of its user, but that a classifier can pick up.
type trait[T any] struct {
	name string
	of   func(sound) T
}

var (
	rateTrait     = trait[string]{"rate", func(s sound) string { return strconv.Itoa(s.Rate) + " Hz" }}
	formatTrait   = trait[string]{"format", func(s sound) string { return s.Format }}
	channelsTrait = trait[string]{"number of channels", func(s sound) string { return strconv.Itoa(s.Channels) }}
	durationTrait = trait[float64]{"duration", func(s sound) float64 { return s.duration }}
	levelTrait    = trait[float64]{"level", func(s sound) float64 { return s.level }}
)

func (s *Survey) findProblems() {
	s.checkSessions()
	s.list("clipping", "take", places(s.sounds, func(s sound) bool { return s.clipped }))
	s.list("silence (no samples, or only zeros)", "take", places(s.sounds, func(s sound) bool { return s.silent }))
	s.findDuplicates()
	if rates := tally(slice.Map(s.sounds, rateTrait.of)); len(rates) > 1 {
		s.problem("mixed rates: %s; set audio.rate to the lowest", wording.Some(rates))
	}
	for _, t := range []trait[string]{rateTrait, formatTrait, channelsTrait} {
		if example := goesWithUser(s.sounds, t); example != "" {
			s.problem("the %s alone would tell users apart (%s), so a system may learn the recorder, not the user",
				t.name, example)
		}
	}
	heard := byUser(s.heard())
	for _, t := range []trait[float64]{durationTrait, levelTrait} {
		values := slice.Map(heard, func(own []sound) []float64 { return slice.Map(own, t.of) })
		if share := explainedByUser(values); share >= 0.5 {
			s.problem("the %s alone would tell users apart: they account for %.0f %% of its variance", t.name,
				100*share)
		}
	}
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

func (s *Survey) findDuplicates() {
	var pairs []string
	first := map[xxh3.Uint128]*dataset.Take{}
	for _, one := range s.sounds {
		if original := first[one.fingerprint]; original == nil {
			first[one.fingerprint] = one.Take
		} else if !one.silent {
			pairs, s.spoilt = append(pairs, one.Place()+" = "+original.Place()), append(s.spoilt, one.Take)
		}
	}
	s.list("duplicates", "take", pairs)
}

// tally lists distinct values, with their counts if there are several.
func tally(values []string) []string {
	counts := map[string]int{}
	for _, value := range values {
		counts[value]++
	}
	distinct := slices.SortedFunc(maps.Keys(counts), natural.Compare)
	for i := 0; len(distinct) > 1 && i < len(distinct); i++ {
		distinct[i] += " (" + wording.Count(counts[distinct[i]], "take") + ")"
	}
	return distinct
}

func byUser(sounds []sound) [][]sound {
	return slice.GroupBy(sounds, func(s sound) string { return s.User })
}

// goesWithUser gives an example of two users who each keep to another value of the trait, if there are such.
func goesWithUser(sounds []sound, t trait[string]) string {
	var firstUser, firstValue string
	for _, own := range byUser(sounds) {
		switch value, count := commonest(slice.Map(own, t.of)); {
		case 4*count < 3*len(own):
		case firstValue == "":
			firstUser, firstValue = own[0].User, value
		case value != firstValue:
			return fmt.Sprintf("%s: %s; %s: %s", firstUser, firstValue, own[0].User, value)
		}
	}
	return ""
}

// explainedByUser is the share of variance that lies between the groups, by one-way analysis
// of variance and corrected for their number. It is 0 where chance could have given as much.
func explainedByUser(groups [][]float64) float64 {
	all := slices.Concat(groups...)
	between, within := float64(len(groups)-1), float64(len(all)-len(groups))
	if between < 1 || within < 1 || slices.Min(all) == slices.Max(all) {
		return 0
	}
	variance, residual := stat.Variance(all, nil), 0.0
	for _, values := range groups {
		residual += stat.PopVariance(values, nil) * float64(len(values))
	}
	f := (variance*(between+within) - residual) / between / (residual / within)
	if !math.IsInf(f, 1) && (!(f > 1) || distuv.F{D1: between, D2: within}.Survival(f) > 0.001) {
		return 0
	}
	return 1 - residual/within/variance
}

// commonest returns the first of the values that occur most often.
func commonest[T comparable](values []T) (value T, count int) {
	counts := map[T]int{}
	for _, v := range values {
		counts[v]++
		if counts[v] > count {
			value, count = v, counts[v]
		}
	}
	return value, count
}
