// Package exchange reads and writes scores in other tools' formats.
package exchange

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"earmark/harness/internal/base/lfs"
	"earmark/harness/internal/base/slice"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// Reading says how to read score files.
type Reading struct {
	Distances bool     // smaller means more alike, so the scores are negated
	Columns   []string // as --columns names them: once for all the files, or once for each
	Histogram bool     // the second file is PyEER's histogram of impostor scores
}

// Imported is what other tools' files hold.
type Imported struct {
	Set       *score.Set    // empty if the files name no users
	Unnamed   metric.Scores // their scores in that case
	Format    string        // for people, such as "earmark's CSV"
	Digest    string        // of the files' bytes
	Simulated bool          // the files are earmark's exports of simulated data
	Warnings  []string
}

// Import reads one file of scores and their kinds, a key and its scores in either order, or genuine
// and then impostor scores. It refuses a layout that is not certain; docs/other-tools.md lists those that are.
func Import(ctx context.Context, paths []string, how Reading) (*Imported, error) {
	var files []*file
	for _, path := range paths {
		r, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer r.Close() //nolint:errcheck // it is only read
		defer context.AfterFunc(ctx, func() { _ = r.Close() })()
		files = append(files, newFile(path, r, how.Distances))
	}
	imported, err := read(files, how)
	return imported, cmp.Or(ctx.Err(), err)
}

func read(files []*file, how Reading) (*Imported, error) {
	for _, f := range files {
		if _, err := f.text.Peek(1); err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if lfs.IsPointer(f.opening) {
			return nil, fmt.Errorf("%s: %w", f.name, lfs.ErrPointer)
		}
		if bytes.IndexByte(f.opening, 0) >= 0 {
			return nil, fmt.Errorf("%s is not text; if it is compressed or a spreadsheet, unpack it or save it as text",
				f.name)
		}
		f.simulated = bytes.Contains(f.opening, []byte(simulated+"/")) ||
			strings.HasPrefix(filepath.Base(f.name), simulated+"-")
	}
	t, err := readAny(files, how)
	if err != nil {
		return nil, err
	}
	names := strings.Join(slice.Map(files, func(f *file) string { return f.name }), " and ")
	imported := &Imported{Set: &score.Set{}, Format: cmp.Or(t.format, "the columns "+t.layout.String())}
	if len(t.users) == 0 {
		imported.Unnamed = t.unnamed()
	} else if imported.Set, err = t.set(); err != nil {
		return nil, fmt.Errorf("%s: %w", names, err)
	}
	if first, second, found := lookAlikes(imported.Set.Users); found {
		files[0].warnf("%q and %q count as two users; if they are one, spell them alike", first, second)
	}
	for _, f := range files {
		imported.Digest += fmt.Sprintf("%016x", f.hash.Sum64())
		imported.Simulated = imported.Simulated || f.simulated
		imported.Warnings = append(imported.Warnings, f.warnings...)
	}
	return imported, imported.checkKinds(names)
}

func readAny(files []*file, how Reading) (*trials, error) {
	switch {
	case len(files) < 1 || len(files) > 2:
		return nil, requestErrorf("scores come in one file or two, not %d", len(files))
	case how.Histogram && (len(files) != 2 || len(how.Columns) > 0):
		return nil, requestErrorf("--histogram needs two files, genuine scores and then the histogram, " +
			"and no --columns")
	case how.Histogram:
		return readHistogram(files[0], files[1])
	case len(how.Columns) > len(files):
		return nil, requestErrorf("give --columns once, or once for each file")
	case len(how.Columns) > 0:
		return readGiven(files, how.Columns)
	case len(files) == 1:
		return readOne(files[0])
	}
	return readTwo([2]*file(files))
}

// readGiven reads files whose columns the user has named.
func readGiven(files []*file, columns []string) (*trials, error) {
	layouts := make([]layout, len(files))
	for i, f := range files {
		roles, err := parseColumns(columns[min(i, len(columns)-1)])
		if err != nil {
			return nil, err
		}
		if layouts[i], err = f.layoutGiven(roles); err != nil {
			return nil, err
		}
	}
	isKey := func(l layout) bool { return l.tellsKind() && !l.has(scoreRole) }
	isScores := func(l layout) bool { return !l.tellsKind() && (l.has(scoreRole) || l.has(scoresRole)) }
	first, last := layouts[0], layouts[len(files)-1]
	switch {
	case len(files) == 1 && first.tellsKind() && first.has(scoreRole):
		return files[0].readTrials(first, newNames())
	case len(files) == 1:
		return nil, requestErrorf("--columns: one file needs a score, and a label or else a model and a user")
	case isKey(first) && isScores(last):
		return readKeyAndScores(files[0], files[1], first, last)
	case isScores(first) && isKey(last):
		return readKeyAndScores(files[1], files[0], last, first)
	case isScores(first) && isScores(last):
		genuine, genuineErr := files[0].readTrials(first, newNames())
		impostor, err := files[1].readTrials(last, newNames())
		return genuineThenImpostor(genuine, impostor), cmp.Or(genuineErr, err)
	}
	return nil, requestErrorf("--columns: of two files, both must have scores and no labels, or one must be the key; " +
		"give it once for each, such as --columns label,model,test --columns model,test,score")
}

func readHistogram(genuineFile, histogram *file) (*trials, error) {
	l, err := genuineFile.layoutOfOneKind()
	if err != nil {
		return nil, err
	}
	histogram.distances = false
	genuine, genuineErr := genuineFile.readTrials(l, newNames())
	impostor, err := histogram.readTrials(histogram.sampleAt(0).layout("score"), newNames())
	if err = cmp.Or(genuineErr, err, impostor.expandHistogram(histogram, genuineFile.distances)); err != nil {
		return nil, err
	}
	return genuineThenImpostor(genuine, impostor), nil
}

// checkKinds refuses files that lack genuine or impostor scores, and warns of failed trials.
func (i *Imported) checkKinds(files string) error {
	var usable, failed [score.Attack + 1]int
	count := func(kind score.Kind, values ...float64) {
		for _, value := range values {
			if math.IsInf(value, -1) {
				failed[kind]++
			} else {
				usable[kind]++
			}
		}
	}
	count(score.Genuine, i.Unnamed.Genuine...)
	count(score.Impostor, i.Unnamed.Impostor...)
	for _, values := range i.Unnamed.Attacks {
		count(score.Attack, values...)
	}
	for cell := range i.Set.Cells() {
		count(cell.Kind, cell.Score)
	}
	if others := failed[score.Impostor] + failed[score.Attack]; failed[score.Genuine]+others > 0 {
		i.Warnings = append(i.Warnings, fmt.Sprintf("%s: NaN and infinitely bad scores are failed trials. "+
			"The %d genuine ones count as rejected, where Bob would leave a NaN out; the %d others are left out",
			files, failed[score.Genuine], others))
	}
	missing := "genuine"
	if usable[score.Genuine] > 0 {
		missing = "impostor"
	}
	if usable[score.Genuine] == 0 || usable[score.Impostor] == 0 {
		return fmt.Errorf("%s: there are no %s scores (read as %s), and an error rate needs both genuine and "+
			"impostor ones; if that reading is wrong, name the columns with --columns", files, missing, i.Format)
	}
	return nil
}
