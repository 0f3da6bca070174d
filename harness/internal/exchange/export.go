package exchange

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/store"
	"earmark/harness/internal/store/staging"
	"earmark/harness/internal/study"
	"earmark/harness/setting"
)

// Request says what to export.
type Request struct {
	Results string   // a results folder
	Format  string   // csv, bob, kaldi or pyeer
	At      []string // each KEY=VALUE narrows the sweep
	Out     string   // a folder for the files
}

// RequestError is a mistake in what was asked for, and not in the files.
type RequestError struct{ error }

func requestErrorf(format string, args ...any) error {
	return RequestError{fmt.Errorf(format, args...)}
}

// Exported says what was written.
type Exported struct {
	Paths    []string // none if it went to the stream
	Warnings []string // what other tools' formats have no place for
}

// Export writes a run's distinct trials. Without Out, what one file can hold goes to the
// stream, and anything else to the folder export among the results. No file is overwritten.
func Export(ctx context.Context, request Request, stream io.Writer) (done Exported, err error) {
	f, ok := formats[request.Format]
	if !ok {
		return done, requestErrorf("%q is not a format; choose csv, bob, kaldi or pyeer", request.Format)
	}
	folder := request.Results
	archive, err := openResults(folder)
	if err != nil {
		return done, err
	}
	defer func() { err = errors.Join(err, archive.Close()) }()
	points, err := choose(archive.Points, request.At)
	if err != nil {
		return done, err
	}
	x := exporter{ctx, archive, f}
	if x.simulated(points) {
		done.Warnings = []string{"these scores come from simulated data"}
	}
	if _, err := os.Stat(filepath.Join(folder, store.RecordName)); err == nil { // a scores file may be alone
		cautions, err := study.Cautions(ctx, folder)
		if err != nil {
			cautions = []string{"whether these results are optimistic is unknown: " + err.Error()}
		}
		done.Warnings = append(done.Warnings, cautions...)
	}
	if request.Out == "" && f.streams && (f.plain || len(points) == 1) {
		return done, x.write(stream, f.outputs[0], points)
	}
	if request.Out == "" {
		release, err := staging.Hold(folder)
		if err != nil {
			return done, err
		}
		defer release()
	}
	done.Paths, err = x.writeFiles(cmp.Or(request.Out, filepath.Join(folder, "export")), request.Format, points)
	return done, err
}

func openResults(folder string) (*store.Archive, error) {
	release, err := staging.Hold(folder)
	if err != nil {
		return nil, err
	}
	defer release() // the open archive outlasts a change of the folder
	path := filepath.Join(folder, store.ScoresName)
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("%w; name the results folder that `earmark run` wrote, such as results/NAME", err)
	}
	return store.OpenScores(path)
}

// choose returns the points that meet every condition. It takes 0.5s for 500ms, unless some point has the value
// just as it is typed.
func choose(points []store.Labelled, conditions []string) (chosen []int, err error) {
	var known []string
	for i, point := range points {
		chosen = append(chosen, i)
		for k, key := range point.Keys {
			known = append(known, key+"="+point.Values[k])
		}
	}
	for _, condition := range conditions {
		key, value, _ := strings.Cut(condition, "=")
		exact := slices.Contains(known, condition)
		chosen = slice.Filter(chosen, func(i int) bool {
			k, values := slices.Index(points[i].Keys, key), points[i].Values
			return k >= 0 && (values[k] == value || !exact && setting.SameValue(values[k], value))
		})
	}
	if chosen == nil {
		return nil, requestErrorf("no sweep point has %s; the results have %s",
			strings.Join(conditions, " and "), cmp.Or(strings.Join(slice.Distinct(known), ", "), "no sweep"))
	}
	return chosen, nil
}

type exporter struct {
	ctx     context.Context
	archive *store.Archive
	format
}

func (x exporter) simulated(points []int) bool {
	return slices.ContainsFunc(points, func(i int) bool { return x.archive.Points[i].Simulated })
}

func (x exporter) write(w io.Writer, o output, points []int) error {
	buffered := bufio.NewWriterSize(w, 1<<16)
	var labels []string
	for _, i := range points {
		more, err := x.archive.LabelNames(i)
		if err != nil {
			return err
		}
		labels = slice.Distinct(append(labels, more...))
	}
	for n, i := range points {
		point := x.archive.Points[i]
		set, err := x.archive.Set(i)
		err = cmp.Or(x.ctx.Err(), err)
		switch {
		case err != nil:
			return err
		case set.WinnerOnly && !x.plain:
			return errors.New("a search for the winner alone leaves most trials unscored, which would give other " +
				"tools wrong error rates; run with search: exact, or export as csv")
		}
		point.Set = set
		e := newExport(buffered, point)
		e.labels, e.continued = labels, n > 0
		o.write(e)
		if err := buffered.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (x exporter) writeFiles(folder, formatName string, points []int) (paths []string, err error) {
	if err := staging.MakeFolder(folder); err != nil {
		return nil, err
	}
	size := 1
	if x.plain {
		size = len(points)
	}
	for group := range slices.Chunk(points, size) {
		for _, o := range x.outputs {
			path := filepath.Join(folder, x.stem(formatName, group)+"."+o.suffix)
			if err := create(path, func(w io.Writer) error { return x.write(w, o, group) }); err != nil {
				return paths, err
			}
			paths = append(paths, path)
		}
	}
	return paths, nil
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9.]+`)

// stem names a file. The point's number keeps names distinct, and its values make them readable.
func (x exporter) stem(formatName string, points []int) string {
	const longestValues = 80
	name := formatName
	if x.plain {
		name = "trials"
	}
	if len(points) == 1 && len(x.archive.Points) > 1 {
		values := unsafeInName.ReplaceAllString(strings.Join(x.archive.Points[points[0]].Values, "-"), "-")
		name = fmt.Sprintf("%s-%d-%.*s", name, points[0]+1, longestValues, values)
	}
	if x.simulated(points) {
		name = simulated + "-" + name
	}
	return name
}

// create writes a new file. One that already has that content will do.
func create(path string, write func(io.Writer) error) error {
	err := staging.File(path, write)
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	wanted, found := xxh3.New(), xxh3.New()
	if err := write(wanted); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(found, file)
	if err = errors.Join(err, file.Close()); err == nil && wanted.Sum128() != found.Sum128() {
		err = fmt.Errorf("%s exists with other content, and was left alone; remove it, "+
			"or choose another folder with --out", path)
	}
	return err
}
