package run

import (
	"context"

	"earmark/harness/experiment"
	"earmark/harness/internal/engine/enrol"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/store"
	"earmark/harness/metric"
)

// Enrolment is a working system, and how its thresholds fared on the takes that set them.
type Enrolment struct {
	Users      []string
	Thresholds metric.Thresholds
	Warnings   []string

	model *pipeline.Model
}

// Enrol trains an experiment's system, and sets its thresholds for a FAR on takes that it was not trained on.
// Users who are not named are the background, or else strangers; with none named, all are enrolled.
func Enrol(ctx context.Context, e *experiment.Experiment, users []string, far float64, o Options) (*Enrolment, error) {
	ctx, options := o.forEngine(ctx)
	n, err := enrol.Enrol(ctx, e, users, far, options)
	if err != nil {
		return nil, err
	}
	return &Enrolment{n.Enrolled(), n.Thresholds, n.Warnings, n.Model}, nil
}

// Save writes the model file for "earmark identify". It replaces an earlier model, and no other file.
func (e *Enrolment) Save(path string) error {
	_, err := store.SaveModel(path, e.model)
	return err
}
