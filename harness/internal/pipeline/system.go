package pipeline

import (
	"errors"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/setting"
)

// System is the system section of an experiment: one part, or a fusion of several.
type System struct {
	Input           string                          `key:"input" oneof:"audio table" help:"Which of a take's inputs is used. Left out, it is the audio where features has a preset, and otherwise the table."`
	Audio           setting.Patch[audio.Settings]   `key:"audio" help:"Overrides the experiment's audio for this system, key by key."`
	Features        *feature.Settings               `key:"features" help:"What is computed from each take. A system on a table needs none."`
	Project         *classifier.Projection          `key:"project" help:"A projection of the features, learnt from other users."`
	Classifier      *classifier.Settings            `key:"classifier" help:"How users are modelled and tests are scored."`
	Augment         []setting.Patch[audio.Settings] `key:"augment" help:"Each entry adds a copy of every training and background take, with these audio settings changed, as in [{noise: {snr: 20}}, {noise: {snr: 10}}]. Tests are never copied."`
	Normalise       *Normalisation                  `key:"normalise" help:"Score normalisation against other users."`
	Scores          setting.Path                    `key:"scores" help:"In place of features and a classifier: a trials.csv of earmark prepare, with the scores of another program."`
	UnseenImpostors bool                            `key:"unseen_impostors" help:"With scores: declares that each user's model learnt from no other enrolled user. Otherwise the verification results are marked optimistic."`
	Fuse            setting.Map[System]             `key:"fuse" help:"Named systems whose scores are added up, in place of features and a classifier."`
	Weight          float64                         `key:"weight" min:"1e-9" help:"This system's weight in a fusion. If no system has one, the weights are learnt, without using the tests."`
}

// Check implements [setting.Checker].
func (s *System) Check() error {
	if s.UnseenImpostors && s.Scores == "" {
		return setting.Errorf("unseen_impostors",
			"applies only beside scores; other systems need protocol.user_folds")
	}
	if s.Fuse != nil {
		return s.checkFusion()
	}
	if s.Scores != "" {
		if s.definesPart() || len(s.Audio.Keys) > 0 {
			return setting.Errorf("scores", "takes the place of features and a classifier; leave those out, "+
				"or replace the whole system with --set 'system={scores: FILE}'")
		}
		return nil
	}
	var problems []error
	preset := s.Features != nil && s.Features.Preset.Name != ""
	readsAudio := Part{System: *s}.ReadsAudio()
	files := s.Features != nil && s.Features.Files != ""
	switch {
	case s.Classifier == nil:
		return setting.Errorf("classifier", "is missing; {type: %s} is the simplest", classifier.Simplest)
	case preset && files:
		problems = append(problems, setting.Errorf("features.files", "give either preset or files, not both"))
	case s.Input == "audio" && !readsAudio:
		problems = append(problems, setting.Errorf("input", "audio needs features with a preset"))
	case s.Input == "table" && (preset || files || Part{System: *s}.Joins()):
		problems = append(problems, setting.Errorf("input",
			"a table's values are the features; leave out preset and files"))
	}
	if len(s.Audio.Keys) > 0 && !readsAudio {
		problems = append(problems, setting.Errorf("audio", "does not apply to a system that reads no audio"))
	}
	for _, change := range s.Augment {
		switch {
		case !readsAudio:
			problems = append(problems, setting.Errorf("augment", "does not apply to a system that reads no audio"))
		case len(change.Keys) == 0 || slices.Contains(change.Keys, "rate"):
			problems = append(problems, setting.Errorf("augment",
				"each entry changes the audio, but not its rate, as {noise: {snr: 20}} does"))
		}
	}
	if s.WinnerOnly() && s.Normalise != nil {
		problems = append(problems, setting.Errorf("classifier."+s.Classifier.Shortcut(),
			"leaves scores out, so they cannot be normalised; use exact"))
	}
	return errors.Join(problems...)
}

func (s *System) definesPart() bool {
	return s.Input != "" || s.Features != nil || s.Project != nil || s.Classifier != nil || s.Normalise != nil ||
		s.Augment != nil
}

func (s *System) checkFusion() error {
	var problems []error
	if s.definesPart() || s.Scores != "" {
		problems = append(problems, setting.Errorf("fuse",
			"input, features, project, classifier and the like belong inside each fused system, not beside fuse"))
	}
	if len(s.Fuse) < 2 {
		problems = append(problems, setting.Errorf("fuse", "needs at least two systems"))
	}
	parts := s.Parts()
	for _, part := range parts {
		if part.WinnerOnly() {
			problems = append(problems, setting.Errorf("fuse",
				"the %s of %s leaves scores out; use exact", part.Classifier.Shortcut(), part.Name))
		}
		if (part.Weight == 0) != (parts[0].Weight == 0) {
			problems = append(problems, setting.Errorf("fuse",
				"give a weight to every system, or to none so that they are learnt"))
		}
	}
	return errors.Join(problems...)
}

// Part is a system that is no fusion.
type Part struct {
	Name string // empty unless it is fused
	System
}

// Parts lists the system itself or, at any depth, the systems that it fuses.
func (s *System) Parts() []Part {
	if s.Fuse == nil {
		return []Part{{System: *s}}
	}
	var parts []Part
	for _, entry := range s.Fuse {
		for _, part := range entry.Value.Parts() {
			if part.Name != "" {
				part.Name = "." + part.Name
			}
			part.Name = entry.Name + part.Name
			part.Audio = s.Audio.Then(part.Audio)
			if entry.Value.Fuse != nil && entry.Value.Weight > 0 {
				part.Weight *= entry.Value.Weight
			}
			parts = append(parts, part)
		}
	}
	return parts
}

// LearnsWeights reports whether the system is a fusion that needs held-out scores.
func (s *System) LearnsWeights() bool { return s.Fuse != nil && s.Parts()[0].Weight == 0 }

// WinnerOnly reports whether the classifier may skip users who cannot win a test.
func (s *System) WinnerOnly() bool { return s.Classifier != nil && s.Classifier.Shortcut() != "" }

// InputKind says what the part reads of a take.
func (p Part) InputKind() InputKind {
	if p.Features == nil {
		return Table
	}
	return KindOf(*p.Features)
}

// ReadsAudio reports whether the audio settings reach the part.
func (p Part) ReadsAudio() bool { return p.InputKind() == Audio }

// LearnsFrom reports whether a user's scores depend on those others' takes.
func (p Part) LearnsFrom(others classifier.Others) bool {
	if others == classifier.BackgroundUsers && (p.Project != nil || p.Normalise != nil || p.Joins()) {
		return true
	}
	return p.Classifier != nil && p.Classifier.Fitter().Needs().Others == others
}

// BackEnd is all that decides the part's scores, given its features.
func (p Part) BackEnd() System {
	return System{Project: p.Project, Classifier: p.Classifier, Normalise: p.Normalise, Scores: p.Scores}
}

// TrainingKey is equal for parts that one call of [Train] serves.
func (p Part) TrainingKey() string {
	return p.Classifier.ChainKey() + setting.Key(System{Project: p.Project, Normalise: p.Normalise, Scores: p.Scores})
}
