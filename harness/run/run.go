package run

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/parallel"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/metric"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// Run carries out the plan, and returns all that it found.
func (p *Plan) Run(ctx context.Context, o Options) (*study.Result, error) {
	if err := p.restore(ctx, p.jobs.all, o.Progress, o.Work, o.Cache); err != nil {
		return nil, err
	}
	if err := p.execute(ctx, p.jobs.all, o.Cache, o); err != nil {
		return nil, err
	}
	run, err := p.describe()
	if err != nil {
		return nil, err
	}
	if run.Points, err = p.measure(ctx, o.Progress); err != nil {
		return nil, err
	}
	run.Warnings = p.warnings(run)
	if err := study.Derive(ctx, p.experiment, run, func(point int) bool { return p.evaluations[point].corpus.Simulated }); err != nil {
		return nil, err
	}
	if o.Sounds {
		run.Sounds, err = p.sounds(ctx, o.Progress)
	}
	return run, err
}

func (p *Plan) describe() (*study.Result, error) {
	e := p.experiment
	run := &study.Result{
		Name: e.Name, Title: e.Title, Version: store.Version(), Experiment: e.Resolved.YAML(), Methods: p.methods(),
		Keys: e.Keys, Options: e.Points[0].Metrics, Layout: e.Plot, Source: e.Published.Source,
	}
	for _, c := range p.corpora.all {
		run.Data = append(run.Data, store.Data{
			Name: c.Name, Digest: p.digest(c), Credit: c.Credit, Simulated: c.Simulated, Excluded: c.Excluded,
			Users: len(c.roster.Users), Sessions: len(dataset.Distinct(c.Takes, "session")), Takes: len(c.Takes),
		})
	}
	for _, point := range e.Points {
		run.Setups = append(run.Setups, json.RawMessage(setting.Key(point.Setup)))
	}
	var err error
	run.Resolved, err = json.Marshal(e.Resolved)
	return run, err
}

// digest covers the labels and the content of all that was read from a corpus.
func (p *Plan) digest(c *corpus) string {
	var all packer
	for _, label := range c.FurtherLabels() {
		for _, take := range c.Takes {
			all.texts(label, take.Labels[label])
		}
	}
	for _, in := range p.inputs.all {
		if in.corpus == c {
			all.keys(in.digests...)
		}
	}
	return fmt.Sprintf("xxh3:%x", all.sum().Bytes())
}

// measure takes each point's scores through the metrics.
func (p *Plan) measure(ctx context.Context, progress Progress) ([]study.Point, error) {
	all := slices.Concat(p.evaluations, p.controls.all)
	sets, summaries := make([]*score.Set, len(all)), make([]metric.Summary, len(all))
	for i, v := range all {
		var err error
		if sets[i], err = v.scores(); err != nil {
			return nil, err
		}
		sets[i].WinnerOnly = sets[i].WinnerOnly || i >= len(p.evaluations) // of a control, only accuracy is wanted
	}
	m := newMeter(progress, "metrics", float64(len(all)))
	err := parallel.For(ctx, len(all), func(i int) error {
		defer m.add(1)
		summaries[i] = metric.Summarise(sets[i], all[i].point.Metrics)
		return nil
	})
	points := make([]study.Point, len(p.evaluations))
	for i, v := range p.evaluations {
		points[i] = v.tally()
		points[i].Scores, points[i].Summary = sets[i], summaries[i]
		if v.control != nil {
			if accuracy, ok := summaries[slices.Index(all, v.control)].Find("accuracy"); ok {
				points[i].Control = &accuracy
			}
		}
	}
	return points, err
}

// tally counts what the scores do not show: failures, absences and the audit of a pruned search.
func (v *evaluation) tally() study.Point {
	point := study.Point{Values: v.point.Values, Optimistic: v.point.Protocol.Optimistic()}
	users, notAcquired := v.corpus.roster.Users, map[int]bool{}
	for _, fold := range v.splits.folds {
		inFold := func(user int) string { return fmt.Sprintf("%s (%s)", users[user], fold.Name) }
		for _, user := range fold.Absent {
			point.Absent = append(point.Absent, inFold(user))
		}
		for _, test := range fold.Tests {
			notAcquired[test.Takes[0]] = notAcquired[test.Takes[0]] || v.failed(test.Takes[0], true)
		}
		for _, enrolment := range fold.Enrolments {
			usable := false
			for _, take := range enrolment.Takes {
				failed := v.failed(take, false)
				notAcquired[take], usable = notAcquired[take] || failed, usable || !failed
			}
			if !usable {
				point.NotEnrolled = append(point.NotEnrolled, inFold(enrolment.User))
			}
		}
	}
	for take := range v.corpus.Takes {
		if notAcquired[take] {
			point.NotAcquired = append(point.NotAcquired, v.corpus.Takes[take].Place())
		}
	}
	counted := map[*output]bool{}
	for _, r := range v.rounds {
		for _, o := range r.outputs {
			if !counted[o] {
				point.Starved, point.Checked, point.Agreed = point.Starved+o.starved, point.Checked+o.checked, point.Agreed+o.agreed
			}
			counted[o] = true
		}
	}
	return point
}
