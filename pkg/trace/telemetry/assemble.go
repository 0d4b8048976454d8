package telemetry

import (
	"cmp"
	"maps"
	"slices"

	"evals/pkg/llm"
)

// assemble makes one call of the copies of a span, its updates and its log records, given record by record.
func assemble(records [][]span) *llm.Call {
	if saved := records[0][0].saved; saved != nil {
		return saved
	}
	whole := &llm.Call{Metadata: map[string]string{}}
	logs := span{addition: true}
	taken := map[uint64]int{}
	for _, record := range records {
		// A message can be said twice, but what another record repeats was exported twice.
		inRecord := map[uint64]int{}
		for i := range record {
			s := &record[i]
			if !s.addition || len(s.events) == 0 {
				addSpan(whole, s)
				continue
			}
			logs.traceID, logs.spanID = s.traceID, s.spanID
			key := hashOf(s.events[0].name, s.events[0].body.Text(), s.events[0].attrs.Text())
			if inRecord[key]++; inRecord[key] > taken[key] {
				taken[key], logs.events = inRecord[key], append(logs.events, s.events[0])
			}
		}
	}
	if logs.events != nil {
		slices.SortStableFunc(logs.events, func(a, b event) int { return cmp.Compare(a.time, b.time) })
		addSpan(whole, &logs)
	}
	return whole
}

func addSpan(whole *llm.Call, s *span) {
	var part llm.Call
	interpret(s, &part)
	whole.TraceID, whole.SpanID = cmp.Or(whole.TraceID, part.TraceID), cmp.Or(whole.SpanID, part.SpanID)
	whole.ParentSpanID, whole.Error = cmp.Or(whole.ParentSpanID, part.ParentSpanID), cmp.Or(whole.Error, part.Error)
	whole.CostUSD, whole.HasReply = cmp.Or(whole.CostUSD, part.CostUSD), whole.HasReply || part.HasReply
	whole.AddRequest(part.Request())
	whole.AddReply(part.Reply())
	whole.AddUsage(part.Usage())
	readOptions(s, whole)
	whole.Model = max(whole.Model, part.Model) // the dated name, which an update brings
	maps.Copy(whole.Metadata, readMetadata(s))
}
