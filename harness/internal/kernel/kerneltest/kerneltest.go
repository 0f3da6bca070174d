// Package kerneltest runs tests and benchmarks on every path of the kernels.
package kerneltest

import "earmark/harness/internal/kernel"

// EachPath runs body as a subtest of a *testing.T or *testing.B, once on each path
// that the processor has. The path is global, so the test must not be parallel.
func EachPath[T interface{ Run(string, func(T)) bool }](t T, body func(T)) {
	for _, path := range kernel.Paths() {
		t.Run(string(path), func(t T) {
			defer kernel.Use(kernel.Use(path))
			body(t)
		})
	}
}
