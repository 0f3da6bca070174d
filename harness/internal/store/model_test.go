package store

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/internal/pipeline"
)

func testdata(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func decideOnTheTake(t *testing.T, m *pipeline.Model) ([]pipeline.Decision, error) {
	takes, err := m.Present([]string{filepath.Join("testdata", "take.wav"), filepath.Join("testdata", "take.csv")})
	if err != nil {
		return nil, err
	}
	return m.Decide(t.Context(), takes, "")
}

// The file holds one fusion of many classifiers, and the JSON is the answer that its release gave.
func TestAFusionOfFormat1KeepsOpening(t *testing.T) {
	var want pipeline.Decision
	if err := json.Unmarshal(testdata(t, "format1.json"), &want); err != nil {
		t.Fatal(err)
	}
	m, err := OpenModel(filepath.Join("testdata", "format1.model"))
	if err != nil {
		t.Fatal(err)
	}
	decisions, err := decideOnTheTake(t, m)
	if err != nil {
		t.Fatal(err)
	}
	got := decisions[0]
	if got.User != want.User || got.Threshold != want.Threshold || math.Abs(*got.Score / *want.Score - 1) > 1e-3 {
		t.Errorf("got %+v with score %v, want %+v with %v", got, *got.Score, want, *want.Score)
	}
}

func migrated(t testing.TB) []byte {
	t.Helper()
	m, err := parseFormat1(testdata(t, "format1.model"))
	if err != nil {
		t.Fatal(err)
	}
	file, err := encodeArchive(modelDocument, modelFormat, m)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// edited returns a model with a change to the name or content of each entry.
func edited(t testing.TB, old, new string) []byte {
	t.Helper()
	file := migrated(t)
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	var files []File
	for _, entry := range archive.File {
		r, _ := entry.Open()
		content, _ := io.ReadAll(r)
		if entry.Name != old {
			files = append(files, File{Name: entry.Name, Data: bytes.Replace(content, []byte(old), []byte(new), 1)})
		}
	}
	if err := writeZip(&out, files); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestOtherFilesAreRefusedAsModels(t *testing.T) {
	flipped := func(file []byte, at int) []byte {
		file = slices.Clone(file)
		file[at] = ^file[at]
		return file
	}
	first, second := testdata(t, "format1.model"), migrated(t)
	for want, file := range map[string][]byte{
		"not a model file":              testdata(t, "take.wav"),
		"its checksum does not match":   flipped(first, len(first)/2),
		"checksum error":                flipped(second, 100),
		"damaged":                       second[:len(second)-30],
		"later earmark":                 edited(t, `"format":3`, `"format":4`),
		"claim_threshold is missing":    edited(t, `"claim_threshold"`, `"claim"`),
		"fusion/weights.npy is missing": edited(t, "fusion/weights.npy", "fusion/weights.npy"),
		"classifiers of its own":        edited(t, `"type":"plda"`, `"type":"box"`),
		"do not fit together":           edited(t, `"enrolled":[true,`, `"enrolled":[`),
	} {
		if _, err := parseModel(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzModel gets past the checksums, to the decoders and the classifiers.
func FuzzModel(f *testing.F) {
	good := testdata(f, "format1.model")[format1HeaderBytes:]
	f.Add(uint16(0), []byte{}, "", "")
	f.Add(uint16(len(good)/2), []byte{0xff, 0x7f}, `"k":1`, `"k":0`)
	f.Fuzz(func(t *testing.T, at uint16, patch []byte, old, new string) {
		content := bytes.Clone(good)
		copy(content[int(at)%len(content):], patch)
		for _, file := range [][]byte{append(format1Header(content), content...), edited(t, old, new)} {
			m, err := parseModel(file)
			if err != nil {
				continue
			}
			decisions, _ := decideOnTheTake(t, m)
			for _, d := range decisions {
				if d.Accepted && !(*d.Score >= d.Threshold) {
					t.Errorf("accepted below the threshold: %+v", d)
				}
			}
		}
	})
}
