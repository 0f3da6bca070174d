// Package record serves the page that records a study, or a take to identify.
//
// The page (page/) only plays, captures and shows. [Server] lets in those who have its address, and passes
// their requests to a [Page]. That parses each take (upload.go), judges it (check.go), and either stores it
// (study.go, takes.go, files.go) or gives it to a model (live.go). Package source reads the stored folder.
package record

import (
	"embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strconv"
	"sync"
	"time"

	"earmark/harness/experiment"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/store/staging"
	"earmark/harness/setting"
)

//go:embed page
var pageFiles embed.FS

// Page answers the requests of the page: for a study, or else for a model.
type Page struct {
	// OnDecision is told what a model has decided.
	OnDecision func(pipeline.Decision)

	title string
	checker
	study *study
	model *pipeline.Model
	claim string
	turn  sync.Mutex // one request is worked on at a time
}

// answer is the reply to every request but that for the probe.
type answer struct {
	Setup    *setup             `json:"setup,omitempty"`
	Overview *overview          `json:"overview,omitempty"`
	User     string             `json:"user,omitempty"`
	Verdict  *verdict           `json:"verdict,omitempty"`
	Decision *pipeline.Decision `json:"decision,omitempty"`
	Error    string             `json:"error,omitempty"`
}

// setup is what the page must know of the procedure.
type setup struct {
	Title    string                `json:"title"`
	Live     bool                  `json:"live"`
	Task     string                `json:"task"`
	Phrase   string                `json:"phrase"`
	Prompts  []string              `json:"prompts"`
	Seconds  float64               `json:"seconds"`
	Sessions int                   `json:"sessions"`
	Between  string                `json:"between"`
	Consent  string                `json:"consent"`
	Ask      setting.Map[[]string] `json:"ask"`
	Volume   string                `json:"volume"` // at which a model's users were recorded, if that is known
}

// refusal is an error of the request, not of the server.
type refusal struct {
	error
	status int
}

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

func (p *Page) routes() http.Handler {
	const mostForm = 64 << 10
	mux := http.NewServeMux()
	files, _ := fs.Sub(pageFiles, "page") // it refuses only a malformed name
	mux.Handle("GET /", http.FileServerFS(files))
	mux.HandleFunc("GET /probe", p.serveProbe)
	mux.Handle("GET /state", p.answering(0, p.state))
	mux.Handle("POST /check", p.answering(mostBytes(0), p.soundCheck))
	mux.Handle("POST /takes", p.answering(mostBytes(p.takeLength()), p.receive))
	if p.study != nil {
		mux.Handle("POST /participants", p.answering(mostForm, p.admit))
		mux.Handle("POST /withdrawals", p.answering(mostForm, p.withdraw))
	}
	return mux
}

// takeLength is the longest that the task lasts.
func (p *Page) takeLength() time.Duration {
	switch {
	case p.Task == experiment.ProbeTask:
		return p.probe.Duration()
	case p.Phrase != "":
		return time.Minute
	}
	return p.Length
}

// mostBytes bounds an upload: two channels at the highest rate, with time to spare and room for keys.
func mostBytes(length time.Duration) int64 {
	return int64(length.Seconds()+6)*mostRate*2*4 + 1<<20
}

func (p *Page) answering(limit int64, handle func(r *http.Request, body []byte, a *answer) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var a answer
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			err = refuse(http.StatusRequestEntityTooLarge, "That is more than a take can hold.")
		}
		if err == nil {
			err = p.work(&a, func() error { return handle(r, body, &a) })
		}
		status := http.StatusOK
		if refused, is := errors.AsType[refusal](err); is {
			status, a = refused.status, answer{Error: refused.Error()}
		} else if err != nil {
			status = http.StatusInternalServerError
			a = answer{Error: fmt.Sprintf("earmark says: %v.", staging.Cause(err))}
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(a) // the page may have gone
	})
}

// work does one request at a time, and adds the study's overview to its answer.
func (p *Page) work(a *answer, do func() error) error {
	p.turn.Lock()
	defer p.turn.Unlock()
	if p.study == nil {
		return do()
	}
	return p.study.holding(func() error {
		if err := do(); err != nil {
			return err
		}
		overview, err := p.study.overview()
		a.Overview = &overview
		return err
	})
}

func (p *Page) state(_ *http.Request, _ []byte, a *answer) error {
	a.Setup = &setup{
		Title: p.title, Live: p.model != nil, Task: p.Task, Phrase: p.Phrase, Prompts: p.Prompts,
		Seconds: p.takeLength().Seconds(), Sessions: p.Sessions, Between: p.Between, Ask: p.Ask,
	}
	if p.study != nil {
		a.Setup.Consent = p.study.consent
	} else {
		a.Setup.Volume = p.model.Live.Volume
	}
	return nil
}

func (p *Page) serveProbe(w http.ResponseWriter, r *http.Request) {
	rate, err := strconv.Atoi(r.FormValue("rate"))
	if err != nil || rate < leastRate || rate > mostRate || p.Task != experiment.ProbeTask {
		http.Error(w, "There is no probe at that rate.", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_ = binary.Write(w, binary.LittleEndian, p.played(rate, r.Form.Has("trial")).Samples) // the page may have gone
}

func (p *Page) soundCheck(_ *http.Request, body []byte, a *answer) error {
	t, err := parseTake(body)
	if err == nil {
		a.Verdict = new(p.check(t, true))
	}
	return err
}

func (p *Page) receive(r *http.Request, body []byte, a *answer) error {
	t, err := parseTake(body)
	if err != nil {
		return err
	}
	if p.Task != experiment.TypingTask {
		t.Keys = nil
	}
	a.Verdict = new(p.check(t, false))
	if p.study != nil {
		return p.study.save(t, a.Verdict.Reason)
	}
	if a.Verdict.Reason == "" {
		a.Decision, err = p.identify(r.Context(), t)
	}
	return err
}

// form is what the page says of a participant.
type form struct {
	User    string
	Agreed  bool
	Answers row
}

func (p *Page) admit(_ *http.Request, body []byte, a *answer) (err error) {
	var f form
	if json.Unmarshal(body, &f) != nil || !f.Agreed {
		return refuse(http.StatusBadRequest, "Nothing is recorded without consent.")
	}
	a.User, err = p.study.admit(f.Answers)
	return err
}

func (p *Page) withdraw(_ *http.Request, body []byte, _ *answer) error {
	var f form
	if json.Unmarshal(body, &f) != nil {
		return refuse(http.StatusBadRequest, "Say who withdraws.")
	}
	return p.study.withdraw(f.User)
}
