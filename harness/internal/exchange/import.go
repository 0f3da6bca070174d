// Package exchange reads and writes scores in other tools' formats.
package exchange

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"earmark/harness/internal/base/lfs"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/internal/study"
)

// Reading says how to read score files.
type Reading struct {
	Distances  bool     // smaller means more alike, so the scores are negated
	Columns    []string // as --columns names them: once for all the files, or once for each
	Subset     string   // the one to evaluate, where a column names several
	Sheet      string   // the one to read, where a workbook has several
	Lookalikes string   // whether users such as Ann and ann are the same or different
	Histogram  bool     // the second file is PyEER's histogram of impostor scores
}

// Evaluate measures, as a run of one point, a file of scores and their kinds, a key and its scores in either order,
// or genuine and then impostor scores. It refuses columns that are not certain; docs/other-tools.md lists those
// that are.
func Evaluate(ctx context.Context, paths []string, how Reading) (*study.Result, error) {
	var files []*file
	for _, path := range paths {
		r, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer r.Close() //nolint:errcheck // it is only read
		defer context.AfterFunc(ctx, func() { _ = r.Close() })()
		f, err := openFile(r, how)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	run, err := measure(files, how)
	return run, cmp.Or(ctx.Err(), err)
}

// openFile reads as far as the opening.
func openFile(opened *os.File, how Reading) (*file, error) {
	var sheets []string
	if how.Sheet != "" {
		sheets = []string{how.Sheet}
	}
	content, warnings, err := sheet.Unpack(opened, sheets, countKnown)
	if _, several := errors.AsType[*sheet.SeveralSheets](err); several {
		return nil, fmt.Errorf("%w; name one with --sheet", err)
	}
	if err != nil {
		return nil, err
	}
	f := newFile(opened.Name(), content, how)
	f.warnings = warnings
	if info, err := opened.Stat(); err == nil {
		const mostExpected = 1 << 26
		lineBytes := max(len(f.opening)/(1+bytes.Count(f.opening, []byte("\n"))), 2)
		f.expectedLines = int(min(info.Size()/int64(lineBytes), mostExpected))
	}
	return f, nil
}

func read(files []*file, how Reading) (*trials, error) {
	for _, f := range files {
		if _, err := f.text.Peek(1); err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if lfs.IsPointer(f.opening) {
			return nil, fmt.Errorf("%s: %w", f.name, lfs.ErrPointer)
		}
		if bytes.IndexByte(f.opening, 0) >= 0 {
			return nil, fmt.Errorf("%s is not text; if it is compressed, unpack it", f.name)
		}
	}
	switch {
	case len(files) < 1 || len(files) > 2:
		return nil, requestErrorf("scores come in one file or two, not %d", len(files))
	case how.Lookalikes != "" && how.Lookalikes != "same" && how.Lookalikes != "different":
		return nil, requestErrorf("--lookalikes is same or different, not %q", how.Lookalikes)
	case how.Histogram && (len(files) != 2 || len(how.Columns) > 0):
		return nil, requestErrorf("--histogram needs two files, genuine scores and then the histogram, " +
			"and no --columns")
	case how.Histogram:
		return readHistogram(files[0], files[1])
	case len(how.Columns) > len(files):
		return nil, requestErrorf("give --columns once, or once for each file")
	case len(how.Columns) > 0:
		return readGiven(files, how.Columns)
	}
	if header := files[0].findHeader(); len(files) == 1 && isPlainHeader(header.Cells) {
		return files[0].readPlainCSV(header)
	}
	for _, f := range files {
		if err := f.checkHeader(); err != nil {
			return nil, err
		}
	}
	if len(files) == 1 {
		return readOne(files[0])
	}
	return readTwo([2]*file(files))
}

// readGiven reads files whose columns the user has named.
func readGiven(files []*file, columns []string) (*trials, error) {
	all, names := make([]*trials, len(files)), new(allNames)
	for i, f := range files {
		l, err := f.schemeGiven(columns[min(i, len(columns)-1)])
		if err != nil {
			return nil, err
		}
		if all[i], err = f.readTrials(l, names); err != nil {
			return nil, err
		}
	}
	first, last := all[0], all[len(files)-1]
	switch {
	case first == last && first.scheme.tellsKind() && first.scheme.has(scoreRole):
		return first, nil
	case first == last:
		return nil, requestErrorf("--columns: one file needs a score, and a label or else a model and a user")
	case first.scheme.isKey() && last.scheme.isScores():
		return join(first, last)
	case first.scheme.isScores() && last.scheme.isKey():
		return join(last, first)
	case first.scheme.isScores() && last.scheme.isScores():
		return genuineThenImpostor(first, last), nil
	}
	return nil, requestErrorf("--columns: of two files, both must have scores and no labels, or one must be the key; " +
		"give it once for each, such as --columns label,model,test --columns model,test,score")
}

// checkSubsets refuses to pool trials that their file sets apart.
func checkSubsets(files []*file, wanted string) error {
	found := false
	for _, f := range files {
		subsets := f.subsets.words
		switch {
		case wanted == "" && len(subsets) > 1:
			return fmt.Errorf("%s holds the subsets %s, which are evaluated apart; choose one with --subset, "+
				"or pool them by skipping their column with --columns", f.name, wording.Some(subsets))
		case wanted != "" && subsets != nil && !slices.Contains(subsets, wanted):
			return requestErrorf("--subset: %s has no %q, only %s", f.name, wanted, wording.Some(subsets))
		}
		found = found || subsets != nil
	}
	if wanted != "" && !found {
		return requestErrorf("--subset: no column names subsets; give one the name subset with --columns")
	}
	return nil
}
