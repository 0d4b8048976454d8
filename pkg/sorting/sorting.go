// Package sorting sorts short lists of structs. Each struct type given to slices.SortFunc adds a
// 25 kB copy of the algorithm to a binary whose size is limited; these functions share one.
package sorting

import (
	"iter"
	"slices"
	"sort"
)

// Sort is slices.SortStableFunc.
func Sort[T any](items []T, compare func(a, b T) int) {
	sort.SliceStable(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
}

// Sorted is slices.SortedStableFunc.
func Sorted[T any](items iter.Seq[T], compare func(a, b T) int) []T {
	list := slices.Collect(items)
	Sort(list, compare)
	return list
}
