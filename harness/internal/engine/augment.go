package engine

import (
	"fmt"

	"earmark/harness/experiment"
	"earmark/harness/feature"
	"earmark/harness/setting"
)

// copiesFor plans the features of each entry of a part's augment.
func (p *Plan) copiesFor(point *experiment.Point, part plannedPart) (copies []*featureSet, err error) {
	for i, change := range part.Augment {
		settings := part.training.front.FrontSettings
		settings.Audio = change.Over(settings.Audio)
		if err := settings.Audio.Check(); err != nil {
			return nil, point.Blame("system.augment", fmt.Errorf("with the experiment's audio, %v", err.Error()))
		}
		// Each copy has noise of its own, and none has the noise that a test of the same take would get.
		reseeded := *point
		reseeded.Seed += (i + 1) << 32
		reading := part.training.reading
		f, err := p.featureSets.get(derive(reading.key, setting.Key(settings), "copy", fmt.Sprint(i)),
			func() (*featureSet, error) { return p.newFeatureSet(reading, settings, &reseeded) })
		if err != nil {
			return nil, err
		}
		copies = append(copies, f)
	}
	return copies, nil
}

// withCopies returns the features of some training takes. Each good one is followed by its copies.
func (j *job) withCopies(takes []int) (features []feature.Matrix) {
	for _, take := range takes {
		features = append(features, j.features(j.training, take))
		if j.failure(j.training, take).Kind != "" {
			continue
		}
		for _, f := range j.copies {
			features = append(features, j.revision.of(f, take))
		}
	}
	return features
}

// canEnrol reports whether enough is left of what [job.withCopies] gives. It needs no loaded features.
func (o *output) canEnrol(takes []int) bool {
	var frames []int
	for _, take := range takes {
		if o.job.failure(o.job.training, take).Kind != "" || o.TrainingMisfits[o.training.digests[take]] != "" {
			frames = append(frames, 0)
			continue
		}
		frames = append(frames, o.job.training.takes[take].Frames)
		for _, f := range o.job.copies {
			frames = append(frames, f.takes[take].Frames)
		}
	}
	return o.CanEnrol(frames)
}
