package feature_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"earmark/harness/feature"
)

func readBytes(t *testing.T, data []byte) (feature.Matrix, error) {
	path := filepath.Join(t.TempDir(), "take.bin")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return feature.ReadFile(path)
}

func npyFile[T any](kind, shape string, values ...T) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n", kind, shape)
	data := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	return must(binary.Append(append(data, header...), binary.LittleEndian, values))
}

func htkFile(frames int32, frameSize int16, kind uint16, body ...any) (data []byte) {
	for _, part := range append([]any{frames, int32(100000), frameSize, kind}, body...) {
		data = must(binary.Append(data, binary.BigEndian, part))
	}
	return data
}

// HTK stores round(scale x - offset): here scales 2 and 4, and offsets 1 and -8.
var compressedHTK = htkFile(2+4, 4, 9|1024, []float32{2, 4, 1, -8}, []int16{1, 16, -7, 9})

func TestReadsWhatNumPySaved(t *testing.T) {
	for _, name := range []string{"float16", "fortran", "batch"} {
		checkRows(t, must(feature.ReadFile("testdata/"+name+".npy")), [][]float64{{1, 2, 3}, {-4, 5, 0x1p-20}}, 0)
	}
}

func TestReadsEveryForm(t *testing.T) {
	for _, c := range []struct {
		data []byte
		want [][]float64
	}{
		{npyFile[float32]("<f4", "(3,)", 1, 2, 3), [][]float64{{1, 2, 3}}},
		{npyFile[int64]("<i8", "(2, 1)", -1, 2), [][]float64{{-1}, {2}}},
		{npyFile[uint8]("|u1", "(1, 1, 2)", 255, 0), [][]float64{{255, 0}}},
		{npyFile[float64]("<f8", "()", 0.5), [][]float64{{0.5}}},
		{htkFile(2, 8, 9, []float32{1, 2, 3, 4}), [][]float64{{1, 2}, {3, 4}}},
		{compressedHTK, [][]float64{{1, 2}, {-3, 0.25}}},
	} {
		checkRows(t, must(readBytes(t, c.data)), c.want, 0)
	}
	if m := must(readBytes(t, npyFile[float32]("<f4", "(0, 39)"))); m.Frames != 0 || m.Width != 39 {
		t.Errorf("an empty array has %d frames of %d", m.Frames, m.Width)
	}
}

func TestReadsVersion3(t *testing.T) {
	header := "{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }\n"
	data := binary.LittleEndian.AppendUint32([]byte("\x93NUMPY\x03\x00"), uint32(len(header)))
	checkRows(t, must(readBytes(t, append(data, header+"\x01\x02"...))), [][]float64{{1, 2}}, 0)
}

func TestChecksumCoversCompressedHTK(t *testing.T) {
	// The checksum is Python's int.from_bytes(body) % 36897.
	data := htkFile(1+4, 2, 9|1024|4096, []float32{2, 1}, int16(3), uint16(22356))
	checkRows(t, must(readBytes(t, data)), [][]float64{{2}}, 0)
	for at := 12; at < len(data); at++ {
		flipped := slices.Clone(data)
		flipped[at] ^= 1
		if _, err := readBytes(t, flipped); !strings.Contains(fmt.Sprint(err), "checksum") {
			t.Errorf("byte %d: %v", at, err)
		}
	}
}

