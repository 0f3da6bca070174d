package source

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/data/sheet"
	"earmark/harness/internal/data/simulate"
	"earmark/harness/internal/store/staging"
	"earmark/harness/setting"
)

// WriteSimulated saves a simulated dataset as USER/SESSION/TAKE.wav, with its timings and
// a marker. The folder must be new or empty, and gets the whole dataset or nothing.
// Progress, if not nil, is called by one goroutine at a time.
func WriteSimulated(ctx context.Context, kind string, users, seed int, dir string,
	progress func(done, total int)) error {
	set, err := simulate.New(kind, users, seed)
	if err != nil {
		return err
	}
	return staging.Folder(dir, func(dir string) error {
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
		var mutex sync.Mutex
		done := 0
		return parallel.For(ctx, len(set.Takes), func(i int) error {
			path := filepath.Join(dir, simulatedPath(set.Takes[i]))
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
			if err := audio.WriteWAV(path, set.Takes[i].Sound(), fmt.Sprint("earmark: ", set.Name)); err != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			done++
			if progress != nil {
				progress(done, len(set.Takes))
			}
			return nil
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
