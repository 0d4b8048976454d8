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

func newAnthropic(model string, getenv func(string) string) *anthropic {
	key := cmp.Or(getenv("ANTHROPIC_API_KEY"), getenv("ANTHROPIC_AUTH_TOKEN"))
	a := &anthropic{newEndpoint(getenv, "ANTHROPIC", "https://api.anthropic.com", "/v1/messages", key), model}
	a.header.Set("Anthropic-Version", anthropicVersion)
	return a
}

func (a *anthropic) settings() string { return a.url }

func (a *anthropic) ask(ctx context.Context, q *Question, record string) (reply, error) {
	return a.complete(ctx, object{
		"model": a.model, "max_tokens": anthropicMaxTokens, "system": q.instructions,
		"messages":      []object{{"role": "user", "content": record}},
		"output_config": object{"format": object{"type": "json_schema", "schema": jsontext.Value(q.schema)}},
	})
}
