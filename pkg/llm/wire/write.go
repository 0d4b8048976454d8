package wire

import (
	"evals/pkg/base/lists"
	"evals/pkg/llm"
)

// cacheMarks are added to the block with which a shared prefix ends. Both APIs take four.
var cacheMarks = map[string]object{
	Messages: {"cache_control": object{"type": "ephemeral"}},
	Chat:     {"prompt_cache_breakpoint": object{"mode": "explicit"}},
}

// Write is the body of a request that was never recorded, such as a judge's: text, attachments, settings and a reply schema.
// A compatible server gets no cache marks, since it finds shared prefixes by itself or not at all.
func Write(request *llm.Request, to Target) ([]byte, error) {
	t := &translator{Request: request, to: to, from: to.API, body: object{}}
	turns := lists.Map(request.Messages, t.filesFirst)
	if request.Shared != (llm.Shared{}) && !to.Compatible {
		if t.systemMark = cacheMarks[to.API]; to.API == Chat { // or the end of each request is written to the cache too
			t.set("prompt_cache_options.mode", "explicit")
		}
		if text, at := request.Messages[0].Content, request.Shared.Bytes; at > 0 && at < len(text) {
			last := len(turns[0].pieces) - 1
			turns[0].pieces = append(turns[0].pieces[:last], piece{text: text[:at], mark: t.systemMark}, piece{text: text[at:]})
		}
	}
	return t.write(turns)
}

// AnthropicContent is a message's content, as Claude Code takes it.
func AnthropicContent(message *llm.Message) (any, error) {
	var t translator
	u := t.filesFirst(*message)
	return u.content("text", anthropicBlock), t.err
}

// filesFirst puts a message's attachments before its text, which is the order that models read best.
func (t *translator) filesFirst(message llm.Message) turn {
	return turn{role: message.Role, pieces: append(lists.Map(message.Parts, t.file), piece{text: message.Content})}
}

func (t *translator) system() any {
	if t.systemMark == nil {
		return t.System
	}
	u := turn{pieces: []piece{{text: t.System, mark: t.systemMark}}}
	return u.blocks(typedText("text"), nil)
}
