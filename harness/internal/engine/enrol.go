package engine

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/store"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/protocol"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// Enrolment is a model that has no thresholds yet, and the scores from which they can be set.
type Enrolment struct {
	*pipeline.Model
	HeldOut                   *score.Set // of the model itself
	Strangers                 *score.Set // nil unless the model has learnt from the impostors of HeldOut
	TrainingTakes, Background int        // the latter counts users
	Warnings                  []string
}

// Enrol trains an experiment's system as one fold of an evaluation. Users who are not
// named are the background, or else strangers; with none named, all are enrolled.
func Enrol(ctx context.Context, e *experiment.Experiment, users []string, o Options) (*Enrolment, error) {
	point, err := enrolmentPoint(e)
	if err != nil {
		return nil, err
	}
	p := &Plan{experiment: e}
	c, err := p.corpusFor(ctx, point)
	if err != nil {
		return nil, err
	}
	s, err := enrolmentFold(point, c.roster, users)
	if err != nil {
		return nil, err
	}
	v, err := p.addPoint(point, c, s)
	if err != nil {
		return nil, err
	}
	var strangers *evaluation
	if v.people().Has(audit.SeenImpostors) {
		if strangers, err = p.planStrangers(v); err != nil {
			return nil, err
		}
	}
	if err := p.sample(ctx, 1); err != nil {
		return nil, err
	}
	if ctx, err = p.Fit(ctx); err != nil {
		return nil, err
	}
	if err := p.restore(ctx, nil, o.Progress); err != nil {
		return nil, err
	}
	v.describeSounds()
	freeOtherModels := func(o *output) error {
		if !slices.Contains(v.folds[0].outputs, o) {
			o.recogniser = nil
		}
		return nil
	}
	if err := execute(ctx, p.jobs.all, o, freeOtherModels); err != nil {
		return nil, err
	}
	enrolment, err := v.enrolment(e.Name)
	if err == nil && strangers != nil {
		enrolment.Strangers, err = strangers.scores()
	}
	return enrolment, err
}

// onlyPoint returns the experiment's first point, and refuses a sweep of any key that is not ignored.
func onlyPoint(e *experiment.Experiment, why string, ignored func(key string) bool) (experiment.Point, error) {
	point := e.Points[0]
	var flags []string
	for i, key := range e.Keys {
		differs := func(p experiment.Point) bool { return p.Values[i] != point.Values[i] }
		if !ignored(key) && slices.ContainsFunc(e.Points, differs) {
			flags = append(flags, "--set "+wording.ShellWord(key+"="+point.Values[i]))
		}
	}
	if flags != nil {
		return point, point.Blame("sweep",
			fmt.Errorf("%s; choose its point, as with %s", why, strings.Join(flags, " ")))
	}
	return point, nil
}

// enrolmentPoint returns the experiment's only point, without what belongs to an evaluation alone.
func enrolmentPoint(e *experiment.Experiment) (*experiment.Point, error) {
	point, err := onlyPoint(e, "a model holds one system", func(key string) bool {
		return strings.HasPrefix(key, "protocol") && key != "protocol.train_takes" && !strings.Contains(key, "_where")
	})
	if err != nil {
		return nil, err
	}
	otherSplit := func(p experiment.Point) bool { return !reflect.DeepEqual(p.Protocol.Type, point.Protocol.Type) }
	if slices.ContainsFunc(e.Points, otherSplit) { // so none of them is the one to enrol by
		point.Protocol.Type = setting.New[protocol.Settings]().Type
	}
	if point.System.WinnerOnly() { // thresholds need every score
		point.System.Classifier = new(point.System.Classifier.WithAllScores())
	}
	var files []setting.Path
	for _, part := range point.System.Parts() {
		if part.Scores != "" {
			return nil, point.Blame("system",
				errors.New("a model cannot hold the scores of another program"))
		}
		if point.Dataset.Cut != nil && !part.ReadsAudio() {
			return nil, point.Blame("system",
				errors.New("a model of dataset.cut cuts each recording itself, so all its parts have to read audio"))
		}
		switch part.InputKind() {
		case pipeline.Files:
			files = append(files, part.Features.Files)
		case pipeline.Audio: // a patch that has the key and no value removes the tests' noise
			point.TestAudio = point.TestAudio.Then(setting.Patch[audio.Settings]{Keys: []string{"noise"}})
		}
	}
	if len(slice.Distinct(files)) > 1 {
		return nil, point.Blame("system",
			errors.New("a model takes one feature file for each take, so it cannot fuse two sets of files"))
	}
	return &point, nil
}

