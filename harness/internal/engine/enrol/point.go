package enrol

import (
	"errors"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/pipeline"
	"earmark/harness/protocol"
	"earmark/harness/setting"
)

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
