package wire

import (
	"reflect"
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/base/loose"
	"evals/pkg/base/redact"
	"evals/pkg/llm"
)

// verbatim is the recorded body with the request's model, and less the settings that the request no longer has.
// It is nil if the two differ in anything else, or if the body leans on what the provider remembers.
func verbatim(request *llm.Request, body *loose.Value, api string) *loose.Value {
	if body.Kind() != loose.Object {
		return nil
	}
	members := keptSettings(body, request)
	if api != Gemini { // which has the model in its address
		members = slices.Insert(members, 0, new(loose.Scalar(loose.String, request.Model)).As("model"))
	}
	again := new(loose.Of(loose.Object, members))
	var read llm.Call
	read.AddRequest(llm.ReadRequest(again))
	read.AddBody(again)
	// Reasoning is signed, so it cannot be sent once it has been redacted.
	signed := true
	walk(again, func(v *loose.Value) { signed = signed && (v.Key != "thinking" || redact.Placeholders(v.Str()) == nil) })
	same := signed && read.WholeRequest && read.System == request.System && slices.EqualFunc(read.Messages, request.Messages, sameMessage) &&
		reflect.DeepEqual([]any{read.Tools, read.Format, read.ToolChoice}, []any{request.Tools, request.Format, request.ToolChoice})
	for name, value := range request.Settings {
		same = same && (slices.Contains(delivery, name) || reflect.DeepEqual(value, read.Settings[name]))
	}
	for name := range read.Settings {
		same = same && request.Settings[name] != nil
	}
	if !same {
		return nil
	}
	return again
}

func sameMessage(a, b llm.Message) bool {
	return a.Role == b.Role && a.Content == b.Content && len(a.Parts) == len(b.Parts) && reflect.DeepEqual(a.ToolCalls, b.ToolCalls)
}

func keptSettings(group *loose.Value, request *llm.Request) (kept []loose.Value) {
	for member := range group.All() {
		if member.Key == "generationConfig" || member.Key == "generation_config" {
			kept = append(kept, new(loose.Of(loose.Object, keptSettings(member, request))).As(member.Key))
			continue
		}
		var alone llm.Options
		alone.ReadOptions(new(loose.Of(loose.Object, []loose.Value{*member})))
		wanted := alone.Format != nil && request.Format != nil || alone.Tools != nil || alone.ToolChoice != nil || alone.Format == nil && alone.Settings == nil
		for name := range alone.Settings {
			wanted = wanted || request.Settings[name] != nil && !slices.Contains(delivery, name)
		}
		if wanted && member.Key != "model" {
			kept = append(kept, *member)
		}
	}
	return kept
}

// opaque are the keys of what no person wrote, and what the provider would not know again if it were changed.
var opaque = []string{"model", "id", "call_id", "tool_call_id", "tool_use_id", "signature", "thoughtSignature", "thought_signature", "encrypted_content"}

// MapTexts copies a recorded body, passing each of its texts through change. The order of keys is kept.
func MapTexts(body string, change redact.Change) string {
	parsed, err := loose.Parse(body)
	if err != nil {
		return ""
	}
	return mapTexts(parsed, "", change).Text()
}

func mapTexts(v *loose.Value, label string, change redact.Change) *loose.Value {
	switch kind := v.Kind(); {
	case slices.Contains(opaque, v.Key) && kind == loose.String, v.Get("type").Str() == "redacted_thinking":
	case kind == loose.String || kind == loose.Number:
		if changed := change(label, v.Str()); changed != v.Str() {
			return new(loose.Scalar(loose.String, changed))
		}
	case kind >= loose.List:
		members := slices.Collect(v.All())
		around := func() string {
			return label + ` "` + strings.Join(lists.Map(members, func(m *loose.Value) string { return m.Key }), `" "`) + `"`
		}
		return new(loose.Of(kind, lists.Map(members, func(member *loose.Value) loose.Value {
			inner := label
			if kind == loose.Object {
				inner = redact.KeyIn(member.Key, member.Str(), around)
			}
			return mapTexts(member, inner, change).As(member.Key)
		})))
	}
	return v
}

func walk(v *loose.Value, visit func(*loose.Value)) {
	for member := range v.All() {
		visit(member)
		walk(member, visit)
	}
}
