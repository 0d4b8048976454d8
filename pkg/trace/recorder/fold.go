package recorder

import (
	"cmp"
	"strings"

	"evals/pkg/base/loose"
	"evals/pkg/llm"
)

// folded is a reply that is being put together from its events. An unstreamed reply is one event.
type folded struct {
	llm.Reply
	text strings.Builder
	// inText says that the latest block of an Anthropic stream is text.
	inText bool
	// pieces are tool calls whose arguments arrive bit by bit; open finds them by the stream's index.
	pieces []*toolPieces
	open   map[string]*toolPieces
	// anthropicUsage keeps each figure's latest value, as later events repeat only some.
	anthropicUsage map[string]string

	// responseID is set by the Responses API alone.
	responseID string

	finished bool
	failure  string
}

type toolPieces struct {
	id, name  string
	arguments strings.Builder
}

// fold goes by the shape of each event, since gateways serve one vendor's format at another's address.
func fold(body string) *folded {
	f := &folded{open: map[string]*toolPieces{}, anthropicUsage: map[string]string{}}
	for event := range events(body) {
		switch kind := event.Get("type").Str(); {
		case event.Str() == streamEnd:
			f.finished = true
		case event.Get("error") != nil || kind == "error":
			f.fail(cmp.Or(event.Get("error"), event))
		case event.Get("choices") != nil:
			f.addChat(event)
		case event.Get("output") != nil:
			f.addResponse(event)
		case strings.HasPrefix(kind, "response."):
			f.addResponseEvent(kind, event)
		case event.Get("candidates", "usageMetadata", "promptFeedback") != nil:
			f.addGemini(event)
		case event.Get("done") != nil:
			f.addOllama(event)
		case event.Get("role", "stop_reason") != nil:
			f.add(llm.ReadReply(event))
			f.finished = true
		default:
			f.addAnthropicEvent(kind, event)
		}
	}
	return f
}

func (f *folded) reply() llm.Reply {
	reply := f.Reply
	reply.Text = f.text.String()
	for _, tool := range f.pieces {
		whole := loose.Of(loose.Object, []loose.Value{member("id", tool.id), member("name", tool.name), member("arguments", cmp.Or(tool.arguments.String(), "{}"))})
		reply.ToolCalls = append(reply.ToolCalls, llm.ReadToolCall(&whole))
	}
	return reply
}

func member(key, text string) loose.Value { return new(loose.Scalar(loose.String, text)).As(key) }

func (f *folded) fail(reason *loose.Value) { f.failure = cmp.Or(reason.Get("message"), reason).Text() }

// add appends a part's content. Its figures replace the earlier ones, since streams count cumulatively.
func (f *folded) add(part llm.Reply) {
	f.text.WriteString(part.Text)
	f.ToolCalls = append(f.ToolCalls, part.ToolCalls...)
	f.Model, f.FinishReason = cmp.Or(part.Model, f.Model), cmp.Or(part.FinishReason, f.FinishReason)
	f.TokensIn, f.TokensOut = cmp.Or(part.TokensIn, f.TokensIn), cmp.Or(part.TokensOut, f.TokensOut)
	f.Refused = f.Refused || part.Refused
	f.finished = f.finished || part.FinishReason != ""
}

func figures(model, usage *loose.Value) llm.Reply {
	in, out := llm.ReadUsage(usage)
	return llm.Reply{Model: model.Str(), TokensIn: in, TokensOut: out}
}

func (f *folded) startTool(index, id, name string) {
	f.open[index] = &toolPieces{id: id, name: name}
	f.pieces = append(f.pieces, f.open[index])
}

// firstChoice picks the choice or candidate numbered 0, which is the one that gets graded.
func firstChoice(list *loose.Value) *loose.Value {
	for choice := range list.All() {
		if index, _ := choice.Get("index").Int(); index == 0 {
			return choice
		}
	}
	return nil
}

