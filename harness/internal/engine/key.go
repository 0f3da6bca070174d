package engine

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"earmark/harness/internal/base/memory"
	"earmark/harness/internal/engine/cache"
	"earmark/harness/setting"
)

// hasher builds a key from lists that cannot run into each other, since each starts with its length.
// A dataset's digest in run.json is made with it, so its bytes must not change.
type hasher []byte

func (h *hasher) number(value int) { *h = binary.LittleEndian.AppendUint64(*h, uint64(value)) }

func (h *hasher) ints(values ...int) {
	h.number(len(values))
	for _, value := range values {
		h.number(value)
	}
}

func (h *hasher) floats(values []float32) {
	h.number(len(values))
	*h = append(*h, memory.Bytes(values)...)
}

func (h *hasher) texts(texts ...string) {
	for _, text := range texts {
		h.number(len(text))
		*h = append(*h, text...)
	}
}

func (h *hasher) keys(keys ...cache.Key) {
	h.number(len(keys))
	for _, key := range keys {
		*h = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(*h, key.Hi), key.Lo)
	}
}

func (h hasher) sum() cache.Key { return xxh3.Hash128(h) }

// derive returns the key of what is made from something else, in the way that the texts describe.
func derive(from cache.Key, texts ...string) cache.Key {
	var h hasher
	h.texts(texts...)
	h.keys(from)
	return h.sum()
}

// join returns the key of what is made from several things.
func join(keys ...cache.Key) cache.Key {
	var h hasher
	h.keys(keys...)
	return h.sum()
}

// keyed remembers one value for each key, in the order first asked for.
type keyed[T any] struct {
	all   []T
	byKey map[cache.Key]T
}

func (k *keyed[T]) get(key cache.Key, create func() (T, error)) (T, error) {
	if value, ok := k.byKey[key]; ok {
		return value, nil
	}
	value, err := create()
	if err != nil {
		return value, err
	}
	if k.byKey == nil {
		k.byKey = map[cache.Key]T{}
	}
	k.all, k.byKey[key] = append(k.all, value), value
	return value, nil
}

// contentKey covers some settings, and the content of every file or folder that they name.
func contentKey[T any](p *Plan, settings T) cache.Key {
	var h hasher
	h.texts(setting.Key(settings))
	for _, path := range setting.Paths(settings) {
		digest, _ := p.files.get(derive(cache.Key{}, string(path)), func() (cache.Key, error) {
			return cache.DigestPath(string(path)), nil
		})
		h.keys(digest)
	}
	return h.sum()
}
