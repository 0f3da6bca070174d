package main

import (
	"os"
	"strings"
	"testing"
)

func TestTheKernelsAreWhatTheGeneratorEmits(t *testing.T) {
	for family, kernels := range families {
		amd64, other := declarations(kernels, onlyAVX2[family])
		for suffix, want := range map[string]string{
			"_amd64.s": assembly(kernels, onlyAVX2[family]), "_amd64.go": amd64, "_other.go": other,
		} {
			got, err := os.ReadFile("../" + family + suffix)
			if err != nil || !strings.HasSuffix(string(got), want) {
				t.Errorf("%s%s is not current, so run go generate: %v", family, suffix, err)
			}
		}
	}
}
