package record

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/internal/data/simulate"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/store/staging"
	"earmark/harness/setting"
)

const (
	probeRate      = 48000
	rejectedFolder = "rejected"
	generalConsent = `This study records sound from you, to find out how well people can be recognised by it.

Such recordings may identify you. They are stored under a code, not under your name, with your answers below.

You may stop at any time. If you withdraw, your recordings and answers are deleted.`
	keysConsent = "\n\nThe keys that you press during a take are stored too. Do not type anything private."
)

// study keeps the takes of a procedure in a folder. The folder's tables are its only memory, so that a
// restart, a second tab and a second server all see the same.
type study struct {
	folder
	*experiment.Procedure
	consent string
}

// OpenStudy begins a study in a new or empty folder, or goes on with the one that lies there.
func OpenStudy(dir string, e *experiment.Experiment) (*Page, error) {
	s := &study{folder: folder(dir), Procedure: e.Record}
	if err := s.readConsent(); err != nil {
		return nil, err
	}
	if !source.IsRecorded(dir) {
		if err := staging.Folder(dir, s.begin); err != nil {
			return nil, err
		}
	}
	if err := s.checkProcedure(); err != nil {
		return nil, err
	}
	_ = os.Chmod(dir, 0o700) // some file systems have no owners
	page := &Page{title: e.Title, checker: checker{Procedure: e.Record}, study: s}
	if s.Task == experiment.ProbeTask {
		probe, err := audio.Read(s.path(source.RecordedProbe), nil)
		if err != nil {
			return nil, err
		}
		page.probe = probe.Mono()
	}
	return page, s.holding(s.repair)
}

func (s *study) readConsent() error {
	s.consent = generalConsent
	if s.Task == experiment.TypingTask {
		s.consent += keysConsent
	}
	if s.Consent == "" {
		return nil
	}
	content, err := sheet.ReadFile(string(s.Consent))
	if err != nil {
		return fmt.Errorf("record.consent: %w", err)
	}
	s.consent, err = sheet.Text(string(s.Consent), content, "save it as plain text in UTF-8")
	if err == nil && strings.TrimSpace(s.consent) == "" {
		err = fmt.Errorf("record.consent: %s is empty", s.Consent)
	}
	return err
}

// section is the procedure as the folder stores it.
func (s *study) section() *setting.Node {
	section, _ := setting.Parse([]byte(s.YAML()), setting.Source{})
	return section
}

func (s *study) begin(dir string) error {
	if s.Task == experiment.ProbeTask {
		rendering := simulate.Rendering{Probe: s.Probe.Type, ProbeFile: s.Probe.File, Length: s.Probe.Length}
		renderer, err := simulate.NewRenderer(rendering, 1)
		if err != nil {
			return err
		}
		probe := audio.Recording{Rate: probeRate, Channels: [][]float32{renderer.Probe(probeRate).Samples}}
		if err := folder(dir).putSound(source.RecordedProbe, probe); err != nil {
			return err
		}
	}
	marker := new(setting.Node).With([]string{"record"}, s.section(), setting.Position{})
	text := fmt.Sprintf("# earmark record made this folder.\nformat: %d\n%s", source.RecordedFormat, marker.YAML())
	return folder(dir).putText(source.RecordedMarker, []byte(text))
}

// checkProcedure refuses a change that would make new takes unlike the old ones.
func (s *study) checkProcedure() error {
	begun, err := source.ReadProcedure(string(s.folder))
	if err != nil {
		return err
	}
	for _, key := range []string{"task", "probe", "phrase", "prompts", "length", "takes", "conditions", "ask"} {
		unset := setting.Text("unset", setting.Position{})
		was, is := cmp.Or(begun.Get(key), unset).String(), cmp.Or(s.section().Get(key), unset).String()
		if was != is {
			return fmt.Errorf("%s was begun with record.%s as %s, not %s; go on with that, or choose a new folder",
				s.folder, key, was, is)
		}
	}
	return nil
}

// holding keeps every other request and process out of the folder.
func (s *study) holding(do func() error) error {
	release, err := staging.Hold(string(s.folder))
	if err != nil {
		return err
	}
	defer release()
	return do()
}

// repair completes or undoes what a killed process or a full disk left half done.
func (s *study) repair() error {
	staging.Tidy(string(s.folder))
	participants, err := s.rows(source.RecordedParticipants)
	for _, p := range participants {
		if p["withdrawn"] != "" && code.MatchString(p["user"]) {
			err = cmp.Or(err, s.erase(p["user"]))
		}
	}
	if err != nil {
		return err
	}
	overview, err := s.overview()
	for _, p := range overview.Participants {
		if p.Next != nil {
			err = cmp.Or(err, s.setAside(p.Code, *p.Next))
		}
	}
	return err
}

// code is the form of participants' codes, which alone become names of folders.
var code = regexp.MustCompile(`^p(\d{2,6})$`)

func numberOf(user string) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(user, "p")) // 0 for what is no code
	return n
}

func now() string { return time.Now().Format(time.RFC3339) }

// admit gives a new participant the next code. That of someone who withdrew is not given again.
func (s *study) admit(answers row) (string, error) {
	participants, err := s.rows(source.RecordedParticipants)
	if err != nil {
		return "", err
	}
	last := 0
	for _, p := range participants {
		last = max(last, numberOf(p["user"]))
	}
	user := fmt.Sprintf("p%02d", last+1)
	if s.has(path.Join(user, "1")) {
		return "", fmt.Errorf("%s has takes, but no row in %s; put it back", user, source.RecordedParticipants)
	}
	cells := labelled("user", user, "consented", now(), "withdrawn", "")
	for _, question := range s.Ask {
		answer := answers[question.Name]
		_, isNumber := sheet.Number(answer)
		valid := slices.Contains(question.Value, answer)
		if len(question.Value) == 1 {
			valid = isNumber
		}
		if !valid && answer != "" {
			return "", refuse(http.StatusBadRequest, "That is no answer to the question %s.", question.Name)
		}
		cells = append(cells, labelled(question.Name, answer)...)
	}
	if err := s.putText(path.Join(user, "consent.txt"), []byte(s.consent)); err != nil {
		return "", err
	}
	return user, s.change(source.RecordedParticipants, nil, cells)
}

// withdraw leaves only the code and the day. It notes them first, so that repair can complete the rest.
func (s *study) withdraw(user string) error {
	p, err := s.participant(user)
	if err != nil {
		return err
	}
	left := labelled("user", p.Code, "withdrawn", time.Now().Format(time.DateOnly))
	if err := s.change(source.RecordedParticipants, left[:1], left); err != nil {
		return err
	}
	return s.erase(p.Code)
}

func (s *study) erase(user string) error {
	err := cmp.Or(os.RemoveAll(s.path(user)), os.RemoveAll(s.path(path.Join(rejectedFolder, user))))
	for _, table := range []string{source.RecordedManifest, source.RecordedKeys, source.RecordedRejected} {
		err = cmp.Or(err, s.change(table, labelled("user", user)))
	}
	return err
}
