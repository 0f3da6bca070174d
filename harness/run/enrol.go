package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/internal/model"
	"earmark/harness/internal/shell"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/internal/system"
	"earmark/harness/metric"
	"earmark/harness/protocol"
	"earmark/harness/setting"
)

// Enrolment is a model, and how its thresholds fared on the takes that set them.
type Enrolment struct {
	*model.Model
	metric.Thresholds
	Training, HeldOut, Background int // takes, takes and users
	Warnings                      []string
}

// Enrol trains an experiment's system as one fold of an evaluation, and sets the thresholds
// on that fold's tests. Users who are not named are the background; with none named, all are enrolled.
func Enrol(ctx context.Context, e *experiment.Experiment, users []string, far float64, o Options) (*Enrolment, error) {
	point, err := onePoint(e)
	if err != nil {
		return nil, err
	}
	p := &Plan{experiment: e}
	c, err := p.corpus(ctx, point)
	if err != nil {
		return nil, err
	}
	s, err := enrolmentFold(point, c, users)
	if err != nil {
		return nil, err
	}
	if err := p.add(point, c, s); err != nil {
		return nil, err
	}
	if _, err := p.sample(ctx, 1); err != nil {
		return nil, err
	}
	o.keepModels = true
	if err := p.restore(ctx, nil, o.Progress); err != nil {
		return nil, err
	}
	if err := p.execute(ctx, p.jobs.all, nil, o); err != nil {
		return nil, err
	}
	return p.evaluations[0].enrolment(e.Name, far)
}

// onePoint returns the experiment's only point, with what belongs to evaluation alone taken out.
func onePoint(e *experiment.Experiment) (*experiment.Point, error) {
	var flags []string
	for i, key := range e.Keys {
		differs := func(p experiment.Point) bool { return p.Values[i] != e.Points[0].Values[i] }
		if !strings.HasPrefix(key, "protocol") && slices.ContainsFunc(e.Points, differs) {
			flags = append(flags, "--set "+shell.Quote(key+"="+e.Points[0].Values[i]))
		}
	}
	point := e.Points[0]
	if flags != nil {
		return nil, point.Blame("sweep", fmt.Errorf("a model holds one system; choose its point, as with %s", strings.Join(flags, " ")))
	}
	if len(e.Points) > 1 { // only the protocol is swept, so none of them is the one to enrol by
		point.Protocol.Type = setting.New[protocol.Settings]().Type
	}
	var files setting.Path
	for _, part := range point.System.Parts() {
		if hmm, ok := part.Classifier.Type.Value.(*classifier.HMM); ok {
			hmm.Strategy = "exact" // thresholds need every score
		}
		if part.Features != nil && part.Features.Files != "" {
			if files = cmp.Or(files, part.Features.Files); files != part.Features.Files {
				return nil, point.Blame("system", errors.New("a model takes one feature file for each take, so it cannot fuse two sets of files"))
			}
		}
	}
	if slices.ContainsFunc(point.System.Parts(), system.Part.ReadsAudio) {
		point.TestAudio = point.TestAudio.Then(setting.Patch[audio.Settings]{Keys: []string{"noise"}})
	}
	return &point, nil
}

func enrolmentFold(point *experiment.Point, c *corpus, named []string) (s splits, err error) {
	users := c.roster.Users
	for _, name := range named {
		if !slices.Contains(users, name) {
			var mistake setting.Problems
			mistake.Add(setting.Position{Source: setting.Source{Name: "--users"}}, "the data has no user %q; %s", name, setting.Suggest(name, users))
			return s, mistake
		}
	}
	needsBackground := slices.ContainsFunc(point.System.Parts(), func(p system.Part) bool { return p.LearnsFrom(classifier.Background) })
	if needsBackground && named == nil {
		for i := 0; i < len(users); i += point.Protocol.UserFolds {
			named = append(named, users[i])
		}
		s.warnings = []string{"the system learns from users who are not enrolled, so only the first group of user_folds is; --users names others"}
	}
	all, err := point.Protocol.Enrolment(c.roster)
	if err != nil {
		return s, point.Blame("protocol", err)
	}
	var members, background []protocol.Member
	for _, member := range all {
		if named == nil || slices.Contains(named, users[member.User]) {
			members = append(members, member)
		} else if member.Impostor = member.Test; needsBackground || point.System.LearnsWeights() {
			background = append(background, member)
		} else {
			member.Train = nil // a stranger, whose takes help to set the thresholds
			members = append(members, member)
		}
	}
	fold := protocol.NewFold(members, background)
	if fold.Name = "enrolment"; len(members) < 2 || !fold.HasGenuine() {
		return s, errors.New("a threshold is set on takes that were not trained on, so enrolling needs two users or more, with two takes or more")
	}
	s.folds = []protocol.Fold{fold}
	return s, nil
}

func (v *evaluation) enrolment(name string, far float64) (*Enrolment, error) {
	r, tally := v.rounds[0], v.tally()
	if tally.NotEnrolled != nil {
		return nil, fmt.Errorf("no usable training take for %s: each is all zeros or leaves no frame", strings.Join(tally.NotEnrolled, ", "))
	}
	set, err := v.scores()
	if err != nil {
		return nil, err
	}
	e := &Enrolment{
		Model:   &model.Model{Earmark: store.Version(), Experiment: name, Simulated: v.corpus.Simulated, FAR: far},
		HeldOut: len(r.fold.Tests), Background: len(r.fold.Background),
		Warnings: slices.Compact(slices.Concat(v.planWarnings(), v.cutWarnings(), resultWarnings(study.Point{NotAcquired: tally.NotAcquired}))),
	}
	if e.Thresholds, err = metric.ThresholdFor(set, far); err != nil {
		return nil, err
	}
	e.Model.Claim, e.Model.Identify = e.Thresholds.Claim.Score, e.Thresholds.Identify.Score
	var training []int
	for _, enrolment := range r.fold.Enrolments {
		e.Users, training = append(e.Users, v.corpus.roster.Users[enrolment.User]), append(training, enrolment.Takes...)
	}
	for _, o := range r.outputs {
		e.Parts = append(e.Parts, o.stored(training))
	}
	e.Training = len(training)
	e.Fusion, err = v.fusion(r)
	return e, err
}

func (o *output) stored(training []int) model.Part {
	const shareOfShortest, shareOfQuietest = 0.5, 0.125
	settings := o.tests.settings
	part := model.Part{Input: model.Table, Columns: o.tests.Columns, Width: o.training.width, Recogniser: o.recogniser}
	if o.tests.files != nil {
		part.Input, settings.Features.Files = model.Files, ""
	} else if o.tests.audio {
		part.Input, part.Raw, settings.Audio.Rate = model.Audio, o.tests.point.Dataset.Raw, int(o.tests.facts[0].Rate)
		seconds, swing := float32(math.MaxFloat32), float32(math.MaxFloat32)
		for _, take := range training {
			if facts := o.tests.facts[take]; !o.tests.failed[take] {
				seconds, swing = min(seconds, facts.Seconds), min(swing, facts.Swing)
			}
		}
		part.LeastSeconds, part.LeastSwing = shareOfShortest*seconds, shareOfQuietest*swing
		if settings.Audio.Length > 0 {
			part.LeastSeconds = 0.9 * seconds // the thresholds hold for this length alone
		}
	}
	part.Settings = setting.Key(settings)
	return part
}
