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
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals"
)

const maxResponseBytes = 8 << 20

// endpoint is one address that takes JSON.
type endpoint struct {
	url    string
	key    string
	header http.Header
	client *http.Client
	// unusable says what the environment lacks.
	unusable error
}

// newEndpoint reads PREFIX_BASE_URL. Only the vendor's own address must have a key: local servers need none.
func newEndpoint(getenv func(string) string, prefix, vendorURL, path, key string) *endpoint {
	base := strings.TrimRight(cmp.Or(strings.TrimSpace(getenv(prefix+"_BASE_URL")), vendorURL), "/")
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = MaxConcurrency, MaxConcurrency
	e := &endpoint{
		url: base + path, key: strings.TrimSpace(key),
		header: http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {"evals/" + evals.Version()}},
		// A redirect would take the rows somewhere that the user did not name.
		client: &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	if e.key != "" {
		e.header.Set("Authorization", "Bearer "+e.key)
	} else if base == vendorURL {
		e.unusable = fmt.Errorf("%s_API_KEY is not set", prefix)
	}
	if parsed, err := url.Parse(base); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		e.unusable = fmt.Errorf("%s_BASE_URL must be an address that starts with http:// or https://", prefix)
	}
	return e
}

func (e *endpoint) ready() error { return e.unusable }

func (e *endpoint) post(ctx context.Context, payload, into any) error {
	body, err := json.Marshal(payload, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = e.header.Clone()
	response, err := e.client.Do(request)
	if addressed, ok := errors.AsType[*url.Error](err); ok {
		err = addressed.Err // a gateway's address may hold a token
	} else if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	}
	switch {
	case err != nil:
		return &failure{err: fmt.Errorf("the connection to the judge failed: %w", err), retry: true}
	case response.StatusCode != http.StatusOK:
		return e.refusal(response, body)
	case json.Unmarshal(body, into, jsontext.AllowInvalidUTF8(true)) != nil:
		return fmt.Errorf("the judge's server did not answer in its API's format: %.120q", e.withoutKey(string(body)))
	}
	return nil
}

// errRejected marks a request that the server found fault with.
var errRejected = errors.New("the judge rejected the request")

func (e *endpoint) refusal(response *http.Response, body []byte) error {
	var parsed struct {
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	_ = json.Unmarshal(body, &parsed) // any other body is shown as it is
	message := e.withoutKey(cmp.Or(parsed.Error.Message, strings.TrimSpace(string(body))))
	failed := classify(response.StatusCode, message)
	// Both vendors report an empty account with a status that otherwise means "try again" or "bad row".
	if slices.ContainsFunc([]string{"insufficient_quota", "spend_limit_reached", "billing_error", "credit balance is too low"},
		func(sign string) bool { return bytes.Contains(body, []byte(sign)) }) {
		return &failure{err: failed.err, fatal: true}
	}
	if should, err := strconv.ParseBool(response.Header.Get("X-Should-Retry")); err == nil && !failed.fatal {
		failed.retry, failed.limited = should, should && failed.limited
	}
	failed.after = retryAfter(response.Header)
	return failed
}

// classify retries the statuses that the vendors' SDKs retry.
func classify(status int, message string) *failure {
	failed := &failure{err: fmt.Errorf("the judge answered HTTP %d: %.300s", status, message)}
	switch status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		failed.err = fmt.Errorf("%w (HTTP %d): %.300s", errRejected, status, message)
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusNotFound:
		failed.fatal = true
	case http.StatusTooManyRequests:
		failed.retry, failed.limited = true, true
	case http.StatusRequestTimeout, http.StatusConflict:
		failed.retry = true
	default:
		failed.retry, failed.fatal = status >= 500, status/100 == 3
	}
	return failed
}

func (e *endpoint) withoutKey(text string) string {
	const shortestSecret = 8 // local servers take keys such as "x", which would be found in every word
	if len(e.key) < shortestSecret {
		return text
	}
	return strings.ReplaceAll(text, e.key, "[key]")
}

func retryAfter(header http.Header) time.Duration {
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil && wait > 0 {
		return wait
	}
	if wait, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		return wait
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	return 0
}

// unfinished is the error for a reply that did not come to its natural end.
func unfinished(reason string) error {
	switch reason {
	case "max_tokens", "length", "model_context_window_exceeded":
		return fmt.Errorf("the judge's reply was cut off (%s)", reason)
	case "refusal", "content_filter":
		return fmt.Errorf("the judge refused to answer (%s)", reason)
	}
	return fmt.Errorf("the judge's reply did not end normally (stop reason %.40q)", reason)
}
