package run

import (
	"cmp"
	"slices"
)

// draw keeps the values of lowest rank, in order. With ranks that are digests, that is an even sample.
type draw[T any] struct{ kept []ranked[T] }

type ranked[T any] struct {
	rank     uint64
	position int
	value    T
}

func (d *draw[T]) offer(limit int, rank uint64, position int, value T) {
	if len(d.kept) == limit && rank > d.kept[limit-1].rank {
		return
	}
	offered := ranked[T]{rank, position, value}
	at, _ := slices.BinarySearchFunc(d.kept, offered, func(a, b ranked[T]) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.position, b.position))
	})
	if at < limit {
		d.kept = slices.Insert(d.kept[:min(len(d.kept), limit-1)], at, offered)
	}
}

// scramble is SplitMix64's finaliser.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
