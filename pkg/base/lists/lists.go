// Package lists has what package slices lacks. No function here alters its argument.
package lists

import "slices"

func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func Map[In, Out any](items []In, convert func(In) Out) []Out {
	out := make([]Out, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

// Unique drops repeats and keeps the order.
func Unique(items []string) []string {
	seen := map[string]bool{}
	return Filter(items, func(item string) bool {
		defer func() { seen[item] = true }()
		return !seen[item]
	})
}
