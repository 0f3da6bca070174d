package record

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"earmark/harness/audio"
	"earmark/harness/internal/base/wording"
)

const (
	leastRate, mostRate = 8000, 192000
	mostText            = 200 // bytes in a name that a browser gives
)

// take is what the page sends: a line of JSON, and then each channel's samples as little-endian float32.
type take struct {
	User          string
	Session, Take int

	Rate, Channels              int
	Microphone, Output, Browser string
	Volume                      float64  // dB by which the probe was turned down, so at most 0
	Processing                  []string // what the browser did to the sound although it was asked not to
	Lag                         float64  // seconds by which the samples fell behind the clock
	Text                        string   // what the keys wrote
	Keys                        []key

	sound audio.Recording
}

// key has its times in milliseconds from the take's first sample.
type key struct {
	Key  string
	Down float64
	Up   *float64 // nil if the take ended first
}

func parseTake(body []byte) (*take, error) {
	t := &take{}
	line, data, _ := bytes.Cut(body, []byte("\n"))
	if json.Unmarshal(line, t) != nil || t.Rate < leastRate || t.Rate > mostRate ||
		t.Channels < 1 || t.Channels > 2 || len(data) == 0 || len(data)%(4*t.Channels) != 0 {
		return nil, refuse(http.StatusBadRequest, "That is not a take of one or two channels at 8 to 192 kHz.")
	}
	samples := make([]float32, len(data)/4)
	for i := range samples {
		samples[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		if !(math.Abs(float64(samples[i])) <= 16) {
			return nil, refuse(http.StatusBadRequest, "The take's samples are far beyond full scale.")
		}
	}
	t.sound = audio.Recording{Rate: t.Rate, Channels: slices.Collect(slices.Chunk(samples, len(samples)/t.Channels))}
	end := 1000 * float64(len(t.sound.Channels[0])) / float64(t.Rate)
	for _, k := range t.Keys {
		if k.Key == "" || k.Down < 0 || k.Down > end+1000 || k.Up != nil && (*k.Up < k.Down || *k.Up > end+1000) {
			return nil, refuse(http.StatusBadRequest, "A key has no name, or lies outside the take.")
		}
	}
	return t, nil
}

// plain makes a browser's text fit for a cell.
func plain(text string) string { return wording.Printable(text[:min(len(text), mostText)]) }

// circumstances gives a value to each of source.RecordedColumns.
func (t *take) circumstances() labels {
	return labelled(
		"time", now(), "microphone", plain(t.Microphone), "output", plain(t.Output),
		"volume", strconv.FormatFloat(t.Volume, 'f', -1, 64), "rate", strconv.Itoa(t.Rate),
		"processing", plain(cmp.Or(strings.Join(t.Processing, " "), "none")), "browser", plain(t.Browser),
	)
}

// keyRows returns the take's key log, each row beginning with the identity.
func (t *take) keyRows(identity labels) (rows []labels) {
	for _, k := range t.Keys {
		name, up := plain(k.Key), ""
		if strings.TrimSpace(name) == "" {
			name = "space"
		}
		if k.Up != nil {
			up = strconv.FormatFloat(*k.Up, 'f', 2, 64)
		}
		times := labelled("key", name, "down_ms", strconv.FormatFloat(k.Down, 'f', 2, 64), "up_ms", up)
		rows = append(rows, slices.Concat(identity, times))
	}
	return rows
}
