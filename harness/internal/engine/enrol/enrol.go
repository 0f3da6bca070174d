// Package enrol makes a working system: it divides the takes, has the engine train on some, and sets the
// thresholds on the others.
package enrol

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/store"
	"earmark/harness/metric"
	"earmark/harness/protocol"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// Enrolment is a model, and how its thresholds fared on the takes that set them.
type Enrolment struct {
	*pipeline.Model
	Thresholds metric.Thresholds
	Fold       protocol.Fold
	HeldOut    *score.Set // of the model itself
	Strangers  *score.Set // nil unless the model has learnt from the impostors of HeldOut
	Warnings   []string

	TrainedOn, TestedOn []string // the sessions of the training takes, and of those that set the thresholds
}

// Enrol trains an experiment's system, and sets its thresholds for a FAR on takes that it was not trained on.
// Users who are not named are the background, or else strangers; with none named, all are enrolled.
func Enrol(
	ctx context.Context, e *experiment.Experiment, users []string, far float64, o engine.Options,
) (*Enrolment, error) {
	point, err := onlyPoint(e)
	if err != nil {
		return nil, err
	}
	n := &Enrolment{}
	trained, err := engine.Train(ctx, e, point, func(r *protocol.Roster) (protocol.Fold, []protocol.Fold, error) {
		if err := n.divide(point, r, users); err != nil {
			return n.Fold, nil, err
		}
		further, err := strangerFolds(point, n.Fold)
		return n.Fold, further, err
	}, o)
	if err != nil {
		return nil, err
	}
	observed := trained.Observed
	observed.Absent = nil // divide has named those who were meant to be enrolled
	n.Warnings = append(n.Warnings, observed.AllWarnings()...)
	n.Model, n.HeldOut, n.Strangers = trained.Model, observed.Scores, trained.Further
	n.Earmark, n.Experiment, n.FAR = store.Version(), e.Name, far
	var training, tested []int
	for _, enrolment := range n.Fold.Enrolments {
		n.Users = append(n.Users, n.HeldOut.Users[enrolment.User])
		training = append(training, enrolment.Takes...)
	}
	for _, test := range n.HeldOut.Tables[0].Tests {
		tested = append(tested, test.Takes...)
	}
	n.TrainedOn, n.TestedOn = n.sessionsOf(training), n.sessionsOf(tested)
	if len(n.Enrolled()) < min(len(n.Users), 2) {
		return nil, fmt.Errorf("too few usable training takes of %s: %s",
			strings.Join(observed.NotEnrolled, ", "), wording.Some(observed.NotAcquired))
	}
	return n, n.setThresholds()
}

func (n *Enrolment) sessionsOf(takes []int) []string {
	return slice.Distinct(slice.Map(takes, func(take int) string { return n.HeldOut.Takes[take].Session }))
}

func (n *Enrolment) setThresholds() (err error) {
	n.Thresholds, err = thresholdsFor(n.HeldOut, n.Strangers, n.FAR)
	if cuts := n.Cuts; cuts != nil && err == nil {
		cuts.ClaimThreshold, cuts.IdentifyThreshold = n.Thresholds.Claim.Score, n.Thresholds.Identify.Score
		n.HeldOut, cuts.Usual = pipeline.PoolRecordings(n.HeldOut)
		if n.Strangers != nil {
			n.Strangers, _ = pipeline.PoolRecordings(n.Strangers)
		}
		n.Thresholds, err = thresholdsFor(n.HeldOut, n.Strangers, n.FAR)
	}
	n.ClaimThreshold, n.IdentifyThreshold = n.Thresholds.Claim.Score, n.Thresholds.Identify.Score
	return err
}

// onlyPoint returns the experiment's only point, without what belongs to an evaluation alone.
func onlyPoint(e *experiment.Experiment) (*experiment.Point, error) {
	point, err := e.OnePoint("a model holds one system", func(s experiment.Setup) experiment.Setup {
		swept := s.Protocol
		s.Protocol = *setting.New[protocol.Settings]()
		s.Protocol.TrainTakes = swept.TrainTakes
		s.Protocol.TrainWhere, s.Protocol.TestWhere = swept.TrainWhere, swept.TestWhere
		return s
	})
	if err != nil {
		return nil, err
	}
	splitOf := func(p experiment.Point) string { return setting.Key(protocol.Settings{Type: p.Protocol.Type}) }
	if slices.ContainsFunc(e.Points, func(p experiment.Point) bool { return splitOf(p) != splitOf(point) }) {
		point.Protocol.Type = setting.New[protocol.Settings]().Type // none of them is the one to enrol by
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
		if cut := point.Dataset.Cut; cut != nil && (part.InputKind() != point.System.Parts()[0].InputKind() ||
			!part.ReadsAudio() && (part.InputKind() != pipeline.Keys || cut.At != source.AtKeys)) {
			return nil, point.Blame("system", errors.New("a model of dataset.cut cuts each recording itself, "+
				"so all its parts have to read audio, or all a key log that is cut at keys"))
		}
		if point.Dataset.Cut != nil && len(pipeline.Joined(part.Features)) > 0 {
			return nil, point.Blame("system", errors.New("a model of dataset.cut can join only sets that read audio"))
		}
		if part.Features != nil {
			for _, set := range part.Features.Sets() {
				if set.Files != "" {
					files = append(files, set.Files)
				}
			}
		}
		if part.ReadsAudio() { // a patch that has the key and no value removes the tests' noise
			point.TestAudio = point.TestAudio.Then(setting.Patch[audio.Settings]{Keys: []string{"noise"}})
		}
	}
	if len(slice.Distinct(files)) > 1 {
		return nil, point.Blame("system",
			errors.New("a model takes one feature file for each take, so it cannot fuse or join two sets of files"))
	}
	return &point, nil
}
