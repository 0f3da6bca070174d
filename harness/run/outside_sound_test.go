package run_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"earmark/harness/internal/engine"
)

func TestOutsideScoresBelongToTheSoundThatWasPrepared(t *testing.T) {
	prepared := writeSounds(t, voice)
	noise := voice(1, rand.New(rand.NewPCG(1, 2)))
	writeSound(t, prepared, ".noise/n.wav", rate, noise)
	const yaml = onSound + "test_audio: {noise: {snr: 30, file: .noise}}\n"
	nearestOutside(t, prepared, yaml, false)
	dir := t.TempDir() // the study has moved
	must(t, os.CopyFS(dir, os.DirFS(prepared)))
	refused := func(set ...string) bool {
		t.Helper()
		e := parse(t, dir, yaml, append(set, "system={scores: "+dir+"/trials.csv}")...)
		_, err := engine.NewPlan(t.Context(), e)
		if err != nil && !strings.Contains(fmt.Sprint(err), "belong to other sound") {
			t.Errorf("%v: %v", set, err)
		}
		return err != nil
	}
	for set, want := range map[string]bool{
		"title=Another": false, "protocol.attempts=2": false,
		"test_audio.noise.snr=-20": true, "audio.length=100ms": true, "audio.rate=4000": true, "seed=2": true,
	} {
		if refused(set) != want {
			t.Errorf("%s: refused is not %v", set, want)
		}
	}
	writeSound(t, dir, ".noise/n.wav", rate, noise[1:])
	if !refused() {
		t.Error("the noise was changed")
	}
	writeSound(t, dir, ".noise/n.wav", rate, noise)
	writeSound(t, dir, "u0/2/1.wav", rate, noise)
	if !refused() {
		t.Error("a take was changed")
	}
}

func TestOutsideScoresBelongToTheTableThatWasPrepared(t *testing.T) {
	prepared, other := writeTable(t, 3, 2, 3, 1, 0, 1), writeTable(t, 3, 2, 3, 1, 0, 2)
	nearestOutside(t, prepared, onTable, false)
	wantError(t, other, "dataset: {path: table.csv}\nsystem: {scores: "+prepared+"/trials.csv}", "other sound")
}
