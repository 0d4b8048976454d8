package llm

import (
	"cmp"
	"encoding/json"
	"strings"

	"evals/pkg/base/loose"
)

// addTool adds the part if it is a tool's call or result, and reports that.
func (t *turn) addTool(part *loose.Value) bool {
	kind := part.Get("type").Str()
	if isToolCall(kind) {
		t.addCall(part)
	} else if isToolResult(kind) {
		t.addResult(part)
	} else if inner := part.Get("functionCall", "function_call", "toolUse", "toolCall"); inner != nil {
		t.addCall(inner)
	} else if inner := part.Get("functionResponse", "function_response", "toolResult", "toolResponse", "codeExecutionResult", "code_execution_result"); inner != nil {
		t.addResult(inner)
	} else if code := part.Get("executableCode", "executable_code"); code != nil {
		t.ToolCalls = append(t.ToolCalls, ToolCall{ID: toolID(code), Name: "code_execution", Arguments: code.Any()})
	} else if part.Get("toolName", "tool.name") != nil {
		t.addCall(part)
	} else {
		return false
	}
	return true
}

// isToolCall lists the types in full, since a model's own JSON may have one such as "sales_call".
func isToolCall(kind string) bool {
	switch kind {
	case "tool_use", "server_tool_use", "mcp_tool_use", "tool_call", "server_tool_call", "tool-call", "function_call", "custom_tool_call",
		"local_shell_call", "shell_call", "apply_patch_call", "computer_call", "mcp_call", "web_search_call", "file_search_call",
		"code_interpreter_call", "image_generation_call", "tool_search_call":
		return true
	}
	return false
}

func isToolResult(kind string) bool {
	asked, isOutput := strings.CutSuffix(kind, "_output")
	return isOutput && isToolCall(asked) || kind == "tool-result" || strings.HasSuffix(kind, "tool_result") || strings.HasSuffix(kind, "tool_call_response")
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
		Name:      function.Get("name", "toolName", "tool.name", "tool", "toolType", "type").Str(),
		Arguments: readArguments(function.Get("arguments", "input", "args", "tool.args", "action", "actions", "operation", "queries", "code", "server_tool_call")),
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
	result := v.Get("content", "response", "result", "output", "server_tool_call_response")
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
