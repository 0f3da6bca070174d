// Package score holds earmark's central product, the scores of trials, and reads
// and writes them in its own format and in other tools'.
//
// Larger means more alike. NaN is "not scored": no trial, or one that a pruned search
// dropped. -Inf is a trial whose test or model failed; it is always rejected and wrong.
package score

// Set is all the scores of one sweep point.
type Set struct {
	Users  []string // in natural order
	Takes  []Take
	Tables []Table
	Pruned bool // only each test's winner can be trusted
	// Listed holds another tool's scores where they fill no table. Users is empty
	// if they came without names.
	Listed Trials
}

// Take is what scores need to know of a recording.
type Take struct {
	Path    string
	User    int // index into Set.Users
	Session string
}

// Table holds the scores of one fold or, with LeftOut, of several that share models.
type Table struct {
	Name   string // such as "train 1+2" or "repeat 1", then ", group 3"
	Split  string // the training sessions, such as "1+2", or the number of a random repeat
	Group  int    // of user_folds, from 0
	Models []Model
	Tests  []Test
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
	ID   int // equal, within a set, for models trained on the same takes
}

// Test is a row of a table.
type Test struct {
	Take    int // index into Set.Takes
	Against Against
}

// Against says which models a test meets.
type Against uint8

const (
	Everyone Against = iota // every model, its own user's among them
	Self                    // only its own user's
	Others                  // all but its own user's
)

// Meets reports whether a test of one user and a model of another, or the same, make a trial.
func (a Against) Meets(testUser, modelUser int) bool {
	return a == Everyone || (a == Self) == (testUser == modelUser)
}
