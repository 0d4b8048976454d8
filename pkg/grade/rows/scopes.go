package rows

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"evals/pkg/llm"
)

// LastTurns reduces one site's calls to the last of each conversation, with its history.
// Calls are one conversation when they share its id or, in telemetry, when one repeats
// another's messages and reply.
func LastTurns(items []*Item) []*Item {
	items = inTimeOrder(items)
	conversations := map[string][]*Item{}
	continued := map[[sha256.Size]byte]bool{}
	for _, item := range items {
		if item.Conversation != "" {
			conversations[item.Conversation] = append(conversations[item.Conversation], item)
		} else if item.Recorded {
			var sum [sha256.Size]byte
			for _, message := range item.Messages {
				sum = extend(sum, message.Content)
				continued[sum] = true
			}
		}
	}
	var last []*Item
	for _, item := range items {
		switch turns := conversations[item.Conversation]; {
		case len(turns) > 0 && item == turns[len(turns)-1]:
			last = append(last, withHistory(turns))
		case len(turns) == 0 && (!item.Recorded || !continued[history(item.Messages, item.Output)]):
			last = append(last, item)
		}
	}
	return last
}

// withHistory puts the earlier turns before a last turn that was logged without them.
func withHistory(turns []*Item) *Item {
	last := *turns[len(turns)-1]
	if len(turns) == 1 || slices.ContainsFunc(last.Messages, func(m llm.Message) bool { return m.Role == "assistant" }) {
		return &last
	}
	var messages []llm.Message
	for _, turn := range turns {
		if messages = append(messages, turn.Messages...); len(turn.Messages) == 0 {
			messages = append(messages, llm.Message{Role: "user", Content: turn.Input})
		}
		messages = append(messages, llm.Message{Role: "assistant", Content: turn.Output, ToolCalls: turn.ToolCalls})
		last.Err = cmp.Or(last.Err, turn.Err)
	}
	last.Input, last.Messages = "", messages[:len(messages)-1]
	return &last
}

// Chains finds the passes through a chain of sites. Each call of the last site that has the earlier
// ones before it in its trace is one row, with the nearest of them as its steps. For an ensemble,
// which repeats one site, all the trace's calls are the steps of one row.
func Chains(sites []string, items []*Item) []*Item {
	if len(sites) == 0 {
		return nil
	}
	ensemble := !slices.ContainsFunc(sites, func(site string) bool { return site != sites[0] })
	var passes []*Item
	for _, trace := range byTrace(items) {
		if ensemble {
			if len(trace) > 1 {
				passes = append(passes, joined(trace))
			}
			continue
		}
		// reached[i] is the latest path through the first i sites.
		reached := make([][]*Item, len(sites)+1)
		for _, item := range trace {
			for i, site := range slices.Backward(sites) {
				if site == item.CallSiteID && len(reached[i]) == i {
					reached[i+1] = append(slices.Clip(reached[i]), item)
				}
			}
			if whole := reached[len(sites)]; whole != nil {
				passes, reached[len(sites)] = append(passes, joined(whole)), nil
			}
		}
	}
	return passes
}

func byTrace(items []*Item) [][]*Item {
	var traces [][]*Item
	position := map[string]int{}
	for _, item := range inTimeOrder(items) {
		id := cmp.Or(item.Trace, item.Conversation)
		if id == "" {
			continue
		}
		if _, seen := position[id]; !seen {
			position[id], traces = len(traces), append(traces, nil)
		}
		traces[position[id]] = append(traces[position[id]], item)
	}
	return traces
}

// joined is the last step, with all the steps attached.
func joined(steps []*Item) *Item {
	whole := *steps[len(steps)-1]
	whole.Steps = nil
	for _, step := range steps {
		whole.Steps = append(whole.Steps, step.Row)
		whole.Err = cmp.Or(whole.Err, step.Err)
	}
	return &whole
}

// inTimeOrder keeps the order of the files where times are equal or unknown.
func inTimeOrder(items []*Item) []*Item {
	return slices.SortedStableFunc(slices.Values(items), func(a, b *Item) int { return a.Start.Compare(b.Start) })
}
