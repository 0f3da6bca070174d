package metric

import (
	"testing"

	"earmark/harness/internal/base/parallel"
)

func BenchmarkEEROfTenMillion(b *testing.B) {
	for name, genuine := range map[string]int{"few genuine": 100_000, "half genuine": 5_000_000} {
		b.Run(name, func(b *testing.B) {
			r, scores := parallel.Random(1), make([]float64, 10_000_000)
			for i := range scores {
				if scores[i] = r.NormFloat64(); i < genuine {
					scores[i] += 3
				}
			}
			b.Run("value", func(b *testing.B) {
				for b.Loop() {
					EEROf(scores[:genuine], scores[genuine:])
				}
			})
			b.Run("summary", func(b *testing.B) {
				for b.Loop() {
					plain(scores[:genuine], scores[genuine:]).Summary(Defaults())
				}
			})
		})
	}
}

func BenchmarkSummarise(b *testing.B) {
	for _, size := range []struct {
		name         string
		users, takes int
	}{{"500 trials", 10, 5}, {"170k trials", 50, 68}, {"1.8M trials", 50, 720}, {"1000 users", 1000, 2},
		{"10M trials", 100, 1000}} {
		b.Run(size.name, func(b *testing.B) {
			r := parallel.Random(1)
			set := leaveEachOut(population{3, 0.3, 0.1, 0.2}.recruit(r, size.users).test(r, size.takes))
			for b.Loop() {
				Summarise(set, Defaults())
			}
		})
	}
}
