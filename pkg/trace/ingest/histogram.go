package ingest

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// histogram says how often each value was seen.
type histogram map[int]int

func (h *histogram) add(value, times int) {
	if *h == nil {
		*h = histogram{}
	}
	(*h)[value] += times
}

// MarshalText writes "120x3" for three times 120, which is far shorter and quicker than an object.
func (h histogram) MarshalText() (text []byte, _ error) {
	for _, value := range slices.Sorted(maps.Keys(h)) {
		text = append(strconv.AppendInt(text, int64(value), 10), 'x')
		text = append(strconv.AppendInt(text, int64(h[value]), 10), ' ')
	}
	return bytes.TrimSpace(text), nil
}

func (h *histogram) UnmarshalText(text []byte) error {
	for entry := range strings.FieldsSeq(string(text)) {
		before, after, _ := strings.Cut(entry, "x")
		value, badValue := strconv.Atoi(before)
		times, badTimes := strconv.Atoi(after)
		if err := errors.Join(badValue, badTimes); err != nil {
			return err
		}
		h.add(value, times)
	}
	return nil
}

// percentiles are by nearest rank, and nil without values.
func (h histogram) percentiles() (p50, p95 *int) {
	total, seen := 0, 0
	for _, times := range h {
		total += times
	}
	for _, value := range slices.Sorted(maps.Keys(h)) {
		if seen += h[value]; p50 == nil && 100*seen >= 50*total {
			p50 = new(value)
		}
		if 100*seen >= 95*total {
			return p50, new(value)
		}
	}
	return nil, nil
}
