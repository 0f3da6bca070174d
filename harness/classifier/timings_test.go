package classifier_test

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"earmark/harness/feature"
	"earmark/harness/metric"
)

// cmuTypists returns each user's 400 takes, in order.
func cmuTypists(t *testing.T) [][]feature.Matrix {
	data := os.Getenv("EARMARK_DATA")
	if data == "" {
		t.Skip("EARMARK_DATA is not set")
	}
	file, err := os.Open(filepath.Join(data, "cmu-keystroke", "DSL-StrongPasswordData.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var timings []float32
	for _, row := range rows[1:] {
		for _, cell := range row[3:] {
			timing, err := strconv.ParseFloat(cell, 32)
			if err != nil {
				t.Fatal(err)
			}
			timings = append(timings, float32(timing))
		}
	}
	return slices.Collect(slices.Chunk(vectorTakes(31, timings...), 400))
}

func TestEightDetectorsOfKillourhyAndMaxion(t *testing.T) {
	users := cmuTypists(t)
	for settings, published := range map[string]float64{
		"{type: template, scale: mad}":                    0.096,
		"{type: knn, distance: mahalanobis}":              0.100,
		"{type: template, scale: sd, distance: outliers}": 0.102,
		"{type: template, distance: mahalanobis}":         0.110,
		"{type: template, centre: filtered}":              0.136,
		"{type: template}":                                0.153,
		"{type: template, distance: euclidean}":           0.171,
		"{type: template, distance: normed}":              0.215,
	} {
		s := newSystem(t, settings, nil)
		var mean float64
		for u, takes := range users {
			model := s.fit(t, takes[:200])
			var genuine, impostors []float64
			for _, test := range takes[200:] {
				genuine = append(genuine, scoresOf(model, test, 1)[0])
			}
			for _, impostor := range slices.Concat(users[:u], users[u+1:]) {
				for _, test := range impostor[:5] {
					impostors = append(impostors, scoresOf(model, test, 1)[0])
				}
			}
			mean += metric.EEROf(genuine, impostors) / float64(len(users))
		}
		t.Logf("%s: %.4f", settings, mean)
		if math.Abs(mean-published) > 0.001 {
			t.Errorf("%s: mean EER %.4f, published %.3f", settings, mean, published)
		}
	}
}
