package wire

import (
	"cmp"

	"evals/pkg/base/loose"
	"evals/pkg/llm"
)

func (f *folder) addResponseEvent(kind string, event *loose.Value) {
	switch kind {
	case "response.output_text.delta":
		f.text.WriteString(event.Get("delta").Str())
	case "response.completed", "response.incomplete", "response.failed":
		f.addResponse(event.Get("response"))
	}
}

func (f *folder) addResponse(response *loose.Value) {
	part := figures(response.Get("model"), response.Get("usage"))
	output := response.Get("output")
	f.ResponseID = response.Get("id").Str()
	if output.Len() > 0 {
		f.text.Reset()
		part = llm.ReadReply(response)
	}
	switch status := response.Get("status").Str(); {
	case status == "failed":
		f.fail(cmp.Or(response.Get("error"), response.Get("status")))
	case status == "incomplete":
		part.FinishReason = cmp.Or(response.Get("incomplete_details").Get("reason").Str(), status)
	case status == "queued" || status == "in_progress":
		f.Failure = "the response runs in the background, so its text is not in this call"
	case len(part.ToolCalls) > 0 && output.At(output.Len()-1).Get("role") == nil: // a message follows the tools that the provider ran
		part.FinishReason = "tool_calls"
	default:
		part.FinishReason = "stop"
	}
	f.add(part)
}