func (f *folded) addChat(event *loose.Value) {
	choice := firstChoice(event.Get("choices"))
	if choice.Get("message") != nil {
		f.add(llm.ReadReply(event))
		f.finished = true
		return
	}
	delta := choice.Get("delta")
	part := figures(event.Get("model"), event.Get("usage"))
	part.Text = llm.ReadText(cmp.Or(delta.Get("content", "refusal"), delta.Get("audio").Get("transcript"), choice.Get("text")))
	part.Refused, part.FinishReason = delta.Get("refusal") != nil, choice.Get("finish_reason").Str()
	f.add(part)
	for piece := range delta.Get("tool_calls").All() {
		f.addChatTool(piece.Get("index").Str(), piece.Get("id").Str(), piece.Get("function"))
	}
	if function := delta.Get("function_call"); function != nil {
		f.addChatTool("", "", function)
	}
}

func (f *folded) addChatTool(index, id string, function *loose.Value) {
	// Some compatible servers give every call the same index, and only the id tells them apart.
	if tool := f.open[index]; tool == nil || id != "" && id != tool.id {
		f.startTool(index, id, function.Get("name").Str())
	}
	f.open[index].arguments.WriteString(function.Get("arguments").Text())
}

func (f *folded) addResponseEvent(kind string, event *loose.Value) {
	switch kind {
	case "response.output_text.delta":
		f.text.WriteString(event.Get("delta").Str())
	case "response.completed", "response.incomplete", "response.failed":
		f.addResponse(event.Get("response"))
	}
}

func (f *folded) addResponse(response *loose.Value) {
	part := figures(response.Get("model"), response.Get("usage"))
	output := response.Get("output")
	f.responseID = response.Get("id").Str()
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
		f.failure = "the response runs in the background, so its text is not in this call"
	case len(part.ToolCalls) > 0 && output.At(output.Len()-1).Get("role") == nil: // a message follows the tools that the provider ran
		part.FinishReason = "tool_calls"
	default:
		part.FinishReason = "stop"
	}
	f.add(part)
}

func (f *folded) addGemini(event *loose.Value) {
	candidate := firstChoice(event.Get("candidates"))
	if content := candidate.Get("content"); content.Get("parts") != nil {
		var turn llm.Request
		turn.AddMessage(content, llm.RoleAssistant)
		for _, message := range turn.Messages {
			if message.Role == llm.RoleAssistant {
				f.add(llm.Reply{Text: message.Content, ToolCalls: message.ToolCalls})
			}
		}
	}
	blocked := event.Get("promptFeedback").Get("blockReason")
	part := figures(event.Get("modelVersion"), event.Get("usageMetadata"))
	part.FinishReason, part.Refused = cmp.Or(candidate.Get("finishReason"), blocked).Str(), blocked != nil
	f.add(part)
}

func (f *folded) addOllama(event *loose.Value) {
	part := figures(event.Get("model"), event)
	part.Text, part.FinishReason = cmp.Or(event.Get("message").Get("content"), event.Get("response")).Str(), event.Get("done_reason").Str()
	for tool := range event.Get("message").Get("tool_calls").All() {
		part.ToolCalls = append(part.ToolCalls, llm.ReadToolCall(tool))
	}
	f.add(part)
	f.finished = f.finished || event.Get("done").True()
}

func (f *folded) addAnthropicEvent(kind string, event *loose.Value) {
	index, block, delta := event.Get("index").Str(), event.Get("content_block"), event.Get("delta")
	switch kind {
	case "message_start", "message_delta":
		message := cmp.Or(event.Get("message"), event)
		for figure := range message.Get("usage").All() {
			if figure.Kind() == loose.Number {
				f.anthropicUsage[figure.Key] = figure.Str()
			}
		}
		var usage []loose.Value
		for key, count := range f.anthropicUsage {
			usage = append(usage, member(key, count))
		}
		part := figures(message.Get("model"), new(loose.Of(loose.Object, usage)))
		part.FinishReason = delta.Get("stop_reason").Str()
		f.add(part)
	case "content_block_start":
		if block.Get("input") != nil {
			f.startTool(index, block.Get("id").Str(), block.Get("name").Str())
		}
		isText := block.Get("type").Str() == "text"
		if isText && !f.inText && f.text.Len() > 0 {
			f.text.WriteByte('\n') // as in an unstreamed reply
		}
		f.inText = isText
		f.text.WriteString(block.Get("text").Str())
	case "content_block_delta":
		f.text.WriteString(delta.Get("text").Str())
		if tool := f.open[index]; tool != nil {
			tool.arguments.WriteString(delta.Get("partial_json").Str())
		}
	}
}
