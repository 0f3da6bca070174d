// Package exchange reads and writes scores in the formats of Bob, Kaldi and PyEER.
package exchange

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"earmark/harness/metric"
	"earmark/harness/score"
)

// Imported is what other tools' files hold.
type Imported struct {
	Set       *score.Set    // empty if the files name no users
	Unnamed   metric.Scores // their scores in that case
	Format    string        // for people, such as "Bob's CSV"
	Digest    string        // of the files' bytes
	Simulated bool          // the files are earmark's exports of simulated data
	Warnings  []string
}

// Import reads one file of earmark's, Bob's or Kaldi's, Kaldi's trials and scores in either order, or
// PyEER's genuine and then impostor scores. Distances are negated.
func Import(ctx context.Context, paths []string, distances bool) (*Imported, error) {
	var files []*file
	for _, path := range paths {
		r, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer r.Close() //nolint:errcheck // it is only read
		defer context.AfterFunc(ctx, func() { _ = r.Close() })()
		files = append(files, newFile(path, r, distances))
	}
	imported, err := read(files)
	return imported, cmp.Or(ctx.Err(), err)
}

func read(files []*file) (*Imported, error) {
	format, parse, err := recognise(files)
	if err != nil {
		return nil, err
	}
	marked := bytes.Contains(files[0].opening(), []byte(simulated+"/"))
	imported, err := parse()
	if err != nil {
		return nil, err
	}
	imported.Format, imported.Simulated = format, marked
	if first, second, found := lookAlikes(imported.Set.Users); found {
		files[0].warnf("%q and %q count as two users; if they are one, spell them alike", first, second)
	}
	var names []string
	for _, f := range files {
		imported.Digest += fmt.Sprintf("%016x", f.hash.Sum64())
		imported.Simulated = imported.Simulated || f.simulated ||
			strings.HasPrefix(filepath.Base(f.name), simulated+"-")
		if f.failed > 0 {
			f.warnf("%d of the scores are NaN or infinitely bad; they count as failed trials, "+
				"which are always rejected", f.failed)
		}
		names, imported.Warnings = append(names, f.name), append(imported.Warnings, f.warnings...)
	}
	if kind := imported.missing(); kind != "" {
		return nil, fmt.Errorf("%s: there are no %s scores (read as %s), "+
			"and an error rate needs both genuine and impostor ones",
			strings.Join(names, " and "), kind, format)
	}
	return imported, nil
}

// missing names a kind of trial that the files lack.
func (i *Imported) missing() string {
	genuine, impostor := len(i.Unnamed.Genuine) > 0, len(i.Unnamed.Impostor) > 0
	for cell := range i.Set.Cells() {
		genuine, impostor = genuine || cell.Kind == score.Genuine, impostor || cell.Kind == score.Impostor
	}
	switch {
	case !genuine:
		return "genuine"
	case !impostor:
		return "impostor"
	}
	return ""
}

type parser func() (*Imported, error)

func recognise(files []*file) (format string, parse parser, err error) {
	for _, f := range files {
		if _, err := f.text.Peek(1); err != nil && !errors.Is(err, io.EOF) {
			return "", nil, err
		}
		if bytes.IndexByte(f.opening(), 0) >= 0 {
			return "", nil, fmt.Errorf("%s is not text; if it is compressed or a spreadsheet, "+
				"unpack it or save it as text", f.name)
		}
	}
	switch len(files) {
	case 1:
		return recogniseOne(files[0])
	case 2:
		return recogniseTwo(files[0], files[1])
	}
	return "", nil, fmt.Errorf("scores come in one file or two, not %d", len(files))
}

func recogniseOne(f *file) (string, parser, error) {
	sample := f.sample()
	switch {
	case isPlainCSV(f):
		return "earmark's CSV", f.readPlainCSV, nil
	case isBobCSV(f):
		return "Bob's CSV", f.readBobCSV, nil
	case len(sample) == 0:
		return "", nil, fmt.Errorf("%s holds no scores", f.name)
	case isLabelledScore(sample):
		return "Kaldi's labelled scores", f.readLabelledScores, nil
	case isTrial(sample):
		return "", nil, fmt.Errorf("%s lists trials; give the file of their scores too", f.name)
	case len(sample) == 4 || len(sample) == 5:
		return "Bob's columns", f.readBobColumns, nil
	}
	return "", nil, fmt.Errorf("%s does not say which scores are genuine. "+
		"By itself a file needs lines of `SCORE target|nontarget` or "+
		"`CLAIMED REAL LABEL SCORE`, or CSV with the columns %s, %s and %s. "+
		"Otherwise give two files: genuine scores and then "+
		"impostor scores, or Kaldi's trials and scores", f.name, bobUser, bobModel, bobScore)
}

func recogniseTwo(first, second *file) (string, parser, error) {
	const kaldi = "Kaldi's trials and scores"
	switch a, b := isTrial(first.sample()), isTrial(second.sample()); {
	case a && !b:
		return kaldi, func() (*Imported, error) { return readTrialsAndScores(first, second) }, nil
	case b && !a:
		return kaldi, func() (*Imported, error) { return readTrialsAndScores(second, first) }, nil
	}
	if isNumberedTrial(first.sample(), second.sample()) {
		return "", nil, fmt.Errorf("%s seems to list the trials of %s; label them %s and %s", first.name, second.name,
			target, nontarget)
	}
	for _, f := range []*file{first, second} {
		if isPlainCSV(f) || isBobCSV(f) || isLabelledScore(f.sample()) {
			return "", nil, f.standsAlone()
		}
	}
	return "PyEER's genuine and impostor scores", func() (*Imported, error) { return readPyEER(first, second) }, nil
}

func (f *file) standsAlone() error {
	return fmt.Errorf("%s holds both genuine and impostor trials; give it by itself", f.name)
}
