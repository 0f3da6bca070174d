package feature_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/audio"
	"earmark/harness/internal/base/testenv"
)

func TestResponseOfRealRoomsMatchesSciPy(t *testing.T) {
	read := func(name string) audio.Recording { return must(audio.Read(testenv.PublicData(t, "sweeps", name), nil)) }
	analyse := must(prepareResponse("{}", read("probe.wav").Mono()))
	for _, row := range must(csv.NewReader(bytes.NewReader(must(os.ReadFile("testdata/sweeps.csv")))).ReadAll()) {
		name, channel := row[0], must(strconv.Atoi(row[1]))
		got, err := analyse(read(name).Channels[channel])
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var differences []float64
		for band, want := range row[2:] {
			differences = append(differences, float64(got.Data[band])-must(strconv.ParseFloat(want, 64)))
			if got.Variances[band] > 1 {
				t.Errorf("%s: band %d has a variance of %g", name, band+1, got.Variances[band])
			}
		}
		distance := stat.PopStdDev(differences, nil) // the level is arbitrary
		t.Logf("%s, channel %d: %.2f dB rms", name, channel+1, distance)
		if !(distance <= 1) {
			t.Errorf("%s: the bands are off by %.2f", name, differences)
		}
	}
}
