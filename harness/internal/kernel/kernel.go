// Package kernel holds the hot loops, each in four versions: AVX-512, AVX2 and NEON
// assembly, which the program in generate emits, and portable Go. The best one that
// the processor has is chosen at start-up.
//
// A family of kernels is written in generate/FAMILY.go. Its FAMILY.go here holds the
// exported functions, which check every bound: the assembly checks none.
package kernel

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C generate .

// Path names a version of the kernels. Paths differ in their rounding.
type Path string

const (
	avx512   Path = "avx512"
	avx2     Path = "avx2"
	neon     Path = "neon"
	portable Path = "portable"
)

var (
	active    = Paths()[0]
	useAVX512 = active == avx512 //nolint:unused // the assembly reads it
)

// Name returns the name of the path in use: avx512, avx2, neon or portable.
func Name() string { return string(active) }

// HasAssembly reports whether the path in use has the kernels that would gain nothing in portable Go.
func HasAssembly() bool { return active != portable }

// Paths returns the paths that this processor can run, fastest first.
func Paths() []Path {
	x86 := &cpu.X86
	switch {
	case runtime.GOARCH == "arm64": // Go itself needs NEON there
		return []Path{neon, portable}
	case !x86.HasAVX2 || !x86.HasFMA:
		return []Path{portable}
	case !x86.HasAVX512F || !x86.HasAVX512DQ || !x86.HasAVX512BW:
		return []Path{avx2, portable}
	}
	return []Path{avx512, avx2, portable}
}

// Use switches to one of [Paths] and returns the one that it replaces. It is for
// tests: no kernel may be running.
func Use(path Path) (previous Path) {
	previous, active, useAVX512 = active, path, path == avx512
	return previous
}
