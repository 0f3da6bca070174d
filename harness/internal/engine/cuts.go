package engine

import (
	"fmt"

	"earmark/harness/internal/data/source"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/study"
)

// recordingOnBothSides returns a recording of which a fold tests one cut and learns from another, if there is one.
func (v *evaluation) recordingOnBothSides() (recording string, found bool) {
	if v.point.Dataset.Cut == nil {
		return "", false
	}
	origin := func(take int) [2]string {
		return [2]string{v.corpus.Takes[take].Path, v.corpus.Takes[take].Labels[source.RecordingLabel]}
	}
	for _, fold := range v.splits.folds {
		learnt := map[[2]string]bool{}
		for _, enrolment := range fold.Enrolments {
			for _, take := range enrolment.Takes {
				learnt[origin(take)] = true
			}
		}
		for _, test := range fold.Tests {
			for _, take := range test.Takes {
				if learnt[origin(take)] && test.Attack == "" {
					return v.corpus.Takes[take].Path, true
				}
			}
		}
	}
	return "", false
}

func (v *evaluation) noteSharedRecordings(point *study.Point) {
	recording, found := v.recordingOnBothSides()
	if !found {
		return
	}
	point.Optimistic, point.SharesRecordings = true, true
	point.Warnings = append(point.Warnings, fmt.Sprintf("cuts of one recording, such as %s, are both trained on and "+
		"tested, so the results are optimistic; record each user in several sessions, and split by session", recording))
}

// modelCuts returns nil unless the takes are cuts. Its thresholds are not set yet.
func (v *evaluation) modelCuts() *pipeline.Cuts {
	cutting := v.point.Dataset.Cut
	if cutting == nil {
		return nil
	}
	return &pipeline.Cuts{Settings: *cutting, WithoutMarks: cutting.WithoutMarks(v.corpus.Takes)}
}
