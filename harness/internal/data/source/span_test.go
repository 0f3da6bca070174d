package source

import (
	"os"
	"slices"
	"testing"
)

func TestOverlappingWindowsReadTheirFileOnce(t *testing.T) {
	dir := t.TempDir()
	path := putRamp(t, dir, "u/a.wav")
	data, err := load(t, dir, "path: ., pattern: '{user}/{take}.wav', cut: {at: windows, length: 300ms, hop: 7ms}")
	must(t, err)
	whole, err := File(path, nil).Load()
	must(t, err)
	for i, take := range data.Takes {
		got, err := take.Audio.Load()
		must(t, err)
		if !slices.Equal(got.Channels[0], whole.Channels[0][7*i:7*i+300]) || got.Format != whole.Format {
			t.Fatalf("window %d differs", i)
		}
		clear(got.Channels[0]) // each has samples of its own
		must(t, os.RemoveAll(path))
	}
	if len(data.Takes) != 101 {
		t.Errorf("%d windows", len(data.Takes))
	}
}

func TestAWindowHoldsTheSoundThatWasDigested(t *testing.T) {
	dir := t.TempDir()
	path := putRamp(t, dir, "u/a.wav")
	data, err := load(t, dir, "path: ., pattern: '{user}/{take}.wav', cut: {at: windows, length: 300ms, hop: 100ms}")
	must(t, err)
	last := data.Takes[len(data.Takes)-1].Audio
	_, err = last.Load()
	must(t, err)
	content, err := os.ReadFile(path)
	must(t, err)
	clear(content[len(content)-4:])
	put(t, dir, "u/a.wav", string(content))
	_, err = last.Digest()
	must(t, err)
	if got, err := last.Load(); err != nil || got.Channels[0][299] != 0 {
		t.Error("the window is of the earlier file:", err)
	}
}
