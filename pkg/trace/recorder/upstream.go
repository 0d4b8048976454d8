package recorder

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
)

const (
	anthropicURL = "https://api.anthropic.com"
	ollamaHost   = "OLLAMA_HOST"
)

// variables are those from which SDKs take a base URL. Bedrock's are left out, as its requests are signed for their host.
var variables = []string{
	"OPENAI_BASE_URL", "OPENAI_API_BASE", "AZURE_OPENAI_ENDPOINT",
	"ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_API_URL", "ANTHROPIC_VERTEX_BASE_URL", "ANTHROPIC_FOUNDRY_BASE_URL",
	"GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "GROQ_BASE_URL", "GROQ_API_BASE", ollamaHost,
}

// IsBaseURLVariable reports whether the recorder redirects that variable when it is set.
func IsBaseURLVariable(name string) bool { return slices.Contains(variables, name) }

// Upstream is where requests really go, and the base-URL variable that said so, if one did.
type Upstream struct {
	Variable string
	// URL has no host if requests are only to be answered from a Memory.
	URL *url.URL
}

// Upstreams lists the variables to redirect, which are those that are set. To set another would override the address
// that a client otherwise takes from its code, a dotenv file or a profile, and send its key and prompts elsewhere.
func Upstreams(getenv func(string) string) (upstreams []Upstream, err error) {
	for _, name := range variables {
		address := strings.TrimSpace(getenv(name))
		if address == "" {
			continue
		}
		if name == ollamaHost {
			address = completeOllamaHost(address)
		}
		parsed, err := url.Parse(address)
		if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			// The value is left out, as it may hold a key.
			return nil, fmt.Errorf("%s is not an http:// or https:// URL; correct it or unset it", name)
		}
		upstreams = append(upstreams, Upstream{name, parsed})
	}
	return upstreams, nil
}

// completeOllamaHost supplies the scheme, host and port, which Ollama's clients let one omit.
func completeOllamaHost(address string) string {
	parsed, err := url.Parse("http://" + address)
	if err != nil || strings.Contains(address, "://") {
		return address
	}
	parsed.Host = net.JoinHostPort(cmp.Or(parsed.Hostname(), "127.0.0.1"), cmp.Or(parsed.Port(), "11434"))
	return parsed.String()
}

// target is where a request goes, given its escaped path below the upstream's origin.
func (u Upstream) target(path, query string) (*url.URL, error) {
	// The AI SDK wants /v1 in ANTHROPIC_BASE_URL and the official SDKs do not. It supplies the
	// version by itself only for the vendor's own address, which it no longer sees.
	if u.Variable != "" && strings.TrimSuffix(u.URL.String(), "/") == anthropicURL && !strings.HasPrefix(path, "/v1/") && !strings.HasPrefix(path, "/api/") {
		path = "/v1" + path
	}
	unescaped, err := url.PathUnescape(path)
	return &url.URL{Scheme: u.URL.Scheme, Host: u.URL.Host, Path: unescaped, RawPath: path, RawQuery: query}, err
}
