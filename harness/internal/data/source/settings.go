package source

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"earmark/datasets"
	"earmark/harness/audio"
	"earmark/harness/internal/data/simulate"
	"earmark/harness/setting"
)

// DefaultPattern is the layout of a folder whose pattern is not given.
const DefaultPattern = "{user}/{session}/{take}.wav"

// Settings is the dataset section of an experiment.
type Settings struct {
	Simulate string       `key:"simulate" oneof:"skull keystroke" help:"A built-in simulated dataset, with the same numbers of users and takes as its paper."`
	Users    int          `key:"users" min:"0" max:"10000" help:"How many users to simulate. 0 means as many as the paper had."`
	Attacks  int          `key:"attacks" min:"0" max:"1000" help:"How many attacks to simulate on each user: replays of skulls, or mimics of typists. The takes then have the labels kind (honest, replay or mimic) and victim."`
	Path     setting.Path `key:"path" help:"A folder of recordings, or a CSV or .xlsx table with one feature vector in each row."`
	Manifest setting.Path `key:"manifest" help:"A CSV or .xlsx file with the columns path and user and, if wanted, session, take, start, end and further labels. Its paths are relative to it."`
	Root     string       `key:"root" help:"The folder in which a manifest's paths begin, relative to the manifest. By default, the manifest's own."`
	Name     string       `key:"name" help:"A public dataset whose layout earmark knows; earmark list names them. It is read from path, or else from datasets/NAME."`

	Pattern string           `key:"pattern" help:"How a file's path gives its labels; by default {user}/{session}/{take}.wav. Any other {name} is a further label, * skips text, ** skips folders too, and .wav stands for any sound file. With .csv or .xlsx, the files are read as one table. Or a regular expression with named groups, such as (?P<user>[a-z]+)(?P<take>[0-9]+)."`
	Exclude []string         `key:"exclude" help:"Files and folders to leave out, by name or by path within the dataset; * and ** skip text as in a pattern."`
	Raw     *audio.RawFormat `key:"raw" help:"The format of files that have no header."`
	Columns Columns          `key:"columns" help:"What the columns of the manifest or table mean."`
	Sheets  []string         `key:"sheets" help:"The sheet or sheets to read, where a workbook has several. Each row gets the label sheet."`
	Table   string           `key:"table" help:"A CSV or .xlsx table to join to the recordings on user, session and take, as a second input. Its path is relative to the dataset's folder. Simulated data brings its own."`
	Keys    setting.Path     `key:"keys" help:"A key log, alone or beside recordings: a table with the columns key, down and up, or key, event and time; or a folder of those; or their names, such as logs/{user}/{session}.csv or {path}.keys. Beside recordings, keys.csv in their folder is read unasked."`

	Lookalikes string `key:"lookalikes" oneof:"same different" help:"Whether users or sessions that differ only in case, accents or punctuation, such as Ann and ann., are the same. Without it they are an error."`

	Select   setting.Map[[]string] `key:"select" help:"Keep only the takes whose labels have one of these values, as in {device: [phone, laptop]}."`
	Cut      *Cutting              `key:"cut" help:"Cut each recording into takes: at windows, at the key presses that are heard or logged, or at the marks of a label file."`
	Sessions *Sessions             `key:"sessions" help:"Make sessions from blocks of takes, or from dates."`
	Render   *simulate.Rendering   `key:"render" help:"Treat the files as impulse responses, and render recordings from them."`
	Probe    setting.Path          `key:"probe" help:"A file of the sound that was played. The preset response needs it, and the report draws it beside the spectra of the users."`
}

