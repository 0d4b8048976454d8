package recorder

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"evals/pkg/base/pattern"
)

const (
	missedBedrock   = "calls to Amazon Bedrock were not captured: its signed requests and its formats are not supported; export traces from the product instead"
	missedGateway   = "calls through the AI SDK's gateway were not captured: name the model by its provider, as in openai(\"gpt-5\"), or export the AI SDK's telemetry"
	missedWebSocket = "calls over a websocket were not captured: use the HTTP transport while recording, or export traces from the product"
)

// missedAt says why a connection that went round the recorder was not captured.
func missedAt(host string) string {
	switch {
	case strings.HasPrefix(host, "bedrock-") && strings.HasSuffix(host, ".amazonaws.com"):
		return missedBedrock
	case host == "ai-gateway.vercel.sh":
		return missedGateway
	}
	return "calls to " + host + " were not captured: they use a websocket, aiohttp, HTTP/2, or a proxy or certificate of their own; for HTTP, export the SDK's base-URL variable"
}

var bedrockPath = pattern.Lazy(`/model/.+/(converse|invoke)(-stream|-with-response-stream)?$`)

// missedIn says what kind of model call a request is that passes through unrecorded, if it is one.
func missedIn(r *http.Request) string {
	switch {
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		return missedWebSocket
	case strings.HasSuffix(r.URL.Path, "/language-model"):
		return missedGateway
	case bedrockPath().MatchString(r.URL.Path):
		return missedBedrock
	}
	return ""
}

func (p *Proxy) miss(what string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.missed[what] = true
}

// Missed has a sentence for each kind of model call that was seen and could not be captured.
func (p *Proxy) Missed() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(maps.Keys(p.missed))
}
