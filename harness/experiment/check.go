package experiment

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"earmark/datasets"
	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/pipeline"
	"earmark/harness/metric"
	"earmark/harness/setting"
)

// decode reads one point, then checks the rules that span its sections.
func (c *checker) decode(point *Point, axes []axis) {
	before := len(c.Problems)
	point.Setup = *setting.Decode[Setup](&c.Decoder, point.node, "")
	if slices.ContainsFunc(c.Problems[before:], setting.Problem.IsKeyOfAnotherVariant) {
		c.adviseWholeSections(axes)
	}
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

// adviseWholeSections shows how to sweep types or presets that have different keys.
func (c *checker) adviseWholeSections(axes []axis) {
	for _, a := range axes {
		if section, last := a.path[:len(a.path)-1], a.path[len(a.path)-1]; last == "type" || last == "preset" {
			values := slice.Map(a.texts(), func(v string) string { return v + ": {" + last + ": " + v + "}" })
			c.Add(a.key.Position, "sweep: %s keeps the other keys of its section; to replace them too, sweep the "+
				"whole section, as in --set 'sweep.%s={%s}'", a.key.Text, strings.Join(section, "."),
				strings.Join(values, ", "))
		}
	}
}

// Check implements [setting.Checker].
func (s *Setup) Check() error {
	var problems []error
	shortened := false
	for _, part := range s.System.Parts() {
		_, reached := s.ForTests(part)
		shortened = shortened || reached || part.Scores != ""
		if training, tests := s.AudioFor(part); part.ReadsAudio() {
			problems = append(problems, blame("system.audio", training.Check()), blame("test_audio", tests.Check()))
		}
	}
	switch {
	case s.TestKeys > 0 && !shortened:
		problems = append(problems, setting.Errorf("test_keys", "applies only to features: {preset: keystrokes}"))
	case s.System.Weight > 0:
		problems = append(problems, setting.Errorf("system.weight", "applies only within fuse"))
	case s.System.WinnerOnly() && s.Protocol.NeedsAllScores():
		problems = append(problems, setting.Errorf("system.classifier."+s.System.Classifier.Shortcut(),
			"gives only accuracy, while leave-one-user-out, impostors, "+
				"attacks and attempts need every score; use exact"))
	case s.Dataset.Attacks > 0 && s.Protocol.Attacks == nil:
		problems = append(problems, setting.Errorf("dataset.attacks", "they would count as honest takes; add "+
			"attacks: {label: kind, values: [replay], target: victim} to the protocol, with mimic for typists"))
	}
	return errors.Join(append(problems, s.checkAttackRate())...)
}

// checkAttackRate refuses a headline about an attack that the protocol lacks.
func (s *Setup) checkAttackRate() error {
	kind, isAttackRate := strings.CutPrefix(s.Metrics.Headline, metric.AttackRate)
	switch attacks := s.Protocol.Attacks; {
	case !isAttackRate:
	case attacks == nil:
		return setting.Errorf("metrics.headline", "an attack rate needs protocol.attacks")
	case !slices.Contains(attacks.Values, kind):
		return setting.Errorf("metrics.headline", "%q is not among protocol.attacks.values; %s",
			kind, setting.Suggest(kind, attacks.Values))
	}
	return nil
}

func blame(key string, err error) error {
	if err == nil {
		return nil
	}
	return setting.Errorf(key, "with the experiment's audio, %v", err)
}

// findSpeech gives each noise of speech the folder of fsdd: where earmark fetch puts it, or else beside
// the experiment's own data. Where there is none, the noise says so when it is needed.
func (s *Setup) findSpeech() {
	speech := datasets.Entry{Name: "fsdd"}
	folders := []string{speech.Dir()}
	if s.Dataset.Path != "" {
		folders = append(folders, filepath.Join(string(s.Dataset.Path), "..", speech.Name))
	}
	setting.Each(s, func(noise *audio.Noise) {
		for _, folder := range folders {
			if _, err := os.Stat(folder); err == nil && noise.Type == "speech" && noise.File == "" {
				noise.File = setting.Path(folder)
			}
		}
	})
}
