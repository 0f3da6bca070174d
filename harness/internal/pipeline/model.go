package pipeline

import "earmark/harness/audio"

// Model is an enrolled system, and the content of a model file.
type Model struct {
	Earmark    string      `stored:"earmark"` // the version that wrote it
	Experiment string      `stored:"experiment"`
	Simulated  bool        `stored:"simulated"`
	Users      []string    `stored:"users"`
	Parts      []ModelPart `stored:"parts"`
	Cuts       *Cuts       `stored:"cuts"` // nil unless it was enrolled on cuts
	Fusion     Fusion      `stored:"fusion"`
	FAR        float64     `stored:"far"` // that the thresholds were set for

	// ClaimThreshold is for a test's score against the user whom it claims to be. IdentifyThreshold is for
	// its best score, and is stricter, since a stranger then has one chance for every user.
	ClaimThreshold    float64 `stored:"claim_threshold"`
	IdentifyThreshold float64 `stored:"identify_threshold"`
}

// ModelPart is one trained part of a model.
type ModelPart struct {
	Input      InputKind        `stored:"input"`
	Front      FrontSettings    `stored:"settings"`
	Raw        *audio.RawFormat `stored:"raw"`        // of the recordings, if they had no header
	ProbeRate  int              `stored:"probe_rate"` // 0 unless the features use a probe
	Probe      []float32        `stored:"probe"`
	Columns    []string         `stored:"columns"` // of a table
	Width      int              `stored:"width"`   // of the features
	Limits     Limits           `stored:"limits"`
	Recogniser Recogniser       `stored:"recogniser"`
}
