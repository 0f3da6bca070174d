package model

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func read(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// The files hold every stored type, and the answer that the release which wrote them gave.
// They are never rewritten: a later format adds files of its own.
func TestFormat1KeepsOpening(t *testing.T) {
	var want Decision
	if err := json.Unmarshal(read(t, "format1.json"), &want); err != nil {
		t.Fatal(err)
	}
	m, err := Open(filepath.Join("testdata", "format1.model"))
	if err != nil {
		t.Fatal(err)
	}
	takes, err := m.Takes([]string{filepath.Join("testdata", "take.wav"), filepath.Join("testdata", "take.csv")})
	if err != nil {
		t.Fatal(err)
	}
	decisions, err := m.Decide(t.Context(), takes, "")
	if err != nil {
		t.Fatal(err)
	}
	if got := decisions[0]; got.User != want.User || got.Threshold != want.Threshold || math.Abs(*got.Score-*want.Score) > 1e-3*math.Abs(*want.Score) {
		t.Errorf("got %+v with score %v, want %+v with %v", got, *got.Score, want, *want.Score)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	good := read(t, "format1.model")
	later, flipped := slices.Clone(good), slices.Clone(good)
	later[len(magic)+7], flipped[len(good)/2] = Format+1, ^good[len(good)/2]
	for want, file := range map[string][]byte{
		"not a model file": read(t, "take.wav"), "later earmark": later, "checksum": flipped, "damaged": good[:len(good)-1],
	} {
		if _, err := parse(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestATieIsNotAccepted(t *testing.T) {
	d := Decision{User: Unknown}
	if d.settle([]string{"a", "b", "c"}, []float64{1, 2, 2}); d.Accepted || d.User != Unknown || *d.Score != 2 {
		t.Errorf("got %+v", d)
	}
}

// FuzzContent gets past the checksum, to the decoder and the models.
func FuzzContent(f *testing.F) {
	good := read(f, "format1.model")[headerBytes:]
	f.Add(uint16(0), []byte{})
	f.Add(uint16(len(good)/2), []byte{0xff, 0x7f})
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		content := bytes.Clone(good)
		copy(content[int(at)%len(content):], patch)
		m, err := parse(append(header(content), content...))
		if err != nil {
			return
		}
		takes, err := m.Takes([]string{filepath.Join("testdata", "take.wav"), filepath.Join("testdata", "take.csv")})
		if err != nil {
			return
		}
		decisions, _ := m.Decide(t.Context(), takes, "")
		for _, d := range decisions {
			if d.Accepted && !(*d.Score >= d.Threshold) {
				t.Errorf("accepted below the threshold: %+v", d)
			}
		}
	})
}
