// These tests count the mistakes of the checks on real data. With -v they print the figures of docs/checks.md.
package validity_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"testing"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/testenv"
	"earmark/harness/internal/validity/leak"
	"earmark/harness/internal/validity/quality"
)

// goodSets visits every public set of recordings as it is, padded and trimmed.
func goodSets(t *testing.T, visit func(name string, set []take)) {
	inAllForms := func(name string, set []take) {
		visit(name, set)
		visit(name+", padded", padded(set))
		visit(name+", trimmed and quiet", quieter(trimmed(set)))
	}
	inAllForms("digits", digits(t))
	typing := keyboards(t)
	for _, own := range slice.GroupBy(typing, func(k take) string { return k.user }) {
		visit(own[0].user, own)
	}
	inAllForms("keyboards", atRate(typing, 8000))
	visit("sweeps", read(t, "sweeps/[er]*.wav"))
	ears := responses(t)
	visit("responses", ears)
	for _, probe := range []string{"white", "chirp", "jingle"} {
		clean := played(t, ears, probe)
		for _, snr := range []float64{20, 30, 40, 50, 60, 70, 80, 90} {
			visit(fmt.Sprint(probe, " at ", snr, " dB"), noisy(clean, snr, 0))
		}
		for _, snr := range []float64{30, 80} {
			late := slice.Map(noisy(clean, snr, 0.7), func(k take) take { return k.with(stored(k.Samples)) })
			visit(fmt.Sprint(probe, " at ", snr, " dB after a pause, trimmed and quiet"), quieter(trimmed(late)))
		}
		visit(probe+", padded and quiet", quieter(padded(noisy(clean, 70, 0))))
	}
}

func TestGoodRecordingsPass(t *testing.T) {
	var failed, stopped, copies tally
	goodSets(t, func(name string, set []take) {
		training, all := measured(set)
		for _, err := range []error{quality.Scale(all), quality.Band(all, float64(set[0].Rate)/2)} {
			if stopped.add(err != nil); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		failures, ofUser := quality.Failures(training, all), map[string]tally{}
		var places []string
		for i, k := range set {
			failure, fails := failures[i]
			own := ofUser[k.user]
			own.add(fails)
			ofUser[k.user] = own
			if failed.add(fails); fails {
				places = append(places, fmt.Sprint(k.name, " (", failure, ")"))
			}
		}
		if 500*len(places) > len(set) {
			t.Errorf("%s: %d of %d takes fail: %q", name, len(places), len(set), slice.Sample(places, 5))
		}
		for user, own := range ofUser {
			if 2*own.wrong > own.all {
				t.Errorf("%s: %v takes of %s fail", name, own, user)
			}
		}
		twins := twinsOf(set)
		copies.wrong, copies.all = copies.wrong+len(twins), copies.all+len(set)
		for _, group := range slice.Sample(twins, 3) {
			t.Errorf("%s: %s and %s are among %d copies; altered: %v", name,
				set[group.Takes[0]].name, set[group.Takes[1]].name, len(twins), group.Altered)
		}
	})
	t.Logf("failed takes: %v; refusals: %v; copies: %v", failed, stopped, copies)
}

func TestRealTimingsAreNoCopiesHoweverFewAndCoarse(t *testing.T) {
	file, err := os.Open(testenv.PublicData(t, "cmu-keystroke", "DSL-StrongPasswordData.csv"))
	must(t, err)
	rows, err := csv.NewReader(file).ReadAll()
	must(t, errors.Join(err, file.Close()))
	var takes []dataset.Take
	for _, row := range rows[1:] {
		take := dataset.Take{User: row[0], Session: row[1], Path: strconv.Itoa(len(takes))}
		for _, cell := range row[3:] {
			seconds, err := strconv.ParseFloat(cell, 32)
			must(t, err)
			take.Values = append(take.Values, float32(seconds))
		}
		takes = append(takes, take)
	}
	var copies tally
	for _, columns := range []int{1, 2, 3, 5, 7, 12, 31} {
		for _, steps := range []float64{10000, 1000, 64} { // in a second: as published, and by coarser clocks
			prints := slice.Map(takes, func(take dataset.Take) leak.Print {
				tick := func(seconds float32) float32 { return float32(math.Round(float64(seconds)*steps) / steps) }
				return leak.OfValues(slice.Map(take.Values[:columns], tick))
			})
			twins := leak.Find(takes, prints)
			if copies.add(twins != nil); twins != nil {
				t.Errorf("%d columns in steps of 1/%v s: %d copies, such as %v", columns, steps, len(twins), twins[0])
			}
		}
	}
	copies.atMost(t, 0, "tables with copies")
}
