package prepare

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/internal/store/npy"
	"earmark/harness/internal/store/staging"
	"earmark/harness/protocol"
)

// Handover is what another program needs to score one sweep point.
type Handover struct {
	Data    *dataset.Dataset
	Subject Subject
	Folds   []Fold

	// Features has each take's, or is nil. TestFeatures is nil unless test_audio gives the tests other ones.
	Features, TestFeatures []feature.Matrix
	Warnings               []string
}

// Fold is a fold, and the takes that it cannot use.
type Fold struct {
	protocol.Fold
	FailsTraining, FailsTest func(take int) bool
}

// Write fills a new or empty folder, whole or not at all. It returns how many trials there are.
func (h *Handover) Write(dir string) (trials int, err error) {
	rolesCSV, trialsCSV := sheet.Encode([][]string{{"fold", "id", "role"}}), sheet.Encode([][]string{trialColumns})
	written := map[string]bool{} // two draws may come out the same
	for _, fold := range h.Folds {
		if id := h.Subject.FoldID(fold.Fold); !written[id] {
			rows := fold.trialRows(id, h.Subject.Roster)
			written[id], trials = true, trials+len(rows)
			rolesCSV = append(rolesCSV, sheet.Encode(fold.roleRows(id))...)
			trialsCSV = append(trialsCSV, sheet.Encode(rows)...)
		}
	}
	return trials, staging.Folder(dir, func(dir string) error {
		return errors.Join(
			os.WriteFile(filepath.Join(dir, "folds.csv"), rolesCSV, 0o666),
			os.WriteFile(filepath.Join(dir, "trials.csv"), trialsCSV, 0o666),
			os.WriteFile(filepath.Join(dir, "takes.csv"), sheet.Encode(h.takeRows()), 0o666),
			writeFeatures(filepath.Join(dir, "features"), h.Features),
			writeFeatures(filepath.Join(dir, "test_features"), h.TestFeatures))
	})
}

func (h *Handover) takeRows() [][]string {
	header := slices.Concat([]string{"id", "path"}, dataset.Identifying)
	labels := h.Data.FurtherLabels()
	hasCuts := slices.ContainsFunc(h.Data.Takes, func(t dataset.Take) bool { return t.End > 0 })
	if hasCuts {
		header = append(header, "start", "end")
	}
	rows := [][]string{sheet.WithLabels(header, labels)}
	for id, take := range h.Data.Takes {
		row := []string{strconv.Itoa(id), take.Path, take.User, take.Session, take.Take}
		if hasCuts {
			row = append(row, seconds(take.Start.Seconds()), seconds(take.End.Seconds()))
		}
		rows = append(rows, append(row, slice.Map(labels, func(label string) string { return take.Labels[label] })...))
	}
	return rows
}

func seconds(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// roleRows leaves out the failures to acquire.
func (f Fold) roleRows(id string) (rows [][]string) {
	eachRole(f.Fold, func(take int, role string) {
		if role == test && !f.FailsTest(take) || role != test && !f.FailsTraining(take) {
			rows = append(rows, []string{id, strconv.Itoa(take), role})
		}
	})
	return rows
}

// trialRows leaves each score empty, unless the test or the claimed user's enrolment failed.
func (f Fold) trialRows(id string, r *protocol.Roster) (rows [][]string) {
	enrolled := slice.Map(f.Enrolments, func(e protocol.Enrolment) bool {
		return slices.ContainsFunc(e.Takes, func(take int) bool { return !f.FailsTraining(take) })
	})
	for _, t := range f.Tests {
		take, acquired := strconv.Itoa(t.Takes[0]), !f.FailsTest(t.Takes[0])
		for i, e := range f.Enrolments {
			if !t.Meets(e.User) {
				continue
			}
			score := ""
			if !acquired || !enrolled[i] {
				score = failedScore
			}
			rows = append(rows, []string{id, take, r.Users[e.User], score})
		}
	}
	return rows
}

// failedScore is what Python and R read as minus infinity. A spreadsheet takes "-inf" for a formula.
const failedScore = "-1e999"

// writeFeatures writes NAME.npy if every take is one vector, and otherwise NAME/ID.npy.
func writeFeatures(name string, takes []feature.Matrix) error {
	if takes == nil {
		return nil
	}
	width := slices.MaxFunc(takes, func(a, b feature.Matrix) int { return a.Width - b.Width }).Width
	if !slices.ContainsFunc(takes, func(m feature.Matrix) bool { return m.Frames > 1 }) {
		values := slices.Repeat([]float32{float32(math.NaN())}, len(takes)*width)
		for id, take := range takes {
			copy(values[id*width:], take.Data)
		}
		return os.WriteFile(name+".npy", npy.Encode(values, len(takes), width), 0o666)
	}
	if err := os.Mkdir(name, 0o777); err != nil {
		return err
	}
	for id, take := range takes {
		values := make([]float32, take.Frames*width)
		for i := range take.Width {
			for frame, value := range take.Column(i) {
				values[frame*width+i] = value
			}
		}
		file := filepath.Join(name, strconv.Itoa(id)+".npy")
		if err := os.WriteFile(file, npy.Encode(values, take.Frames, width), 0o666); err != nil {
			return err
		}
	}
	return nil
}
