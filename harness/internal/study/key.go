package study

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"earmark/harness/setting"
)

// keyTitles name the keys whose own words would not be clear.
var keyTitles = map[string]string{
	"dataset.cut.count":       "keys in a take",
	"test_keys":               "keys in a test",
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

// WholeTake is what people read for the length 0s.
const WholeTake = "whole take"

// IsUncut reports whether a key's value is the length 0s, which keeps the whole take.
func IsUncut(key, value string) bool { return LengthOf(key, value) == math.MaxInt64 }

// LengthOf orders the values of a key for the length of audio, with the whole take last. For other keys it is 0.
func LengthOf(key, value string) time.Duration {
	length, err := setting.ParseDuration(value)
	if err != nil || !strings.HasSuffix(key, "audio.length") {
		return 0
	}
	return cmp.Or(length, math.MaxInt64)
}

// WithUnit gives a number its unit, after a space.
func WithUnit(key, value string) string {
	if IsUncut(key, value) {
		return WholeTake
	}
	return spaced(strings.TrimSpace(value + " " + UnitOf(key, value)))
}
