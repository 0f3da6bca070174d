package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/validity/quality"
	"earmark/harness/setting"
)

// tolerated is the share of takes that may fail under a system before the next one is tried.
const tolerated = 0.05

// trial is a draft that a run accepts, and what the run finds.
type trial struct {
	draft
	*engine.Rehearsal
	passedOver string // why the first draft was not chosen, if it was not
}

func (t *trial) failing() float64 {
	return float64(len(t.Points[0].NotAcquired)) / float64(len(t.Takes))
}

// settle listens to these takes, and finds the draft and the problems of the data under it.
func (s *Survey) settle(ctx context.Context, takes []dataset.Take) error {
	if err := s.listen(ctx, takes, audio.Mean); err != nil {
		return err
	}
	settings := s.Settings
	settings.Exclude = slice.Distinct(slices.Concat(settings.Exclude,
		slice.Map(s.unreadable, func(one *sound) string { return one.Path })))
	var chosen *trial
	if s.refusal = cmp.Or(s.refusal, s.checkEnough()); s.refusal == nil {
		chosen, s.refusal = s.search(ctx, settings)
	}
	if s.refusal != nil {
		s.report(nil, s.refusal)
		return ctx.Err()
	}
	if copies := s.listCopies(chosen.Rehearsal); copies != nil {
		settings.Exclude = slices.Concat(settings.Exclude, copies)
		if without, err := s.search(ctx, settings); err == nil {
			chosen = without
		}
	}
	if chosen.passedOver != "" {
		s.problem("the usual experiment for such data does not suit, so init writes another: %s", chosen.passedOver)
	}
	if days := chosen.dataset.Sessions; days != nil && days.DateOrder != "" {
		s.guess("dates such as %s can be read day-first or month-first, and %s is only a guess; if it is wrong, "+
			"correct dataset.sessions.date_order", dataset.Distinct(s.Data.Takes, days.Dates)[0], days.DateOrder)
	}
	s.report(chosen.Rehearsal, nil)
	s.draft = &chosen.draft
	s.draft.dropsLeaks = chosen.Points[0].Leaks != nil
	return ctx.Err()
}

func (s *Survey) checkEnough() error {
	const remedy = "say where their names stand with --pattern, or list the takes in a manifest"
	switch users := len(dataset.Distinct(s.Data.Takes, "user")); {
	case s.sounds == nil && s.unreadable != nil:
		return fmt.Errorf("no recording can be read: %w", s.unreadable[0].err)
	case users < 2:
		return errors.New("an experiment needs two users or more, and only one was found; " + remedy)
	case users == len(s.Data.Takes):
		return errors.New("each user seems to have one take, which leaves none to test; " + remedy)
	}
	return nil
}

// search returns the first draft that runs, unless clearly fewer takes fail under a later system.
func (s *Survey) search(ctx context.Context, settings source.Settings) (best *trial, refusal error) {
	for split := range s.splits(ctx, settings) {
		for _, system := range s.systems(split) {
			if best != nil && best.features == system.features {
				continue // the same takes would fail
			}
			next, err := s.trySystem(ctx, s.newDraft(split, system))
			refusal = cmp.Or(refusal, err)
			switch {
			case next == nil && s.sampled:
				return nil, err
			case next == nil:
				continue
			case best == nil && refusal != nil:
				best, next.passedOver = next, "a run stops: "+refusal.Error()
			case best == nil:
				best = next
			case next.failing() < best.failing()-tolerated:
				failures := best.Points[0].NotAcquired
				next.passedOver = fmt.Sprintf("with %s, %d takes fail, such as %s",
					best.features.text, len(failures), failures[0])
				best = next
			}
			if best.failing() <= tolerated {
				break
			}
		}
		if best != nil {
			return best, nil
		}
	}
	return nil, fmt.Errorf("no experiment was found that runs on this data: %w", refusal)
}

// trySystem lowers the rate where a run asks for that. The error is the first refusal, even if a lower rate passed.
func (s *Survey) trySystem(ctx context.Context, d draft) (*trial, error) {
	e, err := experiment.Parse("draft", []byte(d.yaml(".")), setting.Source{Name: "draft", Dir: "."},
		experiment.Overrides{})
	if err != nil {
		return nil, err
	}
	const fewTakes = 200 // a classifier may lack some, which only training shows
	rehearsal, err := s.rehearse(ctx, e, fewTakes)
	if err == nil {
		return &trial{draft: d, Rehearsal: rehearsal}, nil
	}
	var lower *trial
	if band, ok := errors.AsType[quality.BandError](err); ok && (d.rate == 0 || band.Rate < d.rate) {
		d.rate = band.Rate
		lower, _ = s.trySystem(ctx, d)
	}
	return lower, err
}

// rehearse does what a run does before it trains. It trains too, if there are at most that many takes.
func (s *Survey) rehearse(ctx context.Context, e *experiment.Experiment, mostTrained int) (*engine.Rehearsal, error) {
	plan, err := engine.NewPlan(ctx, e)
	if err != nil {
		return nil, err
	}
	if ctx, err = plan.Fit(ctx); err != nil {
		return nil, err
	}
	return plan.Rehearse(ctx, mostTrained, s.Progress)
}

// report notes a run's warnings, or why it stops.
func (s *Survey) report(r *engine.Rehearsal, refusal error) {
	s.Problems = append(s.Problems, s.Data.Warnings...)
	if refusal != nil {
		s.problem("%v", refusal)
	} else {
		for _, point := range r.Points {
			s.Problems = append(s.Problems, point.AllWarnings()...)
		}
	}
	s.Problems = slice.Distinct(s.Problems)
}

// listCopies notes the takes that share sound, whether or not that leaks. It returns the files that are exact copies.
func (s *Survey) listCopies(r *engine.Rehearsal) (files []string) {
	var exact, altered, partial []string
	for _, twins := range r.Twins {
		for i := 1; i < len(twins.Takes); i++ {
			switch take, original := r.Takes[twins.Takes[i]], r.Takes[twins.Original(r.Takes, i)]; {
			case twins.Whole:
				exact = append(exact, take.Place()+" = "+original.Place())
				if take.Audio != nil && take.End == 0 && take.Path != original.Path {
					files = append(files, take.Path)
				}
			case twins.Altered:
				altered = append(altered, take.Place()+" and "+original.Place())
			case take.Path != original.Path || s.Settings.Cut == nil: // cuts may well overlap
				partial = append(partial, take.Place()+" and "+original.Place())
			}
		}
	}
	s.list("duplicates", "take", exact)
	s.list("copies that were rescaled, resampled or compressed", "pair", altered)
	s.list("stretches of sound in common, which a run refuses between training and tests", "pair", partial)
	return files
}
