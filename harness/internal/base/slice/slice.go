// Package slice holds what the standard slices package lacks.
package slice

import "slices"

// Map returns the result of a function for each item.
func Map[T, U any](items []T, of func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = of(item)
	}
	return results
}

// Distinct returns each item once, where it first appears. It is nil without items.
func Distinct[T comparable](items []T) []T {
	var distinct []T
	seen := map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item], distinct = true, append(distinct, item)
		}
	}
	return distinct
}

// GroupBy returns the items that share a key, group by group, all in their first order.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, seen := index[k]
		if !seen {
			i = len(groups)
			index[k], groups = i, append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// Sample returns at most n of the items, evenly spread.
func Sample[T any](items []T, n int) []T {
	sample := make([]T, min(len(items), n))
	for i := range sample {
		sample[i] = items[i*len(items)/len(sample)]
	}
	return sample
}

// Filter returns the items that pass a test, in a new slice.
func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Resized returns a slice of length n, in the same memory if that suffices.
func Resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Median returns the middle value, or the mean of the two in the middle. It needs a value, and keeps their order.
func Median[T int | float32 | float64](values []T) T {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Convert returns the values in another precision.
func Convert[To, From float32 | float64](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}
