package recorder

import (
	"cmp"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"slices"
	"strings"
)

const (
	anthropicURL  = "https://api.anthropic.com"
	ollamaHost    = "OLLAMA_HOST"
	azureEndpoint = "AZURE_OPENAI_ENDPOINT"
)

// vendor groups the variables that stand in for each other in some SDK.
type vendor struct {
	defaultURL string
	variables  []string
}

func vendors() []vendor {
	return []vendor{
		{"https://api.openai.com/v1", []string{"OPENAI_BASE_URL", "OPENAI_API_BASE", azureEndpoint}},
		{anthropicURL, []string{"ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_API_URL"}},
		{"https://generativelanguage.googleapis.com", []string{"GOOGLE_GEMINI_BASE_URL"}},
		{"", []string{"GOOGLE_VERTEX_BASE_URL"}},
		{"http://127.0.0.1:11434", []string{ollamaHost}},
	}
}

// Upstream is a base-URL variable to redirect, and where its requests really go.
type Upstream struct {
	Variable string
	URL      *url.URL
}

// Hidden is a variable that the environment does not set, and for which a dotenv file or the code may have a value.
type Hidden struct {
	Variable string `json:"variable"`
	File     string `json:"file"`
}

// Upstreams decides which variables to redirect for a command that starts in dir.
//
// A variable that is set keeps its address as the upstream. The vendor's own address is used only when nothing
// suggests another, because setting a variable overrides its stand-ins, dotenv files and fallbacks in code, and would send
// a gateway's key and prompts to the vendor.
func Upstreams(getenv func(string) string, dir fs.FS) (upstreams []Upstream, hidden []Hidden, err error) {
	inFiles := variablesInFiles(dir)
	for _, vendor := range vendors() {
		configured := slices.ContainsFunc(vendor.variables, func(name string) bool { return getenv(name) != "" || inFiles[name] != "" })
		for _, name := range vendor.variables {
			address := strings.TrimSpace(getenv(name))
			if !configured && name != azureEndpoint {
				address = vendor.defaultURL
			}
			if address == "" {
				if file := inFiles[name]; file != "" {
					hidden = append(hidden, Hidden{name, file})
				}
				continue
			}
			if name == ollamaHost {
				address = completeOllamaHost(address)
			}
			parsed, err := url.Parse(address)
			if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
				// The value is left out, as it may hold a key.
				return nil, nil, fmt.Errorf("%s is not an http:// or https:// URL; correct it or unset it", name)
			}
			upstreams = append(upstreams, Upstream{name, parsed})
		}
	}
	return upstreams, hidden, nil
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
	if strings.TrimSuffix(u.URL.String(), "/") == anthropicURL && !strings.HasPrefix(path, "/v1/") && !strings.HasPrefix(path, "/api/") {
		path = "/v1" + path
	}
	unescaped, err := url.PathUnescape(path)
	return &url.URL{Scheme: u.URL.Scheme, Host: u.URL.Host, Path: unescaped, RawPath: path, RawQuery: query}, err
}
