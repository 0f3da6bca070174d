// Package enrol makes a working system: it divides the takes, has the engine train on some, and sets the
// thresholds on the others.
package enrol

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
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

func needsBackground(system *pipeline.System) bool {
	return slices.ContainsFunc(system.Parts(), func(p pipeline.Part) bool {
		return p.LearnsFrom(classifier.BackgroundUsers)
	})
}

// divide makes the fold.
func (n *Enrolment) divide(point *experiment.Point, roster *protocol.Roster, named []string) error {
	for _, name := range named {
		if !slices.Contains(roster.Users, name) {
			var mistake setting.Problems
			mistake.Add(setting.Position{Source: setting.Source{Name: "--users"}},
				"the data has no user %q; %s", name, setting.Suggest(name, roster.Users))
			return mistake
		}
	}
	all, err := point.Protocol.Enrolment(roster, point.Seed)
	if err != nil {
		return point.Blame("protocol", err)
	}
	if needsBackground(&point.System) && named == nil && point.Protocol.UserFolds > 0 {
		for i := 0; i < len(all); i += point.Protocol.UserFolds {
			named = append(named, roster.Users[all[i].User])
		}
		n.Warnings = append(n.Warnings, "the system learns from users who are not enrolled, "+
			"so only the first group of user_folds is; --users names others")
	}
	var members, background []protocol.Member
	for _, member := range all {
		switch {
		case named == nil || slices.Contains(named, roster.Users[member.User]):
			if len(member.Train) == 0 {
				n.Warnings = append(n.Warnings, roster.Users[member.User]+" has no training take, and is not enrolled")
			}
			members = append(members, member)
		case needsBackground(&point.System) || point.System.LearnsWeights():
			member.Impostor = member.Test
			background = append(background, member)
		default: // a stranger, whose takes help to set the thresholds
			member.Train, member.Impostor = nil, member.Test
			members = append(members, member)
		}
	}
	n.Fold = protocol.NewFold(members, background)
	n.Fold.Name = "enrolment"
	if len(members) < 2 || !n.Fold.HasGenuine() {
		return errors.New("a threshold is set on takes that were not trained on, " +
			"so enrolling needs two users or more, with two takes or more")
	}
	return nil
}
