package store

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"earmark/harness/internal/store/npy"
)

const modelFolder = "../../cli/testdata/models2-each"

// entries are a model file's, by name.
type entries map[string][]byte

func entriesOf(t *testing.T, path string) entries {
	t.Helper()
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	all := entries{}
	for _, entry := range archive.File {
		r, _ := entry.Open()
		all[entry.Name], _ = io.ReadAll(r)
	}
	return all
}

// with returns the file, with one entry changed under a valid checksum.
func (all entries) with(changed string, content []byte) []byte {
	var file bytes.Buffer
	files := []File{{Name: changed, Data: content}}
	for name, content := range all {
		if name != changed {
			files = append(files, File{Name: name, Data: content})
		}
	}
	_ = writeZip(&file, files)
	return file.Bytes()
}

// misshapen returns an array with a value or a row less, and one more; and with values that cannot be.
func misshapen(file []byte) (arrays [][]byte) {
	if indices, err := npy.Decode[int32](file); err == nil {
		n := len(indices)
		return [][]byte{
			npy.Encode(indices[1:], n-1), npy.Encode(append(indices, 0), n+1),
			npy.Encode(slices.Repeat([]int32{math.MaxInt32}, n), n), npy.Encode(slices.Repeat([]int32{-2}, n), n),
		}
	}
	return append(misshapenFloats[float32](file), misshapenFloats[float64](file)...)
}

func misshapenFloats[T float32 | float64](file []byte) [][]byte {
	if rows, err := npy.DecodeRows[T](file); err == nil {
		n, width := len(rows), len(rows[0])
		return [][]byte{npy.Encode(make([]T, n*(width-1)), n, width-1), npy.Encode(make([]T, n*(width+1)), n, width+1)}
	}
	values, err := npy.Decode[T](file)
	if err != nil {
		return nil
	}
	n := len(values)
	return [][]byte{npy.Encode(values[1:], n-1), npy.Encode(append(values, 1), n+1)}
}

// laterItem matches the arrays of the second and later items of a list, which are like the first.
var laterItem = regexp.MustCompile(`/[1-9]\d*[/.]`)

func TestAMisshapenArrayOfAnyClassifierIsRefused(t *testing.T) {
	t.Parallel()
	models, _ := filepath.Glob(filepath.Join(modelFolder, "*.model"))
	tried := 0
	for _, model := range models {
		all := entriesOf(t, model)
		for name, content := range all {
			if !strings.Contains(name, "/recogniser/") || laterItem.MatchString(name) {
				continue
			}
			for i, array := range misshapen(content) {
				tried++
				if _, err := parseModel(all.with(name, array)); !strings.Contains(fmt.Sprint(err), "is damaged") {
					t.Errorf("%s, change %d of %s: got %v", filepath.Base(model), i, name, err)
				}
			}
		}
	}
	if tried < 150 {
		t.Errorf("only %d changes were tried", tried)
	}
}

func TestAForestThatLoopsIsRefused(t *testing.T) {
	all := entriesOf(t, filepath.Join(modelFolder, "forest.model"))
	const name = "parts/0/recogniser/scorer/newcomers/1/trees/2/next.npy"
	next, err := npy.Decode[int32](all[name])
	if err != nil {
		t.Fatal(err)
	}
	if _, err := parseModel(all.with(name, npy.Encode(make([]int32, len(next)), len(next)))); err == nil {
		t.Error("it was opened")
	}
}

// changeEach calls try after each of some changes to a JSON value and all within it, and then undoes it.
func changeEach(value any, set func(any), try func()) {
	changes := []any{nil}
	switch v := value.(type) {
	case float64:
		changes = []any{-1, 0, v + 1, math.MaxInt32}
	case bool:
		changes = []any{!v}
	case []any:
		if len(v) > 0 {
			changes = []any{[]any{}, v[1:], append(slices.Clone(v), v[0])}
			changeEach(v[0], func(changed any) { v[0] = changed }, try)
		}
	case map[string]any:
		for key := range v {
			changeEach(v[key], func(changed any) { v[key] = changed }, try)
		}
	case string:
		changes = []any{[]any{}}
	}
	for _, changed := range changes {
		set(changed)
		try()
	}
	set(value)
}

// A changed value may leave a valid model. Such a one has to answer, without a panic, a loop or a huge allocation.
func TestAModelWithAnyValueChangedIsRefusedOrAnswers(t *testing.T) {
	t.Parallel()
	models, _ := filepath.Glob(filepath.Join(modelFolder, "*.model"))
	if testing.Short() {
		models = models[:2]
	}
	for _, model := range models {
		answers, err := os.ReadFile(strings.TrimSuffix(model, "model") + "jsonl")
		if err != nil {
			t.Fatal(err)
		}
		var files []string
		for _, file := range regexp.MustCompile(`takes/[^":]*`).FindAll(bytes.Split(answers, []byte("\n"))[0], -1) {
			files = append(files, filepath.Join(modelFolder, string(file)))
		}
		all := entriesOf(t, model)
		var document any
		if err := json.Unmarshal(all[modelDocument], &document); err != nil {
			t.Fatal(err)
		}
		if len(files) == 2 { // a recording pairs with one row
			files[1] = filepath.Join(t.TempDir(), "row.csv")
			_ = os.WriteFile(files[1], []byte("a,b,c,d\n0.1,0.2,0.1,0.2\n"), 0o666)
		}
		answered := 0
		changeEach(document, func(any) {}, func() {
			text, _ := json.Marshal(document)
			if m, err := parseModel(all.with(modelDocument, text)); err == nil {
				takes, _ := m.Present(files)
				decisions, _ := m.Decide(t.Context(), takes, "")
				answered += len(decisions)
			}
		})
		if answered == 0 {
			t.Errorf("%s never answered", model)
		}
	}
}
