package feature

import (
	"cmp"
	"errors"
	"time"

	"earmark/harness/audio"
	"earmark/harness/internal/kernel"
	"earmark/harness/internal/signal/response"
	"earmark/harness/setting"
)

func init() {
	Register("response", "The transfer function from dataset.probe to the take, as one vector with the "+
		"uncertainty of each value. Neither the delay nor the level of playback shows in it.", setting.New[Response]())
}

// Response is the preset response.
type Response struct {
	Form    string        `key:"form" default:"bands" oneof:"bands impulse" help:"The power gain in bands, in dB, or the samples of the impulse response."`
	Gate    time.Duration `key:"gate" default:"10ms" min:"1ms" max:"100ms" help:"How much of the impulse response is estimated; a fifth lies before its peak. Later echoes are left out."`
	Filters int           `key:"filters" default:"40" min:"2" max:"1024" help:"How many triangular bands."`
	Scale   string        `key:"scale" default:"mel" oneof:"mel slaney erb linear" help:"The frequency scale on which the bands are evenly spaced."`
	Low     float64       `key:"low" min:"0" max:"1e6" unit:"Hz" help:"Where the first band begins."`
	High    float64       `key:"high" min:"0" max:"1e6" unit:"Hz" help:"Where the last band ends. With 0, at 20 kHz, or at 45 % of the sample rate if that is lower."`
}

// The failures to acquire of the preset response.
const (
	// ProbeNotFound is that of a take in which the probe cannot be heard.
	ProbeNotFound Failure = "probe not found"
	// ProbeErased is that of a take which holds only scraps of the probe.
	ProbeErased Failure = "probe erased, as by echo cancellation"
	// LostSamples is that of a take in which the probe jumps, because samples were lost or put in.
	LostSamples Failure = "lost samples"
)

// Prepare implements [Analysis].
func (r *Response) Prepare(c Conditions) (Analyser, error) {
	if audio.Level(c.Probe.Samples) == 0 {
		return nil, errors.New("the preset response needs the sound that was played; name its file in dataset.probe")
	}
	gate := audio.Samples(r.Gate, c.Rate)
	if gate < response.LeastGate {
		return nil, setting.Errorf("gate", "%v holds fewer than %d samples at %d Hz; raise it",
			r.Gate, response.LeastGate, c.Rate)
	}
	estimator := response.New(c.Probe.Samples, gate)
	values := (*response.Response).Impulse
	if r.Form == "bands" {
		filters, err := r.filters(c.Rate, 2*(estimator.Bins()-1))
		if err != nil {
			return nil, err
		}
		values = func(found *response.Response) ([]float32, []float32) { return found.Bands(filters) }
	}
	return func(sound []float32) (Matrix, error) {
		found, err := estimator.Estimate(sound)
		switch {
		case errors.Is(err, response.ErrErased):
			return Matrix{}, ProbeErased
		case errors.Is(err, response.ErrLostSamples):
			return Matrix{}, LostSamples
		case err != nil:
			return Matrix{}, ProbeNotFound
		}
		data, variances := values(found)
		return Matrix{Frames: 1, Width: len(data), Data: data, Variances: variances}, nil
	}, nil
}

// Top implements [BandLimited].
func (r *Response) Top() float64 { return r.High }

// Frequencies returns the middle of each band, in Hz. It is nil for a rate that the settings do not suit.
func (r *Response) Frequencies(rate int) []float64 {
	b, _ := r.bank(rate)
	return b.centres
}

func (r *Response) bank(rate int) (bank, error) {
	// Recorders and resamplers cut off what lies higher.
	high := cmp.Or(r.High, min(20000, 0.45*float64(rate)))
	if r.Low >= high {
		return bank{}, setting.Errorf("low", "%g Hz is not below the %g Hz where the bands end; lower it", r.Low, high)
	}
	return (&FrontEnd{Filters: r.Filters, Scale: r.Scale, Low: r.Low, High: high}).bank(rate)
}

func (r *Response) filters(rate, fft int) ([]kernel.Filter, error) {
	b, err := r.bank(rate)
	if err != nil {
		return nil, err
	}
	if empty := b.emptyFilters(fft); empty > 0 {
		return nil, setting.Errorf("filters",
			"%d of the %d bands are too narrow for a gate of %v; use fewer, or a longer gate", empty, r.Filters, r.Gate)
	}
	return b.filters(fft), nil
}

// Traits returns the preset's traits.
func (r *Response) Traits() Traits {
	traits := Traits{
		Needs: Probe, Names: func(width int) []string { return numbered("tap", width) }, Sought: "the probe",
		Remedy: "check that dataset.probe is the very sound that was played, " +
			"and that the audio settings keep enough of it",
	}
	if r.Form == "bands" {
		traits.Names, traits.Bands = func(width int) []string { return numbered("band", width) }, r.Frequencies
	}
	return traits
}

// Describe implements [setting.Describer].
func (r *Response) Describe() []string {
	if r.Form == "impulse" {
		return []string{"{form:?}The features were {gate} of the impulse response from the probe to the take"}
	}
	return []string{
		"The features were the transfer function from the probe to the take, gated to {gate}, in {filters} " +
			"{scale:?}" + scaleWords[r.Scale] + " bands", " from {low} Hz", " up to {high} Hz",
	}
}
