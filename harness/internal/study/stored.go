package study

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/experiment"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/store"
	"earmark/harness/score"
)

// Stored returns the scores and the observations, from which [Open] makes the result again.
func (r *Result) Stored() ([]store.File, error) {
	var sets []store.Labelled
	for _, point := range r.Points {
		sets = append(sets, store.Labelled{
			Keys: r.Keys, Values: point.Values, Simulated: r.Simulated(), Set: point.Scores,
		})
	}
	observed := *r
	observed.Points = r.Points[:len(r.Setups)] // the others are select's
	observations, err := store.EncodeObservations(observed)
	return []store.File{store.ScoresFile(sets), observations}, err
}

// redrawable are the sections of an experiment on which no score depends.
var redrawable = []string{"title", "plot", "metrics", "baseline", "margin", "published"}

// Open derives a result again from its folder, with some settings changed as KEY=VALUE. It needs no data.
func Open(ctx context.Context, dir string, set []string) (*Result, error) {
	for _, assignment := range set {
		key, _, _ := strings.Cut(assignment, "=")
		section, _, _ := strings.Cut(strings.TrimSpace(key), ".")
		if !slices.Contains(redrawable, section) {
			return nil, fmt.Errorf("--set %s: only %s can change without a new run; plot.points picks sweep points",
				assignment, wording.And(redrawable))
		}
	}
	record, release, err := store.OpenRecord(dir)
	if err != nil {
		return nil, err
	}
	defer release()
	if record.Experiment == nil {
		return nil, fmt.Errorf("%s holds no experiment and no scores; repeat the compare or scores command "+
			"that wrote it, and give that command your --set plot.KEY=VALUE", dir)
	}
	e, err := experiment.Load(filepath.Join(dir, store.RecordName), experiment.Overrides{Set: set})
	if err != nil {
		return nil, err
	}
	e.Repeats, e.RepeatsFormat = nil, 0 // nothing is run again
	var result Result
	if record.Format == 1 {
		result = observationsOfFormat1(dir, record, e)
	} else {
		err = store.ReadObservations(dir, &result)
	}
	if err != nil {
		return nil, err
	}
	result.Data, result.Version, result.Kernels = record.Data, record.Earmark, record.Kernels
	if err := result.readScores(dir, e); err != nil {
		return nil, err
	}
	if record.Format < 3 {
		if err := result.auditAgain(dir, record.Format, e); err != nil {
			return nil, err
		}
	}
	err = Derive(ctx, e, &result)
	if result.FromFormat1 && len(record.Points) == len(e.Points) {
		result.Setups = record.Points // today's defaults are not those that gave the scores
	}
	return &result, err
}

// Cautions returns a sentence for each finding of the audit of a folder's run.
func Cautions(ctx context.Context, dir string) ([]string, error) {
	record, release, err := store.OpenRecord(dir)
	if err != nil {
		return nil, err
	}
	result := &Result{}
	if record.Format >= 3 { // which spares the reading of the scores
		err = store.ReadObservations(dir, result)
	}
	release()
	if record.Format < 3 {
		result, err = Open(ctx, dir, nil)
	}
	if err != nil {
		return nil, err
	}
	return result.findingSentences(), nil
}

func (r *Result) readScores(dir string, e *experiment.Experiment) error {
	archive, err := store.OpenScores(filepath.Join(dir, store.ScoresName))
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()
	mismatch := fmt.Errorf("the files in %s are not those of one run; was its run.json edited? Use --set for that", dir)
	if len(r.Points) != len(e.Points) || len(archive.Points) < len(e.Points) || len(r.Data) == 0 {
		return mismatch
	}
	for i, point := range e.Points {
		if !slices.Equal(archive.Points[i].Values, point.Values) {
			return mismatch
		}
		set, err := archive.Set(i)
		if err != nil {
			return err
		}
		if err := CheckBy(&point.Setup, labelsOf(set)); err != nil {
			return point.Blame("metrics", err)
		}
		r.Points[i].Values, r.Points[i].Scores = point.Values, set
	}
	return nil
}

func labelsOf(set *score.Set) []string {
	labels := map[string]string{}
	for _, take := range set.Takes {
		maps.Copy(labels, take.Labels)
	}
	return slices.Sorted(maps.Keys(labels))
}
