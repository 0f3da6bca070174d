package study

import (
	"cmp"
	"slices"
	"strings"
)

// keyTitles name the keys whose own words would not be clear.
var keyTitles = map[string]string{
	"protocol.train_takes":    "number of enrolment takes",
	"protocol.train_sessions": "number of enrolment sessions",
	"protocol.users":          "number of users",
	"dataset.users":           "number of users",
	"protocol.attempts":       "number of attempts",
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
