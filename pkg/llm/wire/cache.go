package wire

import "evals/pkg/llm"

// cacheMark is the key and value by which an API is told that a shared prefix ends with a block. Both APIs take four.
type cacheMark struct {
	key   string
	value object
}

var (
	anthropicMark = cacheMark{"cache_control", object{"type": "ephemeral"}}
	chatMark      = cacheMark{"prompt_cache_breakpoint", object{"mode": "explicit"}}
)

func (m cacheMark) after(text string) object {
	return object{"type": "text", "text": text, m.key: m.value}
}

// system is the system prompt, marked if it is shared.
func (m cacheMark) system(request *llm.Request) any {
	if request.Shared == (llm.Shared{}) {
		return request.System
	}
	return []object{m.after(request.System)}
}

// split divides a message's content where its shared text ends. Its attachments come first, and so are shared too.
func (m cacheMark) split(content any, text string, at int) any {
	if at <= 0 || at >= len(text) {
		return content
	}
	blocks, _ := content.([]object)
	return append(blocks[:max(len(blocks)-1, 0)], m.after(text[:at]), object{"type": "text", "text": text[at:]})
}
