package record

import (
	"errors"
	"fmt"
	"strconv"

	"earmark/harness/dataset"
	"earmark/harness/experiment"
	"earmark/harness/internal/base/slice"
	"earmark/harness/protocol"
	"earmark/harness/setting"
)

// Rehearse returns warnings of what an experiment asks for, and its own procedure does not record.
func Rehearse(e *experiment.Experiment) (warnings []string) {
	roster, probe := standIns(e.Record), e.Record.Probe
	for _, point := range e.Points {
		if length := point.Audio.Length; e.Record.Task == experiment.ProbeTask && length > probe.Length {
			warnings = append(warnings, fmt.Sprintf("the probe lasts %v, but the experiment asks for more; "+
				"shorten audio.length, also under sweep and baseline, or lengthen record.probe.length", probe.Length))
		}
		if point.Dataset.Cut != nil || point.Dataset.Sessions != nil {
			continue // these make other takes and sessions
		}
		_, err := point.Protocol.Type.Value.Splits(roster, point.Seed, 1)
		if fault, ok := errors.AsType[*setting.KeyError](err); ok && fault.Key != "by" { // stand-ins have no labels
			warnings = append(warnings, fmt.Sprintf("with record.sessions: %d, a run will stop at protocol.%v; "+
				"change that protocol, or record more sessions", e.Record.Sessions, fault))
		}
	}
	return slice.Distinct(warnings)
}

// standIns are the takes of a few participants.
func standIns(p *experiment.Procedure) *protocol.Roster {
	const users = 3 // the fewest for which every protocol has splits
	var takes []dataset.Take
	for n := range users {
		for session := 1; session <= p.Sessions; session++ {
			for _, at := range sessionOf(p, n, session) {
				takes = append(takes,
					dataset.Take{User: strconv.Itoa(n), Session: strconv.Itoa(session), Take: strconv.Itoa(at.Take)})
			}
		}
	}
	return protocol.NewRoster(takes)
}
