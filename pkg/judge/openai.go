package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
)

type openAI struct {
	*endpoint
	model       string
	temperature float64
	// Reasoning models reject a temperature, and some compatible servers a schema. Each is dropped once rejected.
	noTemperature, noSchema atomic.Bool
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

type completion struct {
	Choices []struct {
		Message struct {
			Content string `json:"content"`
			Refusal string `json:"refusal"`
		} `json:"message"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		Input  int `json:"prompt_tokens"`
		Output int `json:"completion_tokens"`
	} `json:"usage"`
}

func (o *openAI) ask(ctx context.Context, q *Question, record string) (reply, error) {
	request := object{
		"model":    o.model,
		"messages": []object{{"role": "system", "content": q.instructions}, {"role": "user", "content": record}},
	}
	if !o.noTemperature.Load() {
		request["temperature"] = o.temperature
	}
	if !o.noSchema.Load() {
		request["response_format"] = object{
			"type": "json_schema", "json_schema": object{"name": "judgment", "strict": true, "schema": jsontext.Value(q.schema)},
		}
	}
	var response completion
	err := o.post(ctx, request, &response)
	blames := func(parameter string, words ...string) bool {
		return request[parameter] != nil && errors.Is(err, errRejected) &&
			slices.ContainsFunc(append(words, parameter), func(word string) bool { return strings.Contains(err.Error(), word) })
	}
	switch {
	case blames("temperature"):
		o.noTemperature.Store(true)
	case blames("response_format", "json_schema"):
		o.noSchema.Store(true)
	case err != nil:
		return reply{}, err
	default:
		return response.reply(len(q.instructions) + len(record))
	}
	return o.ask(ctx, q, record)
}

func (c *completion) reply(sentBytes int) (reply, error) {
	answer := reply{inputTokens: c.Usage.Input, outputTokens: c.Usage.Output}
	if len(c.Choices) == 0 {
		return answer, errors.New("the judge's server sent no reply")
	}
	choice := c.Choices[0]
	answer.text = choice.Message.Content
	// Some local servers cut a prompt to their window without a word. Their token count gives it away.
	const smallestWindow, mostBytesPerToken = 2000, 8
	switch {
	case choice.Message.Refusal != "":
		return answer, unfinished("refusal")
	case choice.FinishReason != "stop":
		return answer, unfinished(choice.FinishReason)
	case c.Usage.Input >= smallestWindow && c.Usage.Input*mostBytesPerToken < sentBytes:
		return answer, fmt.Errorf("the judge's server read only %d tokens of %d bytes, so it cut the row; raise its context length", c.Usage.Input, sentBytes)
	}
	return answer, nil
}