// Columns says what the columns of a manifest or table mean. Case and spaces in their names do not matter.
type Columns struct {
	User     string   `key:"user" help:"The column of users, unless it has a usual name: user, subject, speaker, spk_id, participant."`
	Session  string   `key:"session" help:"The column of sessions, unless it has a usual name: session, sessionIndex, visit."`
	Take     string   `key:"take" help:"The column of takes, unless it has a usual name: take, rep, repetition, trial."`
	Path     string   `key:"path" help:"A manifest's column of files, unless it has a usual name: path, file, filename."`
	Start    string   `key:"start" help:"A manifest's column of start times, unless it is named start. A time is in seconds, or like 500ms or 1:02.5."`
	End      string   `key:"end" help:"A manifest's column of end times, unless it is named end."`
	Duration string   `key:"duration" help:"A manifest's column of durations, in place of end, unless it is named duration."`
	TimeUnit string   `key:"time_unit" oneof:"s ms us ns ticks samples" help:"What a manifest's or a key log's times count; a tick is 100 ns. A log's holds usually settle it. For a manifest it is seconds, unless the column's name says otherwise, as start_ms does, or the manifest is SpeechBrain's."`
	Values   []string `key:"values" help:"A table's columns that make the feature vector; * skips text. By default, all columns of numbers but those named like a label, as user_id, target and recorded_at are. The others are further labels."`
	Labels   []string `key:"labels" help:"A table's columns that are further labels although they hold numbers."`
}

// Check holds the keys to one source and a usable pattern.
func (s Settings) Check() error {
	var problems []error
	refuse := func(wrong bool, key, message string) {
		if wrong {
			problems = append(problems, setting.Errorf(key, "%s", message))
		}
	}
	const oneSource = "a dataset has one source: simulate, path, manifest or name"
	onDisk := s.Path != "" || s.Manifest != "" || s.Name != "" || s.Keys != ""
	if s.Simulate == "" && !onDisk {
		problems = append(problems, errors.New("say where the data is, with simulate, path, manifest, keys or name"))
	}
	refuse(s.Simulate != "" && onDisk, "simulate", oneSource)
	refuse(s.Manifest != "" && (s.Path != "" || s.Name != ""), "manifest", oneSource)
	refuse(s.Root != "" && s.Manifest == "", "root", "applies only to a manifest")
	refuse(s.Attacks != 0 && s.Simulate == "", "attacks",
		"applies only to simulate; name real ones in protocol.attacks")
	refuse(s.Users != 0 && s.Simulate == "", "users",
		"applies only to simulate; choose among real users with select: {user: [...]}")
	refuse(s.Pattern != "" &&
		s.Manifest != "", "pattern", "does not apply to a manifest, whose columns give the labels")
	refuse(s.Simulate != "" && (s.Columns.Values != nil || s.Columns.Labels != nil), "columns",
		"chooses among a file's columns; write the simulated data with earmark simulate, and give its path")
	refuse(s.Render != nil && s.Simulate != "", "render", "needs impulse responses, and simulate makes recordings")
	refuse(s.Render != nil &&
		s.Probe != "", "probe", "is known when takes are rendered; play a file with render.probe_file")
	if _, err := datasets.Find(s.Name); s.Name != "" && err != nil {
		refuse(true, "name", err.Error())
	}
	if err := CheckPattern(s.Pattern); err != nil {
		refuse(true, "pattern", err.Error())
	}
	for _, choice := range s.Select {
		refuse(len(choice.Value) == 0, "select."+choice.Name, "lists no value, so it would leave no take")
	}
	return errors.Join(problems...)
}

// CheckPattern says what is wrong with a pattern. The empty one stands for the default.
func CheckPattern(text string) error {
	_, err := parsePattern(cmp.Or(text, DefaultPattern))
	return err
}

// At returns the settings for data of the same layout that lies at path.
func (s Settings) At(path string) Settings {
	s.Simulate, s.Users, s.Attacks = "", 0, 0
	if IsRecorded(path) { // which has a layout of its own
		s.Manifest, s.Root, s.Name, s.Pattern, s.Probe, s.Raw, s.Render = "", "", "", "", "", nil, nil
		s.Keys, s.Columns = "", Columns{Values: s.Columns.Values, Labels: s.Columns.Labels}
	}
	if s.keysAlone() {
		s.Keys = setting.Path(path)
		return s
	}
	within, err := filepath.Rel(string(s.Path), string(s.Keys))
	if err == nil && s.Keys != "" && filepath.IsLocal(within) {
		s.Keys = setting.Path(filepath.Join(path, within))
	}
	if s.Manifest == "" {
		s.Path = setting.Path(path)
		return s
	}
	if isDir(path) {
		path = filepath.Join(path, filepath.Base(string(s.Manifest)))
	}
	s.Manifest = setting.Path(path)
	return s
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
