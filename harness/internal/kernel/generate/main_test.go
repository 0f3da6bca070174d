package main

import (
	"os"
	"testing"
)

func TestTheKernelsAreWhatTheGeneratorEmits(t *testing.T) {
	for name, want := range files() {
		if got, err := os.ReadFile("../" + name); err != nil || string(got) != want {
			t.Errorf("%s is not current, so run go generate: %v", name, err)
		}
	}
}
