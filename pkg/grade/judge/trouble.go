package judge

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"evals/pkg/base/words"
)

// errRejected marks a request that the server found fault with.
var errRejected = errors.New("the judge rejected the request")

// troubleOf says what an error means for further calls. message is the part of the body that is shown.
func troubleOf(status int, header http.Header, body, message string) *failure {
	failed := classify(status, cmp.Or(message, strings.TrimSpace(body)))
	switch {
	// Both vendors report an empty account with a status that otherwise means "try again" or "bad row".
	case words.ContainsAny(body, "insufficient_quota", "spend_limit_reached", "billing_error", "credit balance is too low"):
		return &failure{err: failed.err, fatal: true}
	// OpenAI answers 429 to a row that is over a whole minute's tokens, which no wait will let through.
	case strings.HasPrefix(message, "Request too large"):
		return &failure{err: failed.err}
	}
	if should, err := strconv.ParseBool(header.Get("X-Should-Retry")); err == nil && !failed.fatal {
		failed.retry, failed.limited = should, should && failed.limited
	}
	failed.after = retryAfter(header)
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
