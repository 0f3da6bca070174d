package record

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/signal/response"
	"earmark/harness/internal/validity/quality"
)

const (
	trialLength = 1500 * time.Millisecond // of the probe in a sound check
	lead        = 300 * time.Millisecond  // that the page records before anything is to be heard
	gate        = 10 * time.Millisecond   // as the preset response has it
	mostLag     = 0.015                   // seconds; browsers lose at least 20 ms at a time
	mostDrift   = 300e-6                  // of a sound card's clock
)

// verdict is what the checks say of a take. That of a good take has no Reason.
type verdict struct {
	Reason string `json:"reason"` // as it is counted
	Advice string `json:"advice"`

	Response []float32 `json:"response"` // dB in thirds of an octave from 125 Hz, if a probe was found
	Waveform []float32 `json:"waveform"` // the peaks of equal parts of the take
}

// The reasons to reject a take. Stored folders count them by these words.
const (
	processed    = "browser processing"
	silence      = "silence"
	clipping     = "clipping"
	narrowBand   = "narrow band"
	lostSamples  = "lost samples"
	probeMissing = "probe not found"
	probeErased  = "probe erased"
	probeCut     = "probe cut short"
	noise        = "noise"
	mistyped     = "mistyped"
	noKeys       = "no keys"
)

var advice = map[string]string{
	processed:    "The browser filters the microphone's sound, and will not stop. Try another browser or microphone.",
	silence:      "The microphone gave no sound. Check that it is not muted, and that the right devices are chosen.",
	clipping:     "The sound was too loud for the microphone. Lower the volume, or the microphone's gain.",
	narrowBand:   "The high sounds are missing, as with a Bluetooth headset. Use a microphone with a cable.",
	lostSamples:  "A piece of the sound was lost. Close other programs, and keep this page in front.",
	probeMissing: "The microphone did not hear the sound. Check the headset and the output, or raise the volume.",
	probeErased:  "The sound vanished from the recording. Check for mute, and turn off the system's noise filters.",
	probeCut:     "Only a part of the sound was heard. Check the cable, and keep the headset on until the end.",
	noise:        "The sound was too faint against the noise. Make the room quiet, or the sound louder.",
	mistyped:     "That was not the phrase. Type it in one go, without corrections or Enter.",
	noKeys:       "No key presses arrived. Type on a real keyboard; one on a screen does not report its keys.",
}

// checker judges the takes of a procedure.
type checker struct {
	*experiment.Procedure
	probe audio.Signal // empty unless that is the task
}

// played returns the probe as the page plays it, in a take or in a sound check.
func (c *checker) played(rate int, trial bool) audio.Signal {
	probe := c.probe
	if trial {
		probe.Samples = probe.Samples[:min(len(probe.Samples), audio.Samples(trialLength, probe.Rate))]
	}
	return audio.Resample(probe, rate)
}

// check names the first fault of a take, causes before their effects. A trial is a sound check.
func (c *checker) check(t *take, trial bool) verdict {
	sound := t.sound.Mono()
	v := verdict{Waveform: peaks(sound.Samples)}
	v.Reason = cmp.Or(c.checkDevice(t), c.checkKeys(t, trial))
	switch {
	case v.Reason != "":
	case c.Task == experiment.ProbeTask:
		v.Response, v.Reason = c.checkProbe(sound, c.played(t.Rate, trial))
	default:
		v.Reason = c.checkSound(sound)
	}
	// White noise shows a jump itself. For any other sound, only the clock can.
	white := c.Task == experiment.ProbeTask && c.Probe.Type == "white" && c.Probe.File == ""
	late := !white && t.Lag > mostLag+mostDrift*sound.Duration().Seconds()
	if (v.Reason == "" || v.Reason == noise) && (late || hasGap(sound.Samples)) {
		v.Reason = lostSamples
	}
	v.Advice = advice[v.Reason]
	return v
}

func (c *checker) checkDevice(t *take) string {
	heard := false
	for _, channel := range t.sound.Channels {
		facts := quality.Measure(audio.Signal{Rate: t.Rate, Samples: channel})
		if facts.Clipped || facts.Peak > 1 {
			return clipping
		}
		heard = heard || !facts.Silent()
	}
	switch {
	case len(t.Processing) > 0:
		return processed
	case float64(t.Rate)/2 < c.MinBandwidth:
		return narrowBand
	case !heard:
		return silence
	}
	return ""
}

// silentKeys write nothing, but may be needed for a phrase.
var silentKeys = []string{"Shift", "AltGraph", "Alt", "Control", "CapsLock", "Dead"}

