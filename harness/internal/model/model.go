// Package model is an enrolled system: its file, and its decisions on new takes.
package model

import (
	"earmark/harness/audio"
	"earmark/harness/internal/system"
)

// Model is the content of a model file. Its fields are that file's format.
type Model struct {
	Earmark    string // the version that wrote it
	Experiment string
	Simulated  bool
	Users      []string
	Parts      []Part
	Fusion     system.Fusion
	FAR        float64 // that the thresholds were set for
	// Claim is the threshold for a take's score against the user whom it claims to be.
	// Identify is the one for its best score, which a stranger gets a try at for every user.
	Claim, Identify float64
}

// Input is where a part's features come from.
type Input string

// The inputs.
const (
	Audio Input = "audio"
	Files Input = "files"
	Table Input = "table"
)

// Part is one trained system of a model.
type Part struct {
	Input      Input
	Settings   string           // a frontend.Settings, as YAML
	Raw        *audio.RawFormat // of the recordings, if they had no header
	Columns    []string         // of a table
	Width      int
	Recogniser *system.Recogniser

	// What is shorter or quieter than this is not scored.
	LeastSeconds, LeastSwing float32
}
