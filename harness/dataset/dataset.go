// Package dataset describes takes: who made each one in which session, its further labels, and its
// inputs, which are a sound, a row of a table, logged keys, or several of those.
package dataset

import (
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
)

// Dataset is a list of takes in natural order of user, session and take.
type Dataset struct {
	Name      string // for people: a catalogue name, a folder or "simulated skulls"
	Takes     []Take
	Columns   []string // the names of each take's Values
	Simulated bool     // embedded, or written by the simulator and read back
	Probe     Source   // the stimulus that was played, where it is known
	Credit    string   // citation and licence of public data
	Excluded  int      // files and rows that the settings leave out
	Warnings  []string

	Collection *Collection // nil unless earmark record made it
}

// Collection is how earmark record collected a dataset.
type Collection struct {
	Procedure string         `json:"procedure"` // the record section, as YAML
	Rejected  map[string]int `json:"rejected"`  // takes, by the reason
	Withdrawn int            `json:"withdrawn"` // participants
}

// Rejections counts the rejected takes.
func (c *Collection) Rejections() (n int) {
	for _, count := range c.Rejected {
		n += count
	}
	return n
}

// Take is one recording of one user. No two have the same user, session and take.
type Take struct {
	User, Session, Take string
	Labels              map[string]string // all further labels
	Path                string            // with slashes, relative to the dataset; "FILE:LINE" for a table's row
	Start, End          time.Duration     // its place in a longer file; both 0 for a whole file
	Audio               Source            // nil where there is only a table or a key log
	Values              []float32         // its row of the table, or nil
	Keys                []Key             // in the order of their presses; nil where there is no key log
	Failure             string            // why it is known to be a failure to acquire, such as "no presses"
}

// Key is one logged use of a key. Its times are in seconds, on the logger's clock.
type Key struct {
	Name     string
	Down, Up float64 // Up is NaN where the release was not logged
}

// Place says where the take lies, for messages.
func (t Take) Place() string {
	if t.End == 0 {
		return t.Path
	}
	return fmt.Sprintf("%s (%v to %v)", t.Path, t.Start, t.End)
}

// Identity names the take by its labels, for messages.
func (t Take) Identity() string {
	return fmt.Sprintf("take %q of user %q in session %q", t.Take, t.User, t.Session)
}

// Source yields a take's sound on demand, so that memory never holds it all.
// It is safe for concurrent use, and its errors name the file.
type Source interface {
	// Digest changes whenever Load's result would, and costs far less.
	Digest() (xxh3.Uint128, error)
	// Load fails if the file has changed since Digest read it.
	Load() (audio.Recording, error)
}

// Rendered is a [Source] made from an impulse response. The leak check compares the responses, not the sounds.
type Rendered interface {
	Response() Source
}
