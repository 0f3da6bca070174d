package prepare

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/internal/data/sheet"
	"earmark/harness/protocol"
)

// Trials is a trials.csv that another program has filled in.
type Trials struct {
	sheet                    *sheet.Sheet
	fold, id, claimed, score int // columns
	byFold                   map[string][]sheet.Row
}

// ErrNoSuchFold is the error of trials that were prepared for other folds.
var ErrNoSuchFold = errors.New("was prepared for other folds")

// ReadTrials reads the file. Its rows and columns may have any order, and further columns are passed over.
func ReadTrials(path string) (*Trials, error) {
	s, at, err := sheet.ReadColumns(path, trialColumns,
		`; this should be the trials.csv of "earmark prepare", with its scores filled in`)
	if err != nil {
		return nil, err
	}
	t := &Trials{s, at[0], at[1], at[2], at[3], map[string][]sheet.Row{}}
	for _, row := range s.Rows {
		id := wholeNumber(row.Cells[t.fold])
		t.byFold[id] = append(t.byFold[id], row)
	}
	return t, s.CheckCommas([]int{t.score})
}

// wholeNumber undoes the ".0" of a program that read a whole number as a float.
func wholeNumber(cell string) string { return strings.TrimSuffix(cell, ".0") }

// CheckFolds refuses rows of any folds but these.
func (t *Trials) CheckFolds(ids map[string]bool) error {
	for _, row := range t.sheet.Rows {
		if !ids[wholeNumber(row.Cells[t.fold])] {
			return t.sheet.Errorf(row, "these scores belong to other sound or other folds: the data, audio, "+
				`test_audio, protocol, seed or release differs from that of "earmark prepare"; prepare it again`)
		}
	}
	return nil
}

// Scores returns a fold's, test by test and one for each enrolment. Every trial has to be there, once.
func (t *Trials) Scores(s Subject, fold protocol.Fold) ([]float64, error) {
	id, r := s.FoldID(fold), s.Roster
	if t.byFold[id] == nil {
		return nil, fmt.Errorf("%s %w: it has no trial of the fold %s (%s)", t.sheet.Name, ErrNoSuchFold, id, fold.Name)
	}
	rowOf, columnOf := map[string]int{}, claimedColumns(r, fold)
	for i, test := range fold.Tests {
		rowOf[strconv.Itoa(test.Takes[0])] = i
	}
	models := len(fold.Enrolments)
	scores, lines := slices.Repeat([]float64{math.NaN()}, len(fold.Tests)*models), make([]int32, len(fold.Tests)*models)
	for _, row := range t.byFold[id] {
		take, claimed := row.Cells[t.id], row.Cells[t.claimed]
		i, isTest := rowOf[wholeNumber(take)]
		j, isEnrolled := columnOf[claimed]
		if !isTest || !isEnrolled || !fold.Tests[i].Meets(fold.Enrolments[j].User) {
			return nil, t.sheet.Errorf(row, "the fold %s has no trial of take %s against the user %q; "+
				"change only the column score, and read claimed as text", id, take, claimed)
		}
		cell := i*models + j
		if lines[cell] > 0 {
			return nil, t.sheet.Errorf(row, "this trial is also on line %d; give each once", lines[cell])
		}
		score, ok := parseScore(row.Cells[t.score])
		if !ok {
			return nil, t.sheet.Errorf(row, "the score is %q; give a number, or -inf for a trial that failed",
				row.Cells[t.score])
		}
		scores[cell], lines[cell] = score, int32(row.Line)
	}
	for cell, line := range lines {
		test, user := fold.Tests[cell/models], fold.Enrolments[cell%models].User
		if line == 0 && test.Meets(user) {
			return nil, fmt.Errorf("%s: the trial of take %d against the user %q in the fold %s is missing; "+
				"keep every row, with -inf for a trial that failed", t.sheet.Name, test.Takes[0], r.Users[user], id)
		}
	}
	return scores, nil
}

// claimedColumns knows each enrolled user by name. Where that leaves no doubt, it also knows
// them as a CSV file spells a formula, and as a program that took 007 for a number writes it back.
func claimedColumns(r *protocol.Roster, fold protocol.Fold) map[string]int {
	spellings := func(name string) []string {
		if number, err := strconv.Atoi(name); err == nil {
			return slices.Compact([]string{"'" + name, name, strconv.Itoa(number)})
		}
		return []string{"'" + name, name}
	}
	owners := map[string]int{}
	for _, name := range r.Users {
		for _, spelling := range spellings(name) {
			owners[spelling]++
		}
	}
	columns := map[string]int{}
	for i, e := range fold.Enrolments {
		for _, spelling := range spellings(r.Users[e.User]) {
			if owners[spelling] == 1 || spelling == r.Users[e.User] {
				columns[spelling] = i
			}
		}
	}
	return columns
}

func parseScore(cell string) (float64, bool) {
	if slices.Contains([]string{failedScore, "-inf", "-infinity"}, strings.ToLower(cell)) {
		return math.Inf(-1), true
	}
	return sheet.Number(cell)
}
