package pipeline

import (
	"slices"

	"earmark/harness/dataset"
)

// Live is how a model's users were recorded, so that a page can record a new take in the same way.
type Live struct {
	Procedure string    `stored:"procedure"`  // the record section as YAML, or empty
	Volume    string    `stored:"volume"`     // of the probe in the last take, or empty
	ProbeRate int       `stored:"probe_rate"` // 0 if there was no probe, or a part has it
	Probe     []float32 `stored:"probe"`
}

// KeepLive notes how the data was recorded. The procedure is for data that does not say so itself.
func (m *Model) KeepLive(data *dataset.Dataset, procedure string) error {
	m.Live.Procedure = procedure
	if data.Collection != nil {
		m.Live.Procedure, m.Live.Volume = data.Collection.Procedure, data.Takes[len(data.Takes)-1].Labels["volume"]
	}
	if data.Probe == nil || slices.ContainsFunc(m.Parts, func(p ModelPart) bool { return p.ProbeRate > 0 }) {
		return nil
	}
	probe, err := data.Probe.Load()
	if err == nil {
		m.Live.ProbeRate, m.Live.Probe = probe.Rate, probe.Mono().Samples
	}
	return err
}
