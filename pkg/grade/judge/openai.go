package judge

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

type openAI struct {
	*endpoint
	model       string
	temperature float64
}

func newOpenAI(model string, temperature float64, getenv func(string) string) *openAI {
	o := &openAI{
		endpoint: newEndpoint(getenv, "OPENAI", "https://api.openai.com/v1", "/chat/completions", getenv("OPENAI_API_KEY")),
		model:    model, temperature: temperature,
	}
	for header, variable := range map[string]string{"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"} {
		if value := getenv(variable); value != "" {
			o.header.Set(header, value)
		}
	}
	return o
}

func (o *openAI) settings() string { return fmt.Sprint(o.url, " ", o.temperature) }

func (o *openAI) ask(ctx context.Context, q *Question, record string) (reply, error) {
	answer, err := o.complete(ctx, object{
		"model": o.model, "temperature": o.temperature,
		"messages": []object{{"role": "system", "content": q.instructions}, {"role": "user", "content": record}},
		"response_format": object{
			"type": "json_schema", "json_schema": object{"name": "judgment", "strict": true, "schema": jsontext.Value(q.schema)},
		},
	})
	// Some local servers cut a prompt to their window without a word. Their token count gives it away.
	const smallestWindow, mostBytesPerToken = 2000, 8
	if read, sent := answer.inputTokens, len(q.instructions)+len(record); err == nil && read >= smallestWindow && read*mostBytesPerToken < sent {
		err = fmt.Errorf("the judge's server read only %d tokens of %d bytes, so it cut the row; raise its context length", read, sent)
	}
	return answer, err
}
