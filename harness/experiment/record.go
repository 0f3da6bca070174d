package experiment

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"earmark/harness/internal/data/sheet"
	"earmark/harness/internal/data/source"
	"earmark/harness/setting"
)

// The tasks of a procedure.
const (
	ProbeTask  = "probe"
	TypingTask = "typing"
	PromptTask = "prompt"
)

// NumberAnswer stands in place of a question's choices.
const NumberAnswer = "number"

// Procedure is the record section: what each participant does.
type Procedure struct {
	Task         string                `key:"task" default:"probe" oneof:"probe typing prompt" help:"Listen to a probe, type, or do what a prompt says."`
	Probe        Probe                 `key:"probe" help:"The sound that the task probe plays."`
	Phrase       string                `key:"phrase" help:"What is typed in each take. The typed text is not shown. Without it, a take is free text."`
	Prompts      []string              `key:"prompts" help:"What to do, such as to say a word. Each is asked for in every round of takes, and becomes the label prompt."`
	Length       time.Duration         `key:"length" min:"0s" max:"5m" help:"How long a take of a prompt or of free text lasts."`
	Sessions     int                   `key:"sessions" default:"2" min:"1" max:"100" help:"Sessions for each participant."`
	Takes        int                   `key:"takes" default:"5" min:"1" max:"1000" help:"Good takes in a session, for each prompt and condition."`
	Between      string                `key:"between" help:"What the participant is told between sessions."`
	Conditions   setting.Map[[]string] `key:"conditions" help:"Labels of takes, as in {posture: [sitting, walking]}. Each session has every combination, in an order that is balanced over participants."`
	Ask          setting.Map[[]string] `key:"ask" help:"Questions that are asked once and become labels, as in {age: number, hand: [left, right]}."`
	Consent      setting.Path          `key:"consent" help:"A text file that each participant agrees to first. By default, a short general text."`
	MinSNR       float64               `key:"min_snr" default:"15" min:"-100" max:"200" unit:"dB" help:"A take is rejected if its sound stands less far above the noise."`
	MinBandwidth float64               `key:"min_bandwidth" default:"9000" min:"0" max:"96000" unit:"Hz" help:"A take is rejected if its band ends lower, as that of a Bluetooth headset does."`
}

// Probe is the sound that is played to a participant.
type Probe struct {
	Type   string        `key:"type" default:"white" oneof:"white chirp jingle" help:"White noise, an exponential sweep, or four plucked notes."`
	File   setting.Path  `key:"file" help:"A recording to play in their place, looped if it is shorter than length."`
	Length time.Duration `key:"length" default:"2s" min:"100ms" max:"40s" help:"How long it plays."`
}

// Check refuses keys that the task would ignore, and labels that a manifest cannot hold.
func (p Procedure) Check() error {
	var problems []error
	refuse := func(wrong bool, key, message string) {
		if wrong {
			problems = append(problems, setting.Errorf(key, "%s", message))
		}
	}
	timed := p.Task == PromptTask || p.Task == TypingTask && p.Phrase == ""
	refuse(timed && p.Length < 100*time.Millisecond, "length", "say how long a take lasts, as in length: 3s")
	refuse(!timed && p.Length != 0, "length", "applies only to prompts and free text; a probe has probe.length")
	refuse(p.Task != TypingTask && p.Phrase != "", "phrase", "applies only to task: typing")
	refuse(p.Task != PromptTask && p.Prompts != nil, "prompts", "applies only to task: prompt")
	refuse(p.Task == PromptTask && !areDistinct(p.Prompts), "prompts", "list what to do, each thing once")
	takes := p.Takes * max(len(p.Prompts), 1)
	for i, label := range slices.Concat(p.Conditions, p.Ask) {
		key := "ask." + label.Name
		if i < len(p.Conditions) {
			key, takes = "conditions."+label.Name, min(takes*len(label.Value), maxTakes+1)
			same := func(question setting.Entry[[]string]) bool { return question.Name == label.Name }
			refuse(slices.ContainsFunc(p.Ask, same), key, "is also a question under ask")
		} else {
			refuse(len(label.Value) == 1 && label.Value[0] != NumberAnswer, key, "write number, or list the choices")
		}
		refuse(!labelName.MatchString(label.Name), key, "a label's name has only small letters, digits and _")
		refuse(source.IsRecordedColumn(label.Name), key, "the manifest uses this name; choose another")
		refuse(!areDistinct(label.Value), key, "list its values, each once")
	}
	refuse(takes > maxTakes, "takes", "a session would have more than the limit of 10000 takes")
	return errors.Join(problems...)
}

// YAML writes the procedure without this computer's folders. It is empty for none.
func (p *Procedure) YAML() string {
	if p == nil {
		return ""
	}
	portable := *p
	for _, path := range []*setting.Path{&portable.Consent, &portable.Probe.File} {
		if *path != "" {
			*path = setting.Path(filepath.Base(string(*path)))
		}
	}
	return setting.Encode(portable).YAML()
}

func (c *checker) onlyRecord(name string) (*Experiment, error) {
	e := &Experiment{Name: name, Study: Study{Title: cmp.Or(c.root.Get("title"), &setting.Node{Text: name}).Text}}
	if section := c.root.Get("record"); section != nil {
		e.Record = setting.Decode[Procedure](&c.Decoder, section, "record")
	} else {
		c.Add(c.root.Position, "has no section record; add one, such as record: {task: probe, sessions: 2, takes: 5}")
	}
	return e, c.Err()
}

const maxTakes = 10_000

var labelName = regexp.MustCompile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\d_]*$`)

// areDistinct reports whether there are values, and each is one line that cannot be taken for another.
func areDistinct(values []string) bool {
	seen := map[string]bool{}
	for _, value := range values {
		if strings.TrimSpace(value) == "" || strings.Contains(value, "\n") || seen[sheet.Gist(value)] {
			return false
		}
		seen[sheet.Gist(value)] = true
	}
	return len(values) > 0
}
