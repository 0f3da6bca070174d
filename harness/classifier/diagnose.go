package classifier

import (
	"context"

	"earmark/harness/feature"
)

// Diagnostics count what scores do not show about the scorer that gave them.
type Diagnostics struct {
	Kept    int `stored:"kept"`    // Gaussians in the users' models
	Starved int `stored:"starved"` // Gaussians that training dropped or left unsplit, for lack of frames
	Checked int `stored:"checked"` // tests of a [Shortcut] that were also scored exactly
	Agreed  int `stored:"agreed"`  // those of them with the same winner
}

// Add adds other counts to these.
func (d *Diagnostics) Add(other Diagnostics) {
	d.Kept += other.Kept
	d.Starved += other.Starved
	d.Checked += other.Checked
	d.Agreed += other.Agreed
}

// Count is a figure about the models, with the words for its column of a table.
type Count struct {
	Value             int
	Head, Field, Note string // Field is the head in CSV
}

// CountsTitle is that of a table of [Diagnostics.Counts].
const CountsTitle = "Gaussians in the models"

// Counts lists what was counted in the models, always in the same order. It is nil if nothing was.
func (d Diagnostics) Counts() []Count {
	if d.Kept+d.Starved == 0 {
		return nil
	}
	return []Count{
		{d.Kept, "Gaussians in all models", "Gaussians kept",
			"The Gaussians of every user's mixture model are added up, over all folds."},
		{d.Starved, "Gaussians left out", "Starved Gaussians",
			"A Gaussian is left out (starved) if it has too few training frames."},
	}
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
