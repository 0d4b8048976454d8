package judge

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// This version of the Messages API takes the key as a bearer token, and has no temperature.
	anthropicVersion = "2026-10-21"
	// Thinking counts toward the limit, and some models think unasked.
	anthropicMaxTokens = 8192
)

type anthropic struct {
	*endpoint
	model string
}

type object = map[string]any

func newAnthropic(model string, getenv func(string) string) *anthropic {
	key := cmp.Or(getenv("ANTHROPIC_API_KEY"), getenv("ANTHROPIC_AUTH_TOKEN"))
	a := &anthropic{newEndpoint(getenv, "ANTHROPIC", "https://api.anthropic.com", "/v1/messages", key), model}
	a.header.Set("Anthropic-Version", anthropicVersion)
	return a
}

func (a *anthropic) settings() string { return a.url }

func (a *anthropic) ask(ctx context.Context, q *Question, record string) (reply, error) {
	var message struct {
		Content []struct {
			Type string `json:"type"`
			Text string `json:"text"`
		} `json:"content"`
		StopReason string `json:"stop_reason"`
		Usage      struct {
			Input  int `json:"input_tokens"`
			Output int `json:"output_tokens"`
		} `json:"usage"`
	}
	if err := a.post(ctx, object{
		"model": a.model, "max_tokens": anthropicMaxTokens, "system": q.instructions,
		"messages":      []object{{"role": "user", "content": record}},
		"output_config": object{"format": object{"type": "json_schema", "schema": jsontext.Value(q.schema)}},
	}, &message); err != nil {
		return reply{}, err
	}
	answer := reply{inputTokens: message.Usage.Input, outputTokens: message.Usage.Output}
	for _, block := range message.Content {
		if block.Type == "text" {
			answer.text += block.Text
		}
	}
	if message.StopReason != "end_turn" {
		return answer, unfinished(message.StopReason)
	}
	return answer, nil
}
