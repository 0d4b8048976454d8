package llm

import (
	"cmp"
	"math"

	"evals/pkg/base/loose"
)

// Reply is what a model answered.
type Reply struct {
	Model        string
	Text         string
	ToolCalls    []ToolCall
	FinishReason string
	// Refused says that the provider marked the reply as a refusal.
	Refused bool
	// Cut says that whatever recorded the reply left out its end.
	Cut bool
	// TokensIn is the whole prompt, with its cached part counted once.
	TokensIn, TokensOut *int
}

// DecodeReply reads the body of a complete, unstreamed response from any provider. See ReadReply.
func DecodeReply(body []byte) Reply {
	text := loose.Scalar(loose.String, string(body))
	return ReadReply(&text)
}

// ReadReply reads a response body, a list of messages or one message, in the shapes that ReadRequest
// knows. Of several choices it takes the first. Anything else is the model's own text, JSON included.
func ReadReply(v *loose.Value) Reply {
	var reply Reply
	turn := turn{Message: Message{Role: RoleAssistant}}
	body := v.Decoded()
	if !reply.addOutput(&turn, body) {
		return Reply{Text: v.Text(), Cut: v.Cut()}
	}
	reply.Text, reply.ToolCalls, reply.Refused, reply.Cut = turn.Content, turn.ToolCalls, turn.refused, turn.cut || body.Cut()
	return reply
}

func (r *Reply) addOutput(turn *turn, v *loose.Value) (found bool) {
	if v.Kind() == loose.List {
		before := r.FinishReason
		for item := range v.All() {
			found = r.addOutput(turn, item) || found
			if r.FinishReason != before {
				break // what follows is another choice
			}
		}
		return found
	}
	if v.Kind() != loose.Object {
		return false
	}
	fields, role := unwrapMessage(v)
	finished, metered := r.addFigures(v, fields)
	inner := v.Get("choices", "candidates", "generations")
	for inner.Kind() == loose.List {
		inner = inner.At(0)
	}
	switch output := v.Get("output"); {
	case role == RoleAssistant || role != "" && fields.Get("content", "parts", "contents") != nil:
		turn.addMessage(fields)
	case inner.Kind() == loose.Object:
		if r.addOutput(turn, inner) {
			return true
		}
		turn.addText(inner.Get("text").Str())
		return metered || v.Get("generations") != nil
	case output.Kind() >= loose.List && r.addOutput(turn, output):
	case v.Get("content").Get("parts") != nil: // a Gemini candidate
		turn.addContent(v.Get("content"))
	case v.Len() == 1 && roleNamed(v.At(0).Key) == RoleAssistant:
		turn.addContent(v.At(0))
	case finished || v.Get("tool_calls", "toolCalls") != nil:
		turn.addMessage(v)
		turn.addText(v.Get("message").Str())
	case isBlock(v):
		turn.addPart(v)
	default:
		return turn.addTool(v) || metered
	}
	return true
}

// addFigures takes the model, usage and finish reason from a body, a choice or a message.
func (r *Reply) addFigures(outer, fields *loose.Value) (finished, metered bool) {
	for _, v := range [...]*loose.Value{outer, fields, fields.Get("response_metadata"), outer.Get("generation_info", "generationInfo"), outer.Get("llm_output", "llmOutput")} {
		if v == nil {
			continue
		}
		reason := cmp.Or(v.Get("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason"), v.Get("incomplete_details").Get("reason"))
		r.FinishReason = cmp.Or(r.FinishReason, reason.Str())
		r.Model = cmp.Or(r.Model, v.Get("model", "modelVersion", "model_name").Str())
		usage := v.Get("usage_metadata", "usageMetadata", "usage", "token_usage", "tokenUsage")
		if usage == nil && v.Get("eval_count") != nil {
			usage = v // Ollama
		}
		in, out := ReadUsage(usage)
		r.TokensIn, r.TokensOut = cmp.Or(r.TokensIn, in), cmp.Or(r.TokensOut, out)
		finished, metered = finished || reason != nil, metered || in != nil || out != nil
	}
	return finished, metered
}

// ReadUsage reads a provider's usage object. Anthropic and Bedrock list cached tokens apart from
// the input, and Gemini lists thoughts apart from the output; they are added here.
func ReadUsage(usage *loose.Value) (in, out *int) {
	if usage == nil {
		return nil, nil
	}
	in = Count(usage.Get("input_tokens", "prompt_tokens", "promptTokenCount", "prompt_token_count", "inputTokens", "promptTokens", "prompt_eval_count"))
	out = Count(usage.Get("output_tokens", "completion_tokens", "candidatesTokenCount", "candidates_token_count", "outputTokens", "completionTokens", "eval_count"))
	if usage.Get("prompt_tokens") == nil { // a gateway's prompt_tokens already holds them
		in = Sum(in, Count(usage.Get("cache_read_input_tokens", "cacheReadInputTokens")), Count(usage.Get("cache_creation_input_tokens", "cacheWriteInputTokens")))
	}
	return in, Sum(out, Count(usage.Get("thoughtsTokenCount", "thoughts_token_count")))
}

// Count reads a number of tokens. It is nil when there is none, or none that could be true.
func Count(v *loose.Value) *int {
	if count, ok := v.Int(); ok && count >= 0 && count <= math.MaxInt32 {
		return new(int(count))
	}
	return nil
}

// Sum adds the counts that are known. It is nil if none is.
func Sum(counts ...*int) (sum *int) {
	for _, count := range counts {
		if sum == nil {
			sum = count
		} else if count != nil {
			sum = new(min(*sum+*count, math.MaxInt32))
		}
	}
	return sum
}
