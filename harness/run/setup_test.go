package run_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/experiment"
	"earmark/harness/feature"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/study"
	"earmark/harness/setting"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, dir, yaml string, set ...string) *experiment.Experiment {
	t.Helper()
	e, err := experiment.Parse(
		"e",
		[]byte(yaml),
		setting.Source{Name: "e.yaml", Dir: dir},
		experiment.Overrides{Set: set},
	)
	must(t, err)
	return e
}

func try(ctx context.Context, e *experiment.Experiment, options engine.Options) (*study.Result, error) {
	plan, err := engine.NewPlan(ctx, e)
	if err != nil {
		return nil, err
	}
	return plan.Run(ctx, options)
}

func evaluate(t *testing.T, dir, yaml string, set ...string) *study.Result {
	t.Helper()
	found, err := try(parallel.WithWorkers(t.Context(), 2), parse(t, dir, yaml, set...), engine.Options{})
	must(t, err)
	return found
}

func wantError(t *testing.T, dir, yaml string, parts ...string) {
	t.Helper()
	_, err := try(t.Context(), parse(t, dir, yaml), engine.Options{})
	if err == nil ||
		slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(err.Error(), part) }) {
		t.Errorf("got %v, want an error with %q", err, parts)
	}
}

func value(t *testing.T, point study.Point, name string) float64 {
	t.Helper()
	estimate, ok := point.Summary.Find(name)
	if !ok {
		t.Fatalf("%v has no %s", point.Values, name)
	}
	return estimate.Value
}

func warned(found *study.Result, text string) bool {
	return slices.ContainsFunc(found.Warnings, func(warning string) bool { return strings.Contains(warning, text) })
}

// scoresOf spells out a point's scores exactly, so that two can be compared.
func scoresOf(point study.Point) string {
	var text strings.Builder
	for _, table := range point.Scores.Tables {
		fmt.Fprintf(&text, "%x\n", table.Scores)
	}
	return text.String()
}

const onTable = "dataset: {path: table.csv}\nsystem: {classifier: {type: knn}}\n"

// writeTable gives each take 8 values: its user's, plus its session's, plus its own, in the given sizes.
func writeTable(t *testing.T, users, sessions, takes int, ofUser, ofSession, ofTake float64) (dir string) {
	t.Helper()
	random := rand.New(rand.NewPCG(7, 7))
	draw := func(around [8]float64, size float64) [8]float64 {
		for i := range around {
			around[i] += size * random.NormFloat64()
		}
		return around
	}
	var text strings.Builder
	text.WriteString("user,session,take,a,b,c,d,e,f,g,h\n")
	for u := range users {
		user := draw([8]float64{}, ofUser)
		for s := range sessions {
			session := draw(user, ofSession)
			for i := range takes {
				fmt.Fprintf(
					&text,
					"u%d,%d,%d,%s\n",
					u,
					s+1,
					i+1,
					strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.5f", draw(session, ofTake)), "[]"), " ", ","),
				)
			}
		}
	}
	dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "table.csv"), []byte(text.String()), 0o666))
	return dir
}

const (
	rate    = 8000
	onSound = "dataset: {path: .}\nsystem: {features: {preset: skullconduct}, classifier: {type: knn}}\n"
)

// voice is half a second of noise through a resonance that is the user's own.
func voice(user int, random *rand.Rand) []float32 {
	samples := make([]float32, rate/2)
	var last, before float64
	for i := range samples {
		last, before = 0.02*random.NormFloat64()+1.8*math.Cos(0.5+0.6*float64(user))*last-0.81*before, last
		samples[i] = float32(last)
	}
	audio.SetLevel(samples, 0.05+0.005*random.Float64())
	return samples
}

func writeSound(t *testing.T, dir, name string, sampleRate int, channels ...[]float32) {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	_ = os.Remove(path)
	must(t, audio.WriteWAV(path, audio.Recording{Rate: sampleRate, Channels: channels}, name))
}

// writeSounds writes 4 users, 2 sessions and 3 takes, as u0/1/1.wav and so on.
func writeSounds(t *testing.T, sound func(user int, random *rand.Rand) []float32) (dir string) {
	t.Helper()
	dir, random := t.TempDir(), rand.New(rand.NewPCG(3, 3))
	for i := range 24 {
		writeSound(t, dir, fmt.Sprintf("u%d/%d/%d.wav", i/6, i/3%2+1, i%3+1), rate, sound(i/6, random))
	}
	return dir
}

func readSound(t *testing.T, dir, name string) []float32 {
	t.Helper()
	recording, err := audio.Read(filepath.Join(dir, name), nil)
	must(t, err)
	return recording.Channels[0]
}

// counted is a classifier and a preset that count their work.
type counted struct {
	Variant int `key:"variant"`
}

var trained, scored, extracted atomic.Int64

func init() {
	classifier.Register("counted", "", &counted{})
	feature.Register("counted", "", &counted{})
}

func counts() [3]int64 { return [3]int64{extracted.Swap(0), trained.Swap(0), scored.Swap(0)} }

type firstValue float32

func (*counted) Train(_ context.Context, takes []feature.Matrix) (classifier.Model, error) {
	trained.Add(1)
	return firstValue(takes[0].Data[0]), nil
}

func (m firstValue) Score(test feature.Matrix) float64 {
	scored.Add(1)
	return -math.Abs(float64(test.Data[0]) - float64(m))
}

func (*counted) ForRate(int) (feature.Extractor, error) {
	each := feature.Each(func(samples []float32) feature.Matrix {
		return feature.Vector([]float32{float32(audio.Level(samples))})
	})
	return func(samples []float32, lengths []int) []feature.Matrix {
		extracted.Add(1)
		return each(samples, lengths)
	}, nil
}
