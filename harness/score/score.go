// Package score holds earmark's central product, the scores of trials.
//
// Larger means more alike. NaN is "not scored": no trial, or one that was not
// needed to find the winner. -Inf is a trial whose test or model failed; see [Kind.Counts].
package score

import (
	"slices"
	"strings"
)

// Set is all the scores of one sweep point.
type Set struct {
	Users      []string // in natural order
	Takes      []Take
	Tables     []Table
	WinnerOnly bool // only each test's winner can be trusted
}

// Take is what scores need to know of a recording.
type Take struct {
	Path    string
	User    int // index into Set.Users
	Session string
	Take    string
	Labels  map[string]string // all further labels
}

// HasAttacks reports whether any test is an attack.
func (s *Set) HasAttacks() bool {
	return slices.ContainsFunc(s.Tables, func(t Table) bool {
		return slices.ContainsFunc(t.Tests, func(test Test) bool { return test.Attack != "" })
	})
}

// Mixed is the value of a label in which a test's takes differ.
const Mixed = "(mixed)"

// Label returns the value that a test's takes have for user, session, take or a further label.
func (s *Set) Label(test *Test, name string) string {
	of := func(i int) string {
		switch take := &s.Takes[i]; strings.ToLower(name) {
		case "user":
			return s.Users[take.User]
		case "session":
			return take.Session
		case "take":
			return take.Take
		default:
			if value, ok := take.Labels[name]; ok {
				return value
			}
			return take.Labels[strings.ToLower(name)] // a label from a column has its name in lower case
		}
	}
	value := of(test.Takes[0])
	if slices.ContainsFunc(test.Takes[1:], func(i int) bool { return of(i) != value }) {
		return Mixed
	}
	return value
}

// Table holds the scores of one fold or, with LeftOut, of several that share models.
type Table struct {
	Name      string // such as "train 1+2" or "repeat 1", then ", group 3"
	Split     string // the training sessions, such as "1+2", or the number of a random repeat
	SplitName string // Name without the group
	Group     int    // of user_folds, from 0
	Models    []Model
	Tests     []Test
	// LeftOut has one user for each leave-one-user-out fold. In that fold the user's model,
	// if the table has one, is absent, and all the user's tests are a stranger's. The
	// fold's other tests are those that are against Everyone.
	LeftOut []int
	Scores  []float64 // test by test, one for each model
}

// Row returns one test's scores.
func (t *Table) Row(test int) []float64 {
	return t.Scores[test*len(t.Models) : (test+1)*len(t.Models)]
}

// Model is a column of a table. A table has at most one for each user.
type Model struct {
	User int
	ID   int // equal, within a set, for models whose trials count only where they first appear
}

// Test is a row of a table.
type Test struct {
	Takes  []int  // indices into Set.Takes; more than one where attempts are pooled
	User   int    // who gave it or, for an attack, its target
	Attack string // the kind of attack, such as "replay"; empty for an honest test
	Claims Claims
}

// Claims says which users a test claims to be, and so which models it meets.
type Claims uint8

// The claims that a test can make.
const (
	Everyone Claims = iota // every model, its own user's among them
	Own                    // only its own user's
	Others                 // all but its own user's
)

// Kind is what a trial is.
type Kind uint8

// The kinds of trial.
const (
	NoTrial  Kind = iota // the test does not meet the model
	Genuine              // the user claims to be themselves
	Impostor             // another user's ordinary take
	Attack               // a take that was made to pass as the user's
)

// Meets reports whether the test is tried against a user's model.
func (t Test) Meets(modelUser int) bool {
	return t.Claims == Everyone || (t.Claims == Own) == (t.User == modelUser)
}

// Kind returns the kind of the trial of this test against a user's model.
func (t Test) Kind(modelUser int) Kind {
	switch {
	case !t.Meets(modelUser):
		return NoTrial
	case t.Attack != "":
		return Attack
	case t.User == modelUser:
		return Genuine
	}
	return Impostor
}

// Equal reports whether two tests are the same.
func (t Test) Equal(other Test) bool {
	return slices.Equal(t.Takes, other.Takes) &&
		t.User == other.User && t.Attack == other.Attack && t.Claims == other.Claims
}

// Genuine says of each of the table's scores whether its trial is genuine.
func (t *Table) Genuine() []bool {
	genuine := make([]bool, 0, len(t.Tests)*len(t.Models))
	for _, test := range t.Tests {
		for _, model := range t.Models {
			genuine = append(genuine, test.Kind(model.User) == Genuine)
		}
	}
	return genuine
}
