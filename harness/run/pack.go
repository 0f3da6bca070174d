package run

import (
	"encoding/binary"
	"unsafe"

	"github.com/zeebo/xxh3"

	"earmark/harness/feature"
	"earmark/harness/internal/cache"
	"earmark/harness/internal/frontend"
)

// plain lists the types whose memory is their whole value. They are stored as they lie,
// which is safe because only the executable that wrote an entry can find it.
type plain interface {
	byte | int | uint64 | float32 | float64 | cache.Key | frontend.Facts
}

// packer builds a cache entry, or the material of a key, from parts that cannot run into each other.
type packer []byte

func pack[T plain](p *packer, values ...T) {
	*p = binary.NativeEndian.AppendUint64(*p, uint64(len(values)))
	*p = append(*p, bytesOf(values)...)
}

func (p *packer) keys(keys ...cache.Key) { pack(p, keys...) }

func (p *packer) texts(texts ...string) {
	for _, text := range texts {
		pack(p, []byte(text)...)
	}
}

func (p *packer) matrix(m feature.Matrix) {
	pack(p, m.Frames, m.Width)
	pack(p, m.Data...)
}

func (p packer) sum() cache.Key { return xxh3.Hash128(p) }

// unpack takes the next part off an entry, which the store's checksum has vouched for.
func unpack[T plain](p *packer) []T {
	values := make([]T, binary.NativeEndian.Uint64(*p))
	*p = (*p)[8+copy(bytesOf(values), (*p)[8:]):]
	return values
}

func unpackMatrix(p *packer) feature.Matrix {
	size := unpack[int](p)
	return feature.Matrix{Frames: size[0], Width: size[1], Data: unpack[float32](p)}
}

func bytesOf[T plain](values []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(zero)))
}
