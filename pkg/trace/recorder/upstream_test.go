package recorder

import (
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// These tests only work out addresses; none is contacted.

func environment(pairs ...string) func(string) string {
	return func(name string) string {
		for _, pair := range pairs {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func TestOnlyVariablesThatAreSetAreRedirected(t *testing.T) {
	for set, want := range map[string]string{
		"": "", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME=https://gateway.example": "",
		"OPENAI_API_BASE=https://gateway.example/v1": "OPENAI_API_BASE=https://gateway.example/v1",
		"OLLAMA_HOST=box.example":                    "OLLAMA_HOST=http://box.example:11434",
		"OLLAMA_HOST=:9000":                          "OLLAMA_HOST=http://127.0.0.1:9000",
	} {
		upstreams, err := Upstreams(environment(set))
		must(t, err)
		var got []string
		for _, upstream := range upstreams {
			got = append(got, upstream.Variable+"="+upstream.URL.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("with %q: %q", set, got)
		}
	}
}

func TestAnthropicsOwnAddressGetsTheVersionThatTheAISDKOmits(t *testing.T) {
	for _, c := range [][3]string{
		{anthropicURL, "/messages", anthropicURL + "/v1/messages"},
		{anthropicURL, "/v1/messages", anthropicURL + "/v1/messages"},
		{"https://gateway.example", "/messages", "https://gateway.example/messages"},
	} {
		base, _ := url.Parse(c[0])
		if got, err := (Upstream{"ANTHROPIC_BASE_URL", base}).target(c[1], ""); err != nil || got.String() != c[2] {
			t.Errorf("%s at %s goes to %v (%v)", c[1], c[0], got, err)
		}
	}
}

func TestAWebProxyIsBypassed(t *testing.T) {
	got := bypassWebProxy(environment("HTTP_PROXY=http://proxy.example", "NO_PROXY=.example"))
	if diff := cmp.Diff([]string{"no_proxy=.example,127.0.0.1", "NO_PROXY=.example,127.0.0.1"}, got); diff != "" {
		t.Error(diff)
	}
	if got := bypassWebProxy(environment()); got != nil {
		t.Errorf("with no web proxy: %q", got)
	}
}
