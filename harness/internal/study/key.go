package study

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// keyTitles name the keys whose own words would not be clear.
var keyTitles = map[string]string{
	"protocol.train_takes":    "number of enrolment takes",
	"protocol.train_sessions": "number of enrolment sessions",
	"protocol.users":          "number of users",
	"dataset.users":           "number of users",
	"protocol.attempts":       "number of attempts",

	"dataset.render.probe":       "probe",
	"dataset.render.delay":       "longest delay of the probe",
	"system.features.low":        "lowest frequency",
	"system.features.high":       "highest frequency",
	"system.features.gate":       "gate of the response",
	"system.classifier.states":   "number of states",
	"system.classifier.mixtures": "number of Gaussians",
	"test_audio.noise.snr":       "SNR of the tests",
	"test_audio.noise.type":      "noise in the tests",
}

// KeyTitle names a dotted key in words, such as "test audio noise SNR".
func KeyTitle(key string) string {
	words := strings.FieldsFunc(strings.TrimPrefix(key, "system."), func(r rune) bool { return r == '.' || r == '_' })
	for i, word := range words {
		if slices.Contains([]string{"snr", "fft", "far", "tar"}, word) {
			words[i] = strings.ToUpper(word)
		}
	}
	return cmp.Or(keyTitles[key], strings.Join(words, " "))
}

// units are those of the settings whose numbers may be typed without one.
var units = map[string]string{
	"snr": "dB", "drop_quiet": "dB", "dynamic_range": "dB", "rate": "Hz", "low": "Hz", "high": "Hz", "drift": "ppm",
}

// UnitOf returns the unit that a key's value was typed without, if any.
func UnitOf(key, value string) string {
	if _, err := strconv.ParseFloat(value, 64); err != nil {
		return ""
	}
	return units[key[strings.LastIndex(key, ".")+1:]]
}

// WithUnit gives a number its unit, after a space.
func WithUnit(key, value string) string {
	return spaced(strings.TrimSpace(value + " " + UnitOf(key, value)))
}
