package call

import (
	"cmp"
	"encoding/json"
	"strings"

	"evals/pkg/loose"
)

// turn gathers the parts of one message. Tool results become messages of their own.
type turn struct {
	Message
	results []Message
	refused bool
}

// ReadText returns the text of a string, a content block or a list of blocks.
func ReadText(v *loose.Value) string {
	var turn turn
	turn.addContent(v)
	return turn.Content
}

func joinText(text, more string) string {
	if text == "" || more == "" {
		return text + more
	}
	return text + "\n" + more
}

func (t *turn) addText(text string) { t.Content = joinText(t.Content, text) }

func (t *turn) addMessage(v *loose.Value) {
	t.addContent(v.Get("content", "parts", "contents", "text"))
	extra := v.Get("additional_kwargs")
	calls := v.Get("tool_calls", "toolCalls").Decoded()
	if calls.Len() == 0 {
		calls = extra.Get("tool_calls")
	}
	if calls.Len() > 0 {
		t.ToolCalls = nil // LangChain lists them in the content as well
		if t.Content == "null" {
			t.Content = ""
		}
	}
	for item := range calls.All() {
		t.addCall(cmp.Or(item.Get("tool_call"), item))
	}
	if function := v.Get("function_call"); function != nil {
		t.addCall(function)
	}
	if refusal := cmp.Or(v.Get("refusal"), extra.Get("refusal")); refusal != nil {
		t.addText(refusal.Str())
		t.refused = true
	}
}

func (t *turn) addContent(v *loose.Value) {
	switch v.Kind() {
	case loose.List:
		for part := range v.All() {
			t.addContent(part)
		}
	case loose.Object:
		t.addPart(v)
	default:
		text := v.Str()
		if strings.HasPrefix(text, `[{"type":`) { // some instrumentation stores blocks as a string
			if blocks := v.Decoded(); isBlock(blocks.At(0)) {
				t.addContent(blocks)
				return
			}
		}
		t.addText(text)
	}
}

func isBlock(v *loose.Value) bool {
	switch v.Get("type").Str() {
	case "text", "input_text", "output_text":
		return v.Get("text", "content") != nil
	case "tool_use", "tool_result", "tool-call", "tool_call", "thinking", "reasoning", "image_url":
		return true
	}
	return false
}

func (t *turn) addPart(part *loose.Value) {
	part = cmp.Or(part.Get("message_content"), part)
	switch kind := part.Get("type").Str(); {
	case kind == "text" || kind == "input_text" || kind == "output_text":
		t.addText(part.Get("text", "content").Text())
	case kind == "refusal":
		t.addText(part.Get("refusal", "content").Str())
		t.refused = true
	case strings.HasSuffix(kind, "thinking") || kind == "reasoning" || strings.HasSuffix(kind, "ReasoningContent") || part.Get("thought").True() ||
		part.Get("reasoningContent", "cachePoint") != nil:
	case t.addTool(part):
	case part.Get("text") != nil:
		t.addText(part.Get("text").Text())
	case part.Get("parts") != nil:
		t.addContent(part.Get("parts"))
	case part.Get("image_url", "image", "source", "file", "input_audio", "inline_data", "inlineData", "fileData", "file_data",
		"mime_type", "mediaType", "modality", "file_id") != nil:
		t.addText("[" + cmp.Or(kind, "file") + "]")
	case part.Len() > 0 && !part.Cut():
		t.addText(part.Text())
	}
}

// addTool adds the part if it is a tool's call or result, and reports that.
func (t *turn) addTool(part *loose.Value) bool {
	switch part.Get("type").Str() {
	case "tool_use", "server_tool_use", "tool_call", "tool-call", "function_call", "custom_tool_call", "local_shell_call":
		t.addCall(part)
	case "tool_result", "tool_call_response", "tool-result", "function_call_output", "custom_tool_call_output":
		t.addResult(part)
	default:
		if inner := part.Get("functionCall", "function_call", "toolUse"); inner != nil {
			t.addCall(inner)
		} else if inner := part.Get("functionResponse", "function_response", "toolResult"); inner != nil {
			t.addResult(inner)
		} else if part.Get("toolName", "tool.name") != nil {
			t.addCall(part)
		} else {
			return false
		}
	}
	return true
}

func toolID(v *loose.Value) string {
	return v.Get("call_id", "tool_use_id", "tool_call_id", "toolCallId", "toolUseId", "id").Str()
}

func (t *turn) addCall(v *loose.Value) { t.ToolCalls = append(t.ToolCalls, ReadToolCall(v)) }

func (t *turn) addResult(v *loose.Value) { t.results = append(t.results, ReadToolResult(v)) }

// ReadToolCall reads one request for a tool, in any provider's shape.
func ReadToolCall(v *loose.Value) ToolCall {
	function := cmp.Or(v.Get("function", "custom"), v)
	return ToolCall{
		ID:        toolID(v),
		Name:      function.Get("name", "toolName", "tool.name", "tool", "type").Str(),
		Arguments: readArguments(function.Get("arguments", "input", "args", "tool.args", "action")),
	}
}

// readArguments gives a tool call's arguments as ToolCall holds them. Text that is not strictly
// JSON stays text, since a check must see that the model got it wrong.
func readArguments(v *loose.Value) any {
	if v.Kind() != loose.String {
		return v.Any()
	}
	var decoded any
	if json.Unmarshal([]byte(v.Str()), &decoded) != nil {
		return v.Str()
	}
	return decoded
}

// ReadToolResult reads what a tool returned, in any provider's shape.
func ReadToolResult(v *loose.Value) Message {
	result := v.Get("content", "response", "result", "output")
	if v.Kind() != loose.Object {
		result = v
	}
	if result.Get("type") != nil && result.Get("value") != nil { // the AI SDK's typed output
		result = result.Get("value")
	}
	text := result.Text()
	if first := result.At(0); result.Kind() == loose.List && first.Get("text", "source", "image_url") != nil {
		text = ReadText(result)
	}
	return Message{Role: RoleTool, Content: text, ToolCallID: toolID(v), IsError: v.Get("is_error").True()}
}
