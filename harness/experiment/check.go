package experiment

import (
	"errors"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/internal/pipeline"
	"earmark/harness/setting"
)

// decode reads one point, then checks the rules that span its sections.
func (c *checker) decode(point *Point, axes []axis) {
	before := len(c.Problems)
	point.Setup = *setting.Decode[Setup](&c.Decoder, point.node, "")
	if len(c.Problems) > before {
		return
	}
	point.findSpeech()
	audioParts := slices.DeleteFunc(point.System.Parts(), func(part pipeline.Part) bool { return !part.ReadsAudio() })
	for _, a := range axes {
		reached := func(part pipeline.Part) bool {
			return len(a.path) == 1 || !slices.Contains(part.Audio.Keys, a.path[1])
		}
		switch {
		case len(audioParts) == 0 && (a.path[0] == "audio" || a.path[0] == "test_audio"):
			c.Add(a.key.Position, "sweep: %s does not apply: "+
				"audio settings cannot reach features from files or a table", a.key.Text)
		case a.path[0] == "audio" && !slices.ContainsFunc(audioParts, reached):
			c.Add(a.key.Position, "sweep: %s does not apply: the system's own audio overrides it", a.key.Text)
		}
	}
}

// Check implements [setting.Checker].
func (s *Setup) Check() error {
	var problems []error
	for _, part := range s.System.Parts() {
		if part.LearnsFrom(classifier.BackgroundUsers) && s.Protocol.UserFolds == 0 {
			problems = append(problems, setting.Errorf("system",
				"learns from background users, and there are none; set protocol.user_folds, to 2 or more"))
		}
		if training, tests := s.AudioFor(part); part.ReadsAudio() {
			problems = append(problems, blame("system.audio", training.Check()), blame("test_audio", tests.Check()))
		}
	}
	switch {
	case s.System.Weight > 0:
		problems = append(problems, setting.Errorf("system.weight", "applies only within fuse"))
	case s.System.WinnerOnly() && (s.Protocol.Traits().LeavesOut || s.Protocol.Traits().ChoosesImpostors):
		problems = append(problems, setting.Errorf("system.classifier.search", "pruned gives only accuracy, "+
			"while leave-one-user-out and impostors need every score; use exact"))
	case s.System.LearnsWeights() && s.Protocol.Traits().LeavesOut && s.Protocol.UserFolds == 0:
		problems = append(problems, setting.Errorf("system.fuse", "under leave-one-user-out every enrolled user "+
			"is also a stranger, so the weights need other users to be learnt from; "+
			"set protocol.user_folds, or give each system a weight"))
	}
	return errors.Join(problems...)
}

func blame(key string, err error) error {
	if err == nil {
		return nil
	}
	return setting.Errorf(key, "with the experiment's audio, %v", err)
}
