package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"earmark/harness/classifier"
	"earmark/harness/cli"
	"earmark/harness/feature"
	"earmark/harness/setting"
)

// These parts use the optional interfaces of the manual.

var (
	_ feature.Analysis     = (*Power)(nil)
	_ classifier.Estimator = (*CostlyBox)(nil)
)

func init() {
	feature.Register("power", "The mean square of a take.", setting.New[Power]())
	classifier.Register("costly-box", "A box that states its cost.", setting.New[CostlyBox]())
}

// Power is a feature that fails on loud takes.
type Power struct {
	Most float64 `key:"most" default:"1" min:"0" max:"1" help:"The largest mean square."`
}

func (p *Power) Prepare(feature.Conditions) (feature.Analyser, error) {
	return func(sound []float32) (feature.Matrix, error) {
		power := feature.NewMatrix(1, 1)
		for _, sample := range sound {
			power.Column(0)[0] += sample * sample / float32(len(sound))
		}
		if float64(power.Column(0)[0]) > p.Most {
			return feature.Matrix{}, feature.Failure("too powerful")
		}
		return power, nil
	}, nil
}

// CostlyBox is a [Box] that claims to need the given work and memory.
type CostlyBox struct {
	Work  float64 `key:"work" default:"1" min:"0" max:"1e18" help:"Multiply-adds for each model."`
	Bytes float64 `key:"bytes" default:"1" min:"0" max:"1e18" help:"Memory for each model."`
}

func (*CostlyBox) Train(ctx context.Context, takes []feature.Matrix) (classifier.Model, error) {
	return new(Box).Train(ctx, takes)
}

func (c *CostlyBox) Estimate(size classifier.Size) (classifier.Cost, error) {
	users := float64(size.Enrolled.Users)
	return classifier.Cost{Train: c.Work * users, Score: users, Models: c.Bytes * users}, nil
}

func TestAPlugInWithAnAnalysisAndEstimates(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "e.yaml")
	const experiment = "dataset: {simulate: skull, users: 2}\naudio: {start: onset, length: 100ms}\n" +
		"system: {features: {preset: power}, classifier: {type: costly-box}}\n"
	if err := os.WriteFile(file, []byte(experiment), 0o666); err != nil {
		t.Fatal(err)
	}
	run := "run --no-report --no-cache --out " + filepath.Join(dir, "out")
	for _, c := range []struct {
		args, want string
		status     int
	}{
		{run, "Accuracy", 0},
		{run + " --set system.features.most=0", "too powerful", 0},
		{"plan", " s with", 0},
		{"plan --set system.classifier.work=1e16", " h with", 0},
		{"plan --set system.classifier.bytes=1e15", "memory", 1},
	} {
		var output strings.Builder
		status := cli.Run(t.Context(), append(strings.Fields(c.args), file), &output, &output)
		if status != c.status || !strings.Contains(output.String(), c.want) {
			t.Errorf("%s: status %d, want %d and %q in\n%s", c.args, status, c.status, c.want, &output)
		}
	}
}
