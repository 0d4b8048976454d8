package machine

import "slices"

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func project[In, Out any](items []In, convert func(In) Out) []Out {
	out := make([]Out, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

// unique drops repeats and keeps the order.
func unique(items []string) []string {
	seen := map[string]bool{}
	return filter(items, func(item string) bool {
		defer func() { seen[item] = true }()
		return !seen[item]
	})
}
