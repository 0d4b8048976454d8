// Package wire has what is particular to each provider's API, a file for each: where it is served,
// how a request is written for it, and how its stream of events folds into a reply.
package wire

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/llm"
)

// API is one format for generating text.
type API struct {
	Name string
	// Provider is its maker, as OpenTelemetry names it.
	Provider string
	endings  []string
}

var apis = []API{
	{"openai-chat", "openai", []string{"/chat/completions"}},
	{"openai-completions", "openai", []string{"/completions"}},
	{"openai-responses", "openai", []string{"/responses"}},
	{"anthropic", "anthropic", []string{"/messages"}},
	{"gemini", "gcp.gemini", []string{":generateContent", ":streamGenerateContent"}},
	{"ollama-chat", "ollama", []string{"/api/chat"}},
	{"ollama-generate", "ollama", []string{"/api/generate"}},
}

// FeatureHeaders change what an API does with a body.
var FeatureHeaders = []string{"anthropic-beta", "anthropic-version", "openai-beta"}

// At finds the API that takes a POST at that path.
func At(path string) (api API, found bool) {
	path = strings.TrimSuffix(path, "/")
	if strings.Contains(path, "/threads/") && strings.HasSuffix(path, "/messages") { // OpenAI's Assistants
		return api, false
	}
	for _, api := range apis {
		if slices.ContainsFunc(api.endings, func(ending string) bool { return strings.HasSuffix(path, ending) }) {
			return api, true
		}
	}
	return api, false
}

type object = map[string]any

// encode completes a body with what the APIs spell alike. It refuses a request that it could write only in part.
func encode(request *llm.Request, body object, messages []object, block func(attachment) object) ([]byte, error) {
	plain := request.Tools == nil && request.ToolChoice == nil && (request.Format == nil || request.Format.Schema != nil)
	for _, message := range request.Messages {
		plain = plain && message.Role != llm.RoleTool && message.ToolCalls == nil
		content, err := content(&message, block)
		if err != nil {
			return nil, err
		}
		messages = append(messages, object{"role": message.Role, "content": content})
	}
	if !plain {
		return nil, errors.New("only text, attachments, settings and a reply schema can be sent")
	}
	maps.Copy(body, request.Settings)
	body["model"], body["messages"] = request.Model, messages
	return json.Marshal(body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}
