package record

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"

	"earmark/harness/internal/data/source"
)

// overview says who has done what.
type overview struct {
	Participants []participant `json:"participants"`
	PerSession   int           `json:"perSession"`
	Usual        row           `json:"usual"` // the manifest's last microphone, rate and volume
}

type participant struct {
	Code     string `json:"code"`
	Done     int    `json:"done"`
	Rejected int    `json:"rejected"`
	Last     string `json:"last"` // the time of the last good take
	Next     *step  `json:"next"` // nil when all is done
	answers  row
}

func (s *study) overview() (overview, error) {
	o := overview{Participants: []participant{}, PerSession: len(sessionOf(s.Procedure, 0, 1))}
	participants, err := s.rows(source.RecordedParticipants)
	if err != nil {
		return o, err
	}
	takes, err := s.rows(source.RecordedManifest)
	if err != nil {
		return o, err
	}
	rejected, err := s.rows(source.RecordedRejected)
	done, last, rejections := map[string]bool{}, row{}, map[string]int{}
	for _, take := range takes {
		if take["path"] == "" {
			return o, fmt.Errorf("a row of %s has no path; put it back", s.path(source.RecordedManifest))
		}
		done[take["path"]], last[take["user"]] = true, take["time"] // a spreadsheet may respell numbers, but no path
		o.Usual = row{"microphone": take["microphone"], "rate": take["rate"], "volume": take["volume"]}
	}
	for _, take := range rejected {
		rejections[take["user"]]++
	}
	for _, answers := range participants {
		user := answers["user"]
		if answers["withdrawn"] != "" || !code.MatchString(user) {
			continue
		}
		p := participant{Code: user, Rejected: rejections[user], Last: last[user], answers: answers}
		for session := range s.Sessions {
			for _, step := range sessionOf(s.Procedure, max(numberOf(user)-1, 0), session+1) {
				if done[step.file(user)] {
					p.Done++
				} else if p.Next == nil {
					p.Next = &step
				}
			}
		}
		o.Participants = append(o.Participants, p)
	}
	return o, err
}

func (s *study) participant(user string) (participant, error) {
	o, err := s.overview()
	if err != nil {
		return participant{}, err
	}
	if i := slices.IndexFunc(o.Participants, func(p participant) bool { return p.Code == user }); i >= 0 {
		return o.Participants[i], nil
	}
	return participant{}, refuse(http.StatusNotFound, "There is no such participant.")
}

func (at step) identity(user string) labels {
	return labelled("user", user, "session", strconv.Itoa(at.Session), "take", strconv.Itoa(at.Take))
}

func (at step) file(user string) string {
	return fmt.Sprintf("%s/%d/%d.wav", user, at.Session, at.Take)
}

// save stores the take that is due, as good or, with a reason, as rejected. A good take counts once the
// manifest lists it, which comes last.
func (s *study) save(t *take, reason string) error {
	p, err := s.participant(t.User)
	if err != nil {
		return err
	}
	if p.Next == nil || p.Next.Session != t.Session || p.Next.Take != t.Take {
		return refuse(http.StatusConflict, "That take has been recorded already, perhaps in another tab.")
	}
	user, at := p.Code, *p.Next
	if err := s.setAside(user, at); err != nil {
		return err
	}
	table, name, cells := source.RecordedManifest, at.file(user), slices.Clone(at.Conditions)
	if reason != "" {
		table, name = source.RecordedRejected, s.rejectedName(user, at)
		cells = append(labelled("reason", reason), cells...)
	}
	if at.Prompt != "" {
		cells = append(cells, labelled("prompt", at.Prompt)...)
	}
	for _, question := range s.Ask {
		cells = append(cells, labelled(question.Name, p.answers[question.Name])...)
	}
	if err := s.putSound(name, t.sound); err != nil {
		return err
	}
	if reason == "" && len(t.Keys) > 0 { // what was mistyped may be a real password
		if err := s.change(source.RecordedKeys, at.identity(user), t.keyRows(at.identity(user))...); err != nil {
			return err
		}
	}
	return s.change(table, nil, slices.Concat(at.identity(user), labelled("path", name), cells, t.circumstances()))
}

// setAside makes room for a take that is due. A file in its place was cut off before the manifest listed it,
// or someone has deleted its row to have it recorded again. It counts as rejected.
func (s *study) setAside(user string, at step) error {
	if !s.has(at.file(user)) {
		return nil
	}
	if err := s.change(source.RecordedKeys, at.identity(user)); err != nil {
		return err
	}
	name := s.rejectedName(user, at)
	if err := s.move(s.path(at.file(user)), name); err != nil {
		return err
	}
	cells := append(at.identity(user), labelled("path", name, "reason", "not in the manifest")...)
	return s.change(source.RecordedRejected, nil, cells)
}

func (s *study) rejectedName(user string, at step) string {
	for attempt := 1; ; attempt++ {
		name := path.Join(rejectedFolder, user, strconv.Itoa(at.Session), fmt.Sprintf("%d-%d.wav", at.Take, attempt))
		if !s.has(name) {
			return name
		}
	}
}
