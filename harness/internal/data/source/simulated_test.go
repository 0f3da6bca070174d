package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"earmark/harness/dataset"
)

func sameSound(t *testing.T, a, b dataset.Source) bool {
	x, errX := a.Load()
	y, errY := b.Load()
	must(t, errors.Join(errX, errY))
	return x.Fingerprint() == y.Fingerprint()
}

func TestWrittenEqualsInMemory(t *testing.T) {
	for _, kind := range []string{"skull", "keystroke"} {
		dir := filepath.Join(t.TempDir(), "new", "data")
		_, err := WriteSimulated(t.Context(), kind, 1, 1, dir, func(string, int, int) {})
		must(t, err)
		memory, err := load(t, dir, "users: 1, simulate: "+kind)
		must(t, err)
		disk, err := load(t, dir, "path: .")
		must(t, err)
		if (disk.Probe != nil) != (kind == "skull") || disk.Probe != nil && !sameSound(t, memory.Probe, disk.Probe) {
			t.Error(kind, "has another probe")
		}
		for i := range min(len(memory.Takes), len(disk.Takes)) {
			if i%9 == 0 && !sameSound(t, memory.Takes[i].Audio, disk.Takes[i].Audio) {
				t.Error(disk.Takes[i].Path, "sounds different")
			}
			memory.Takes[i].Audio, disk.Takes[i].Audio = nil, nil
		}
		memory.Probe, disk.Probe = nil, nil
		if !disk.Simulated || !reflect.DeepEqual(memory, disk) {
			t.Errorf("%s:\n%s\n%s", kind, outline(memory, nil), outline(disk, nil))
		}
	}
}

func TestWriteSimulatedLosesNothingAndLeavesNothing(t *testing.T) {
	_, err := WriteSimulated(t.Context(), "skull", 1, 1, folderOf(t, "mine.txt"), nil)
	expect(t, "", outline(nil, err), "error: …already holds mine.txt…")

	ctx, cancel := context.WithCancel(t.Context())
	home := t.TempDir()
	_, err = WriteSimulated(ctx, "keystroke", 1, 1, filepath.Join(home, "data"), func(string, int, int) { cancel() })
	if left, _ := os.ReadDir(home); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Error(left, err)
	}
}

func TestRender(t *testing.T) {
	dir := t.TempDir()
	path := putRamp(t, dir, "a/1/1.wav")
	d, err := load(t, dir, "path: ., render: {takes: 2, length: 2s}")
	expect(t, "", outline(d, err), "a/1/1.1 a/1/1.2")
	take, err := d.Takes[0].Audio.Load()
	must(t, err)
	first, _ := d.Takes[0].Audio.Digest()
	second, _ := d.Takes[1].Audio.Digest()
	if len(take.Channels[0]) != 2000 || first == second || sameSound(t, d.Takes[0].Audio, d.Takes[1].Audio) {
		t.Error("two renderings should last 2 s, and differ")
	}
	if !sameSound(t, d.Takes[0].Audio.(dataset.Rendered).Response(), File(path, nil)) {
		t.Error("the response is not the file")
	}
}