func (c *checker) checkKeys(t *take, trial bool) string {
	if c.Task != experiment.TypingTask || trial {
		return ""
	}
	written := 0
	for _, k := range t.Keys {
		if !slices.Contains(silentKeys, k.Key) {
			written++
		}
	}
	switch {
	case written == 0:
		return noKeys
	case c.Phrase != "" && (t.Text != c.Phrase || written != utf8.RuneCountInString(c.Phrase)):
		return mistyped
	}
	return ""
}

func (c *checker) checkProbe(sound, probe audio.Signal) (gains []float32, reason string) {
	estimator := response.New(probe.Samples, audio.Samples(gate, sound.Rate))
	found, err := estimator.Estimate(sound.Samples)
	switch {
	case errors.Is(err, response.ErrErased):
		return nil, probeErased
	case errors.Is(err, response.ErrLostSamples):
		return nil, lostSamples
	case err != nil:
		return nil, probeMissing
	}
	gains, _ = found.Bands(thirdOctaves(sound.Rate, estimator.Bins()))
	// The probe may be narrow itself, and so may the path through a skull. A cut-off band has a sharp edge.
	least := min(c.MinBandwidth, 0.8*float64(quality.Measure(probe).Bandwidth))
	switch {
	case float64(quality.Measure(sound).Bandwidth) < least:
		reason = narrowBand
	case found.SNR < c.MinSNR && !c.onlyEchoes(sound, found):
		reason = noise
	case 10*(found.To-found.From) < 9*len(probe.Samples):
		reason = probeCut
	}
	return gains, reason
}

// onlyEchoes reports whether what the response counts as noise is a room's echo. That rings on just after the
// probe, at nearly the same level, but is absent before it and has died away at the end of the take.
func (c *checker) onlyEchoes(sound audio.Signal, found *response.Response) bool {
	const nearly = 10 // dB
	x, moment := sound.Samples, audio.Samples(3*gate, sound.Rate)
	ringing := found.To + audio.Samples(gate, sound.Rate)
	if found.From < 2*moment || ringing+2*moment > len(x) {
		return false
	}
	level := audio.Level(x[found.From:found.To])
	below := func(part []float32) float64 { return 20 * math.Log10(level/audio.Level(part)) }
	return below(x[ringing:][:moment]) < found.SNR+nearly &&
		min(below(x[:found.From-moment]), below(x[len(x)-moment:])) >= c.MinSNR
}

// checkSound judges a sound that is not known beforehand. The noise is what lies in its pauses, or before it.
func (c *checker) checkSound(sound audio.Signal) string {
	const crest = 13 // dB by which the peaks of mere noise stand above its level
	facts, before := quality.Measure(sound), sound
	before.Samples = sound.Samples[:min(len(sound.Samples), audio.Samples(lead, sound.Rate))]
	level := max(float64(facts.Level), 20*math.Log10(float64(facts.Peak))-crest) // a single tap has only a peak
	switch {
	case float64(facts.Bandwidth) < min(c.MinBandwidth, float64(sound.Rate)/2):
		return narrowBand
	case level-float64(min(facts.Floor, quality.Measure(before).Floor)) < c.MinSNR:
		return noise
	}
	return ""
}

// hasGap finds the zeros with which a browser fills in for samples that came late. Unlike a pause that a
// noise gate has silenced, they begin and end at once.
func hasGap(samples []float32) bool {
	const leastZeros, edge, audible = 128, 16, 1e-4
	zeros := 0
	for i, sample := range samples {
		if sample == 0 {
			zeros++
			continue
		}
		from := i - zeros
		if zeros >= leastZeros && from >= edge && i+edge <= len(samples) &&
			min(audio.Level(samples[from-edge:from]), audio.Level(samples[i:i+edge])) > audible {
			return true
		}
		zeros = 0
	}
	return false
}

func peaks(samples []float32) (heights []float32) {
	const parts = 240
	for part := range slices.Chunk(samples, len(samples)/parts+1) {
		heights = append(heights, f32.MaxAbs(part))
	}
	return heights
}

func thirdOctaves(rate, bins int) (filters []kernel.Filter) {
	const lowest, highest = 125, 16500 // Hz
	third, perHertz := math.Cbrt(2), float64(2*(bins-1))/float64(rate)
	for middle := float64(lowest); middle < min(highest, 0.4*float64(rate)); middle *= third {
		first, last := int(middle*perHertz/math.Sqrt(third)), int(middle*perHertz*math.Sqrt(third))
		filters = append(filters, kernel.Filter{First: first, Weights: slices.Repeat([]float32{1}, last-first+1)})
	}
	return filters
}
