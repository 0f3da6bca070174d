package feature

import (
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"earmark/harness/dataset"
	"earmark/harness/internal/learn/digraph"
	"earmark/harness/setting"
)

func init() {
	Register("keystrokes", "The rhythm of any text, from a key log, for the classifier digraph. Each key is a frame: "+
		"a number for the key, and in seconds its hold and the time since the last press.", setting.New[Keystrokes]())
}

// Keystrokes is the preset keystrokes. A time that is not known is 0.
type Keystrokes struct {
	Keys      int  `key:"keys" min:"0" max:"100000000" help:"Only so many keys from the start of each take are used. 0 keeps them all."`
	OnlyTimes bool `key:"only_times" help:"Leave out the number of the key, as every classifier but digraph needs."`
}

const keystrokeWidth = 3

// OfKeys implements [Logged].
func (k *Keystrokes) OfKeys(keys []dataset.Key) (Matrix, Failure) {
	if k.Keys > 0 {
		keys = keys[:min(k.Keys, len(keys))]
	}
	if len(keys) < 2 {
		return Matrix{}, "fewer than 2 logged keys"
	}
	m := NewMatrix(len(keys), keystrokeWidth)
	numbers, holds, gaps := m.Column(0), m.Column(1), m.Column(2)
	for i, key := range keys {
		numbers[i] = float32(xxh3.HashString(key.Name) % (1 << digraph.KeyBits)) // which a float32 holds exactly
		if !math.IsNaN(key.Up) {
			holds[i] = between(key.Down, key.Up)
		}
		if i > 0 {
			gaps[i] = between(keys[i-1].Down, key.Down)
		}
	}
	if k.OnlyTimes {
		m.Width, m.Data = m.Width-1, m.Data[m.Frames:]
	}
	return m, ""
}

// between does not depend on where the clock began, as it rounds to the finest step of any logger.
func between(from, to float64) float32 { return float32(math.Round((to-from)*1e9) / 1e9) }

// AreKeystrokes reports whether features could be those of [Keystrokes].
func AreKeystrokes(m Matrix) bool {
	isNoKey := func(x float32) bool { return x < 0 || x >= 1<<digraph.KeyBits || x != float32(int32(x)) }
	return m.Width == keystrokeWidth && m.Frames != 1 && !slices.ContainsFunc(m.Column(0), isNoKey)
}

// Traits returns the preset's traits.
func (*Keystrokes) Traits() Traits { return Traits{Needs: KeyLog} }

// Describe implements [setting.Describer].
func (*Keystrokes) Describe() []string {
	return []string{"The features were the logged hold of each key, and the time since the last press",
		", for the first {keys:key} of each take"}
}
