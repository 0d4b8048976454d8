// Package publish links a repository to a project on the hosted platform, and uploads its bundle.
package publish

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"evals"

	"evals/pkg/phrase"
)

// DefaultBaseURL is the platform that is used when nothing names another.
const DefaultBaseURL = "https://evals.tessary.ai"

// Errors that callers tell apart with errors.Is.
var (
	ErrBadSetting   = errors.New("bad setting")
	ErrUnreachable  = errors.New("cannot reach the platform")
	ErrNotLinked    = errors.New("not linked")
	ErrStillWaiting = errors.New("still waiting")
	errRedirected   = errors.New("the platform redirected the request")
)

const (
	requestTimeout = 30 * time.Second
	// slowestUpload, in bytes a second, extends the timeout of a large request.
	slowestUpload = 100_000
	attempts      = 4
	firstBackoff  = 500 * time.Millisecond
	maxBackoff    = 15 * time.Second
	maxReplyBytes = 1 << 20
)

// Client acts for one bundle.
type Client struct {
	EvalsDir string
	// BaseURL is the platform that the user named. If it is empty, the one that the repository is linked to is used.
	BaseURL string
	Getenv  func(string) string
	Now     func() time.Time
	Sleep   func(time.Duration)

	http *http.Client
}

// server returns the platform that the user named, or else the fallback, without a trailing slash.
func (c *Client) server(fallback string) (string, error) {
	return checkBaseURL(cmp.Or(c.BaseURL, c.Getenv("EVALS_PLATFORM_URL"), fallback, DefaultBaseURL))
}

func checkBaseURL(base string) (string, error) {
	parsed, err := url.Parse(strings.TrimRight(strings.TrimSpace(base), "/"))
	switch {
	case err != nil || parsed.Host == "" || parsed.User != nil || parsed.RawQuery != "" || parsed.Fragment != "":
		return "", fmt.Errorf("%w: the platform's URL must have the form https://host[:port][/path]", ErrBadSetting)
	case !protected(parsed):
		return "", fmt.Errorf("%w: %s must use https; plain http is for loopback only", ErrBadSetting, parsed)
	}
	if parsed.Host = strings.ToLower(parsed.Host); parsed.Scheme == "https" {
		parsed.Host = strings.TrimSuffix(parsed.Host, ":443")
	}
	return parsed.String(), nil
}

// protected reports whether what is sent to address cannot be read on the way.
func protected(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname())
	return address.Scheme == "https" || address.Scheme == "http" && (ip.IsLoopback() || strings.EqualFold(address.Hostname(), "localhost"))
}

func (c *Client) connect() error {
	if c.http != nil {
		return nil
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if file := cmp.Or(c.Getenv("SSL_CERT_FILE"), c.Getenv("REQUESTS_CA_BUNDLE")); file != "" {
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		if certificates, err := os.ReadFile(file); err != nil || !roots.AppendCertsFromPEM(certificates) {
			return fmt.Errorf("%w: no PEM certificate can be read from %s, which SSL_CERT_FILE or REQUESTS_CA_BUNDLE names", ErrBadSetting, file)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	c.http = &http.Client{Transport: transport, CheckRedirect: checkRedirect}
	return nil
}

// checkRedirect keeps the token and the bundle on the server that was named. It also refuses the codes
// that turn a request into a GET, which would let a sign-in page pass for a successful upload.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	first, code := earlier[0].URL, next.Response.StatusCode
	if next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || code < http.StatusTemporaryRedirect || len(earlier) > 5 {
		return fmt.Errorf("%w (HTTP %d) to %s, and it was not followed; if the platform has moved, link again with --base-url",
			errRedirected, code, phrase.Line(next.URL.Scheme+"://"+next.URL.Host+next.URL.Path))
	}
	return nil
}

type request struct {
	method, url, token, contentType string
	body                            []byte
	timeout                         time.Duration
}

func postJSON(url string, fields map[string]string) request {
	body, _ := json.Marshal(fields) // strings always encode
	return request{method: http.MethodPost, url: url, contentType: "application/json", body: body}
}

type reply struct {
	status     int
	body       []byte
	retryAfter time.Duration
}

// decode fills target from the reply's "data". A field that is absent or of another type stays as it was.
func (r reply) decode(target any) {
	_ = json.Unmarshal(r.body, &struct{ Data any }{target})
}

func (r reply) accepted() bool { return r.status == http.StatusOK || r.status == http.StatusAccepted }

func (r reply) transient() bool {
	return r.status == http.StatusRequestTimeout || r.status == http.StatusTooManyRequests || r.status >= 500 && r.status != http.StatusNotImplemented
}

func (r reply) String() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %.300s", r.status, phrase.Line(string(r.body))))
}

// send makes a request, and repeats it while the failure may pass.
func (c *Client) send(r request) (reply, error) {
	for attempt, backoff := 1, firstBackoff; ; attempt, backoff = attempt+1, 2*backoff {
		got, err := c.sendOnce(r)
		if attempt == attempts || !got.transient() && !mayPass(err) {
			return got, err
		}
		c.Sleep(min(max(backoff, got.retryAfter), maxBackoff))
	}
}

func mayPass(err error) bool {
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	return errors.Is(err, ErrUnreachable) && !badCertificate
}

func (c *Client) sendOnce(r request) (reply, error) {
	if err := c.connect(); err != nil {
		return reply{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), cmp.Or(r.timeout, requestTimeout+time.Duration(len(r.body)/slowestUpload)*time.Second))
	defer cancel()
	outgoing, err := http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return reply{}, err
	}
	outgoing.Header.Set("X-Tessary-Client", "evals-cli")
	outgoing.Header.Set("User-Agent", "tessary-evals/"+evals.Version()+" (+"+DefaultBaseURL+")")
	if r.contentType != "" {
		outgoing.Header.Set("Content-Type", r.contentType)
	}
	if r.token != "" {
		outgoing.Header.Set("Authorization", "Bearer "+r.token)
	}
	response, err := c.http.Do(outgoing)
	if errors.Is(err, errRedirected) {
		return reply{}, errors.Unwrap(err)
	} else if err != nil {
		return reply{}, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return reply{}, fmt.Errorf("%w: reading the reply from %s: %w", ErrUnreachable, r.url, err)
	}
	if r.token != "" { // an error page may quote the request
		body = bytes.ReplaceAll(body, []byte("Bearer "+r.token), []byte("Bearer …"))
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return reply{response.StatusCode, body, time.Duration(seconds) * time.Second}, nil
}
