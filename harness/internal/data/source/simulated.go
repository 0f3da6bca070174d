package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/internal/data/simulate"
	"earmark/harness/internal/store/staging"
	"earmark/harness/setting"
)

// The files that lie beside simulated recordings.
const (
	markerFile  = "simulated.yaml"
	timingsFile = "timings.csv"
)

// marker says how a folder's data was simulated.
type marker struct {
	Kind  string `key:"simulate" required:"true" oneof:"skull keystroke"`
	Users int    `key:"users" min:"0" max:"10000"`
	Seed  int    `key:"seed"`
}

func simulatedPath(t simulate.Recipe) string { return path.Join(t.User, t.Session, t.Take+".wav") }

// markSimulated says that the dataset is simulated, and returns what the digests of its sounds start from.
func (l *loader) markSimulated(set *simulate.Set, m marker) (origin func() xxh3.Uint128) {
	// One take's samples stand for the simulator's version.
	origin = sync.OnceValue(func() xxh3.Uint128 {
		return derive(set.Takes[0].Sound().Fingerprint(), m.Kind, strconv.Itoa(m.Seed))
	})
	l.data.Name, l.data.Simulated = set.Name, true
	if set.Probe != nil {
		l.data.Probe = &simulatedSound{origin, "probe", set.Probe}
	}
	return origin
}

func (l *loader) listSimulated(seed int) error {
	set, err := simulate.New(l.Simulate, l.Users, seed)
	if err != nil {
		return err
	}
	origin := l.markSimulated(set, marker{l.Simulate, l.Users, seed})
	exclude := parseExclusions(l.Exclude)
	l.data.Columns = slices.SortedFunc(slices.Values(set.Columns), compareColumns)
	order := slice.Map(l.data.Columns, func(name string) int { return slices.Index(set.Columns, name) })
	for _, t := range slices.Concat(set.Takes, set.Attacks(l.Attacks)) {
		take := dataset.Take{User: t.User, Session: t.Session, Take: t.Take, Path: simulatedPath(t)}
		if exclude.covers(take.Path) {
			l.data.Excluded++
			continue
		}
		for _, column := range order {
			take.Values = append(take.Values, t.Timings[column])
		}
		if l.Attacks > 0 {
			take.SetLabel(simulate.KindLabel, cmp.Or(t.Attack, simulate.Honest))
			take.SetLabel(simulate.VictimLabel, t.Victim)
		}
		// Whom a mimic imitates depends on how many users there are.
		take.Audio = &simulatedSound{origin, take.Path + t.Victim, t.Sound}
		l.data.Takes = append(l.data.Takes, take)
	}
	return nil
}

// recogniseSimulated makes a folder that [WriteSimulated] wrote equal to the same data in memory.
func (l *loader) recogniseSimulated() error {
	if l.Simulate != "" {
		return nil
	}
	name := filepath.Join(l.dir, markerFile)
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	m, errMarker := setting.Read[marker](string(text), setting.Source{Name: name})
	if err := cmp.Or(err, errMarker); err != nil {
		return err
	}
	set, err := simulate.New(m.Kind, 1, m.Seed)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	l.markSimulated(set, *m)
	if _, found := l.disk.Find(l.dir, timingsFile); found && set.Columns != nil && l.data.Columns == nil {
		l.Table = cmp.Or(l.Table, timingsFile)
	}
	return nil
}

type simulatedSound struct {
	origin func() xxh3.Uint128
	name   string
	sound  func() audio.Recording
}

func (s *simulatedSound) Digest() (xxh3.Uint128, error)  { return derive(s.origin(), s.name), nil }
func (s *simulatedSound) Load() (audio.Recording, error) { return s.sound(), nil }

// WriteSimulated saves a simulated dataset as USER/SESSION/TAKE.wav, with its timings and
// a marker. The folder must be new or empty, and gets the whole dataset or nothing.
// It returns the number of takes. Progress is called concurrently.
func WriteSimulated(ctx context.Context, kind string, users, seed int, dir string,
	progress func(stage string, done, total int)) (int, error) {
	set, err := simulate.New(kind, users, seed)
	if err != nil {
		return 0, err
	}
	return len(set.Takes), staging.Folder(dir, func(dir string) error {
		note := "# This data is simulated. As long as this file lies here, earmark's results say so.\n"
		note += setting.Encode(marker{kind, users, seed}).YAML()
		if err := os.WriteFile(filepath.Join(dir, markerFile), []byte(note), 0o666); err != nil {
			return err
		}
		if set.Columns != nil {
			if err := os.WriteFile(filepath.Join(dir, timingsFile), timings(set), 0o666); err != nil {
				return err
			}
		}
		var done atomic.Int64
		return parallel.For(ctx, len(set.Takes), func(i int) error {
			path := filepath.Join(dir, simulatedPath(set.Takes[i]))
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
			progress("simulating", int(done.Add(1)), len(set.Takes))
			return audio.WriteWAV(path, set.Takes[i].Sound(), "earmark: "+set.Name)
		})
	})
}

func timings(set *simulate.Set) []byte {
	rows := [][]string{slices.Concat(dataset.Identifying, set.Columns)}
	for _, take := range set.Takes {
		row := []string{take.User, take.Session, take.Take}
		for _, value := range take.Timings {
			row = append(row, strconv.FormatFloat(float64(value), 'f', -1, 32))
		}
		rows = append(rows, row)
	}
	return sheet.Encode(rows)
}