func saveNPY(t *testing.T, shape string, values ...float32) string {
	path := filepath.Join(t.TempDir(), "take.npy")
	if err := os.WriteFile(path, npyFile("<f4", shape, values...), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLayouts(t *testing.T) {
	save := func(shape string, values ...float32) string { return saveNPY(t, shape, values...) }
	upright, lying := save("(3, 2)", 50, 1, 51, 2, 52, 3), save("(1, 2, 3)", 50, 51, 52, 1, 2, 3)
	vector, column := save("(3,)", 1, 2, 3), save("(3, 1)", 1, 2, 3)
	checkRows(t, must(feature.ValuesByFrames.ReadFile(lying)), [][]float64{{50, 1}, {51, 2}, {52, 3}}, 0)
	checkRows(t, must(feature.ValuesByFrames.ReadFile(column)), [][]float64{{1, 2, 3}}, 0)
	checkRows(t, must(feature.ValuesByFrames.ReadFile(vector)), [][]float64{{1, 2, 3}}, 0)
	for name, c := range map[string]struct {
		paths    []string
		doubtful bool
	}{
		"upright":                 {[]string{upright, upright}, true},
		"one take is shorter":     {append(slices.Repeat([]string{upright}, 40), save("(1, 2)", 1, 2), upright), false},
		"vectors":                 {[]string{vector}, false},
		"one value in time":       {[]string{column, save("(2, 1)", 1, 2)}, false},
		"values by frames":        {[]string{lying, lying}, true},
		"many values, few frames": {[]string{save("(3, 2)", 50, 51, 1, 2, 9, 8)}, true},
		"widths that vary":        {[]string{upright, save("(3, 1)", 1, 2, 3)}, true},
		"columns":                 {[]string{column, column}, true},
	} {
		if err := feature.Layout("").Check(c.paths); (err != nil) != c.doubtful {
			t.Errorf("%s: %v", name, err)
		}
		if err := feature.FramesByValues.Check(c.paths); err != nil {
			t.Errorf("%s, stated: %v", name, err)
		}
	}
}

func TestBadFilesAreNamedWithTheCause(t *testing.T) {
	hcopy := must(os.ReadFile(reference + "htk/chirp.MFCC_E_D_A.mfc"))
	flipped := slices.Clone(hcopy)
	flipped[1003] ^= 1
	for _, c := range []struct {
		data []byte
		want string
	}{
		{npyFile("<f8", "(2, 2)", 1, 2, math.NaN(), 4), "value 1 of frame 2 is NaN"},
		{npyFile("<f8", "(1,)", 1e300), "+Inf"},
		{npyFile[uint16]("<f2", "(1,)", 0xfc00), "-Inf"},
		{npyFile[float32]("<f4", "(3,)", 1, 2), "but 8 bytes follow"},
		{npyFile[float32]("<f4", "(4611686018427387904, 4)"), "but 0 bytes follow"},
		{npyFile[float32]("<f4", "(2, 2, 2)"), "reshape"},
		{npyFile[float32]("<f4", "(-1, 2)"), "reshape"},
		{npyFile[float32]("<f4", "(0,)"), "reshape"},
		{npyFile[float32]("<c8", "(1,)", 1, 2), "not real numbers"},
		{npyFile[float32]("|O", "(1,)"), "not real numbers"},
		{[]byte("\x93NUMPY\x02\x00\xff\xff\xff\xff"), "header is damaged"},
		{[]byte("\x93NUMPY\x01\x00\x02\x00{}"), "header is damaged"},
		{[]byte("PK\x03\x04"), "numpy.savez"},
		{[]byte("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
		{nil, "neither"},
		{htkFile(1, 2, 0, int16(5)), "neither"},
		{htkFile(math.MaxInt32, 32764, 9), "but 0 bytes follow"},
		{hcopy[:1000], "but 988 bytes follow"},
		{flipped, "checksum"},
	} {
		_, err := readBytes(t, c.data)
		if !strings.Contains(fmt.Sprint(err), c.want) || !strings.Contains(err.Error(), "take.bin") {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestHTKFilesAreHCopys(t *testing.T) {
	for _, name := range recordings {
		path := reference + "htk/" + name + ".MFCC_E_D_A"
		m := must(feature.ReadFile(path + ".mfc"))
		want := readTable(path + ".csv")
		checkRows(t, m, want, 1e-6)
		var written bytes.Buffer
		err := feature.WriteHTK(&written, m, preset("htk"), recording(name).Rate)
		if err != nil || !bytes.Equal(written.Bytes(), must(os.ReadFile(path+".mfc"))) {
			t.Errorf("%s: other bytes than HCopy's: %v", name, err)
		}
	}
}

func TestHTKKindAndPeriod(t *testing.T) {
	const checksum = 4096
	for keys, want := range map[string][2]int{
		"htk, energy: c0, deltas: 1":               {100000, 6 + 8192 + 256},
		"htk, cepstra: 0, energy: none, deltas: 0": {100000, 7},
		"htk, scale: linear, hop: 50%":             {125000, 9},
		"librosa":                                  {320000, 9},
		"skullconduct":                             {100000, 9},
	} {
		var written bytes.Buffer
		m := extract(keys, recording("chirp"))
		if err := feature.WriteHTK(&written, m, preset(keys), 16000); err != nil {
			t.Fatal(err)
		}
		data := written.Bytes()
		if got := [2]int{int(binary.BigEndian.Uint32(data[4:])),
			int(binary.BigEndian.Uint16(data[10:])) - checksum}; got != want {
			t.Errorf("%s: got %v, want %v", keys, got, want)
		}
		if !reflect.DeepEqual(must(readBytes(t, data)), m) {
			t.Errorf("%s: reads back differently", keys)
		}
	}
	if feature.WriteHTK(io.Discard, feature.NewMatrix(1, 8192), nil, 16000) == nil {
		t.Error("a frame's size overflowed")
	}
}

func FuzzReadFile(f *testing.F) {
	f.Add(compressedHTK)
	f.Add(htkFile(1, 4, 9|4096, float32(0), uint16(0)))
	for _, path := range must(filepath.Glob("testdata/*.npy")) {
		f.Add(must(os.ReadFile(path)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := readBytes(t, data)
		if err == nil && (m.Width < 1 || len(m.Data) != m.Frames*m.Width || len(m.Data) > len(data)) {
			t.Errorf("%d frames of %d in %d values", m.Frames, m.Width, len(m.Data))
		}
	})
}
