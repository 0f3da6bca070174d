package classifier

import (
	"context"

	"earmark/harness/feature"
)

// Diagnostics count what scores do not show about the scorer that gave them.
type Diagnostics struct {
	Kept    int `stored:"kept"`    // Gaussians in the users' models
	Starved int `stored:"starved"` // Gaussians that training dropped or left unsplit, for lack of frames
	Checked int `stored:"checked"` // tests of a pruned search that were also scored exactly
	Agreed  int `stored:"agreed"`  // those of them with the same winner
}

// Add adds other counts to these.
func (d *Diagnostics) Add(other Diagnostics) {
	d.Kept += other.Kept
	d.Starved += other.Starved
	d.Checked += other.Checked
	d.Agreed += other.Agreed
}

// Diagnoser is a [Scorer] that has something to count. It may ask for any of the fold's tests.
type Diagnoser interface {
	Diagnose(ctx context.Context, tests int, test func(i int) feature.Matrix) (Diagnostics, error)
}

func (g *gallery) Diagnose(context.Context, int, func(int) feature.Matrix) (Diagnostics, error) {
	var counts Diagnostics
	for _, model := range g.Models {
		if mixture, ok := model.(interface{ gaussians() Diagnostics }); ok {
			counts.Add(mixture.gaussians())
		}
	}
	return counts, nil
}