func enrolmentFold(point *experiment.Point, roster *protocol.Roster, named []string) (*splits, error) {
	for _, name := range named {
		if !slices.Contains(roster.Users, name) {
			var mistake setting.Problems
			mistake.Add(setting.Position{Source: setting.Source{Name: "--users"}},
				"the data has no user %q; %s", name, setting.Suggest(name, roster.Users))
			return nil, mistake
		}
	}
	all, err := point.Protocol.Enrolment(roster, point.Seed)
	if err != nil {
		return nil, point.Blame("protocol", err)
	}
	s := newSplits(cache.Key{}, point)
	needsBackground := slices.ContainsFunc(point.System.Parts(), func(p pipeline.Part) bool {
		return p.LearnsFrom(classifier.BackgroundUsers)
	})
	if needsBackground && named == nil && point.Protocol.UserFolds > 0 {
		for i := 0; i < len(all); i += point.Protocol.UserFolds {
			named = append(named, roster.Users[all[i].User])
		}
		s.warnings = []string{"the system learns from users who are not enrolled, " +
			"so only the first group of user_folds is; --users names others"}
	}
	var members, background []protocol.Member
	for _, member := range all {
		switch {
		case named == nil || slices.Contains(named, roster.Users[member.User]):
			if len(member.Train) == 0 {
				s.warnings = append(s.warnings, roster.Users[member.User]+" has no training take, and is not enrolled")
			}
			members = append(members, member)
		case needsBackground || point.System.LearnsWeights():
			member.Impostor = member.Test
			background = append(background, member)
		default: // a stranger, whose takes help to set the thresholds
			member.Train, member.Impostor = nil, member.Test
			members = append(members, member)
		}
	}
	fold := protocol.NewFold(members, background)
	if len(members) < 2 || !fold.HasGenuine() {
		return nil, errors.New("a threshold is set on takes that were not trained on, " +
			"so enrolling needs two users or more, with two takes or more")
	}
	fold.Name = "enrolment"
	s.folds = []protocol.Fold{fold}
	return s, nil
}

func (v *evaluation) enrolment(name string) (*Enrolment, error) {
	observed, err := v.observe()
	if observed.NotEnrolled != nil {
		return nil, fmt.Errorf("too few usable training takes of %s: %s",
			strings.Join(observed.NotEnrolled, ", "), wording.Some(observed.NotAcquired))
	}
	if err != nil {
		return nil, err
	}
	fold := v.folds[0]
	m := &pipeline.Model{Earmark: store.Version(), Experiment: name, Simulated: v.corpus.Simulated}
	var training []int
	for _, enrolment := range fold.Enrolments {
		m.Users = append(m.Users, v.corpus.roster.Users[enrolment.User])
		training = append(training, enrolment.Takes...)
	}
	m.Parts = slice.Map(fold.outputs, (*output).modelPart)
	m.Cuts = v.modelCuts()
	m.Fusion, err = v.fusion(fold)
	observed.Absent = nil // enrolmentFold has named those who were meant to be enrolled
	return &Enrolment{
		Model: m, HeldOut: observed.Scores, Warnings: observed.AllWarnings(),
		TrainingTakes: len(training), Background: len(fold.Background),
	}, err
}

func (o *output) modelPart() pipeline.ModelPart {
	front := o.tests.front
	part := pipeline.ModelPart{
		Input: o.InputKind(), Front: front.FrontSettings, ProbeRate: front.Probe.Rate, Probe: front.Probe.Samples,
		Columns: o.tests.Columns, Width: o.training.width, Recogniser: *o.recogniser,
	}
	if o.ReadsAudio() {
		part.Limits = o.limits()
		part.Raw, part.Front.Audio.Rate = o.tests.point.Dataset.Raw, o.tests.takes[0].Facts.Rate
	}
	return part
}
