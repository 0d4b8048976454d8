package judge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals"
	"evals/pkg/base/loose"
	"evals/pkg/base/words"
	"evals/pkg/llm"
)

const maxResponseBytes = 8 << 20

type object = map[string]any

// endpoint is one address that takes JSON.
type endpoint struct {
	url     string
	secrets []string
	header  http.Header
	client  *http.Client
	// unusable says what the environment lacks.
	unusable error
	rejected sync.Map
}

// newEndpoint reads PREFIX_BASE_URL and PREFIX_CUSTOM_HEADERS, as the vendors' SDKs do.
// Only the vendor's own address must have a key: local servers need none.
func newEndpoint(getenv func(string) string, prefix, vendorURL, path, key string) *endpoint {
	base := strings.TrimRight(cmp.Or(strings.TrimSpace(getenv(prefix+"_BASE_URL")), vendorURL), "/")
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = MaxConcurrency, MaxConcurrency
	key = strings.TrimSpace(key)
	e := &endpoint{
		url: base + path, secrets: []string{key},
		header: http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {"evals/" + evals.Version()}},
		// A redirect would take the rows somewhere that the user did not name.
		client: &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	if key != "" {
		e.header.Set("Authorization", "Bearer "+key)
	} else if base == vendorURL {
		e.unusable = fmt.Errorf("%s_API_KEY is not set", prefix)
	}
	for line := range strings.Lines(getenv(prefix + "_CUSTOM_HEADERS")) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			e.header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
			e.secrets = append(e.secrets, strings.Fields(value)...)
		}
	}
	if parsed, err := url.Parse(base); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		e.unusable = fmt.Errorf("%s_BASE_URL must be an address that starts with http:// or https://", prefix)
	}
	return e
}

func (e *endpoint) ready() error { return e.unusable }

// complete sends a request, less the optional parameters that this server has rejected.
func (e *endpoint) complete(ctx context.Context, request object) (reply, error) {
	e.rejected.Range(func(name, _ any) bool {
		delete(request, name.(string))
		return true
	})
	body, err := e.post(ctx, request)
	if err == nil {
		return readReply(body)
	}
	// Reasoning models reject a temperature, and older models and some compatible servers a schema.
	for _, names := range [][]string{{"temperature"}, {"response_format", "json_schema"}, {"output_config", "output format", "output_format"}} {
		if request[names[0]] != nil && errors.Is(err, errRejected) && words.ContainsAny(err.Error(), names...) {
			e.rejected.Store(names[0], true)
			return e.complete(ctx, request)
		}
	}
	return reply{}, err
}

func readReply(body []byte) (reply, error) {
	said := llm.DecodeReply(body)
	answer := reply{inputTokens: *cmp.Or(said.TokensIn, new(0)), outputTokens: *cmp.Or(said.TokensOut, new(0))}
	if said.Refused {
		said.FinishReason = "refusal"
	}
	if said.FinishReason != "" {
		answer.text = said.Text
	}
	return answer, unfinished(said.FinishReason)
}

// post returns a body that is JSON and reports no error.
func (e *endpoint) post(ctx context.Context, payload object) ([]byte, error) {
	body, err := json.Marshal(payload, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = e.header.Clone()
	response, err := e.client.Do(request)
	if addressed, ok := errors.AsType[*url.Error](err); ok {
		err = addressed.Err // a gateway's address may hold a token
	} else if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	}
	if err != nil {
		return nil, &failure{err: fmt.Errorf("the connection to the judge failed: %w", err), retry: true}
	}
	parsed, err := loose.Parse(string(body))
	status, problem := response.StatusCode, cmp.Or(parsed.Get("error"), parsed.Get("choices").At(0).Get("error"))
	if status == http.StatusOK && problem != nil { // a gateway has sent its status before the model fails
		code, _ := problem.Get("code").Int()
		if status = int(code); status < 400 || status > 599 {
			status = http.StatusBadGateway
		}
	}
	switch {
	case status != http.StatusOK:
		return nil, troubleOf(status, response.Header, e.withoutSecrets(string(body)), e.withoutSecrets(problem.Get("message").Str()))
	case err != nil:
		return nil, fmt.Errorf("the judge's server did not answer in its API's format: %.120q", e.withoutSecrets(string(body)))
	}
	return body, nil
}

func (e *endpoint) withoutSecrets(text string) string {
	const shortest = 8 // local servers take keys such as "x", which would be found in every word
	for _, secret := range e.secrets {
		if len(secret) >= shortest {
			text = strings.ReplaceAll(text, secret, "[key]")
		}
	}
	return text
}
