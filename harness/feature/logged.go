package feature

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"earmark/harness/dataset"
	"earmark/harness/internal/data/keylog"
	"earmark/harness/setting"
)

func init() {
	Register("logged-timings", "The rhythm of a fixed phrase, from a key log: the vector that timings gives.",
		setting.New[LoggedTimings]())
}

// LoggedTimings is the preset logged-timings. It knows its phrase by a checksum, so that no file spells it out.
type LoggedTimings struct {
	Kinds    []string `key:"kinds" default:"[H, DD, UD]" oneof:"H DD UD" help:"Which times are used: each key's hold (H), and the times from its press (DD) and its release (UD) to the next press."`
	Presses  int      `key:"presses" min:"0" max:"100000" help:"How many keys the phrase has. The phrase is the commonest sequence of that many keys or, with 0, of any number."`
	Checksum int      `key:"checksum" min:"0" help:"Stands for the phrase in a model file. earmark fills it in."`
}

// Check refuses an empty vector.
func (l *LoggedTimings) Check() error {
	if len(l.Kinds) == 0 {
		return setting.Errorf("kinds", "lists nothing; choose among H, DD and UD")
	}
	return nil
}

// OfKeys implements [Logged].
func (l *LoggedTimings) OfKeys(keys []dataset.Key) (Matrix, Failure) {
	switch {
	case len(keys) != l.Presses:
		return Matrix{}, Failure(fmt.Sprintf("%d keys logged, not %d", len(keys), l.Presses))
	case phraseChecksum(keys) != l.Checksum:
		return Matrix{}, "other keys than the phrase's"
	}
	var timings []float32
	for i, timing := range TimingsOfKeys(keys) {
		if slices.Contains(l.Kinds, []string{"H", "DD", "UD"}[i%3]) {
			timings = append(timings, timing)
		}
	}
	switch {
	case timings == nil:
		return Matrix{}, "only one key"
	case slices.ContainsFunc(timings, func(t float32) bool { return math.IsNaN(float64(t)) }):
		return Matrix{}, "a release is not logged"
	}
	return Vector(timings), ""
}

// TimingsOfKeys is laid out as the vector of [Timings] is. It has NaN where a release is not logged.
func TimingsOfKeys(keys []dataset.Key) (timings []float32) {
	for i, key := range keys {
		timings = append(timings, between(key.Down, key.Up))
		if i+1 < len(keys) {
			timings = append(timings, between(key.Down, keys[i+1].Down), between(key.Up, keys[i+1].Down))
		}
	}
	return timings
}

// phraseChecksum is short, so that many phrases share each value. It is never 0.
func phraseChecksum(keys []dataset.Key) int { return 1 + int(keylog.Digest(keys)%(1<<16)) }

// Traits returns the preset's traits.
func (l *LoggedTimings) Traits() Traits {
	return Traits{
		Needs: KeyLog, ForData: l.forData, Names: l.names,
		Sought: "all the times of the phrase", Remedy: "without releases, set kinds: [DD]",
	}
}

// names number the keys, so that no result spells the phrase out.
func (l *LoggedTimings) names(int) []string {
	return slices.DeleteFunc(timingNames(max(3*l.Presses-2, 0)), func(name string) bool {
		kind, _, _ := strings.Cut(name, ".")
		return !slices.Contains(l.Kinds, kind)
	})
}

func (l *LoggedTimings) forData(data *dataset.Dataset) Method {
	completed := *l
	if phrase := keylog.Phrase(data.Takes, l.Presses); l.Checksum == 0 && phrase != nil {
		completed.Presses, completed.Checksum = len(phrase), phraseChecksum(phrase)
	}
	return &completed
}

// Describe implements [setting.Describer].
func (*LoggedTimings) Describe() []string {
	return []string{"The features were the logged {kinds} times of the phrase's keys"}
}
