package judge

import (
	"context"
	"errors"
	"fmt"

	"evals/pkg/base/words"
	"evals/pkg/llm"
	"evals/pkg/llm/client"
	"evals/pkg/suite/bundle"
)

// request leaves out what this server has rejected.
func (j *Judge) request(q *Question, record llm.Message) *llm.Request {
	request := &llm.Request{Model: j.model, System: q.instructions, Messages: []llm.Message{record}}
	if !j.noSchema.Load() {
		request.Format = &llm.Format{Name: "judgment", Schema: []byte(q.schema), Strict: true}
	}
	if j.provider == client.OpenAI && !j.noTemperature.Load() {
		request.Settings = map[string]any{"temperature": j.temperature}
	}
	return request
}

func (j *Judge) call(ctx context.Context, q *Question, record llm.Message) (bundle.Outcome, error) {
	request := j.request(q, record)
	reply, err := j.client.Send(ctx, request)
	// Reasoning models reject a temperature, and older models and some compatible servers a schema.
	switch rejected := errors.Is(err, client.ErrRejected) && j.provider != client.ClaudeCode; {
	case rejected && request.Settings != nil && words.ContainsAny(err.Error(), "temperature"):
		j.noTemperature.Store(true)
		return j.call(ctx, q, record)
	case rejected && request.Format != nil && words.ContainsAny(err.Error(), "response_format", "json_schema", "output_config", "output format", "output_format"):
		j.noSchema.Store(true)
		return j.call(ctx, q, record)
	case rejected && record.Parts != nil:
		err = fmt.Errorf("%w; the row has an image or a file, so it needs a judge that takes them", err)
	case errors.Is(err, client.ErrStopped):
		err = ErrStopped
	case err == nil && reply.Refused:
		err = unfinished("refusal")
	case err == nil:
		err = unfinished(reply.FinishReason)
	}
	if err != nil {
		return bundle.Outcome{}, err
	}
	return q.form.Read(reply.Text, record.Content)
}

// unfinished is the error for a reply that did not come to its natural end, and nil for one that did.
func unfinished(reason string) error {
	switch reason {
	case "end_turn", "stop", "eos", "eos_token": // the last two are those of some compatible servers
		return nil
	case "max_tokens", "length", "model_context_window_exceeded":
		return fmt.Errorf("the judge's reply was cut off (%s)", reason)
	case "refusal", "content_filter":
		return fmt.Errorf("the judge refused to answer (%s)", reason)
	}
	return fmt.Errorf("the judge's reply did not end normally (stop reason %.40q)", reason)
}
