package recorder

import (
	"io/fs"
	"net/url"
	"os"
	"strings"
	"testing"
	"testing/fstest"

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

func TestUpstreams(t *testing.T) {
	const vendorURL, gateway = "https://api.openai.com/v1", "https://gateway.example/v1"
	for name, c := range map[string]struct {
		env, file, content string
		want               map[string]string
	}{
		"nothing set":                  {want: map[string]string{"OPENAI_BASE_URL": vendorURL, "OPENAI_API_BASE": vendorURL, azureEndpoint: "", ollamaHost: "http://127.0.0.1:11434"}},
		"a stand-in":                   {env: "OPENAI_API_BASE=" + gateway, want: map[string]string{"OPENAI_BASE_URL": "", "OPENAI_API_BASE": gateway}},
		"Azure":                        {env: azureEndpoint + "=" + gateway, want: map[string]string{"OPENAI_BASE_URL": "", azureEndpoint: gateway}},
		"a dotenv file":                {file: "apps/web/.env.local", content: "A=1\r\nexport OPENAI_BASE_URL = \"x\"\r\n", want: map[string]string{"OPENAI_BASE_URL": "", "OPENAI_API_BASE": ""}},
		"exported as well":             {env: "OPENAI_BASE_URL=" + gateway, file: ".env", content: "OPENAI_BASE_URL=x", want: map[string]string{"OPENAI_BASE_URL": gateway}},
		"a template":                   {file: ".env.example", content: "OPENAI_BASE_URL=x", want: map[string]string{"OPENAI_BASE_URL": vendorURL}},
		"left empty":                   {file: ".env", content: "OPENAI_BASE_URL=\"\"\n# OPENAI_API_BASE=x\nOPENAI_API_BASE=\nB=1", want: map[string]string{"OPENAI_BASE_URL": vendorURL}},
		"a fallback in code":           {file: "app/llm.py", content: `os.environ.get("OPENAI_BASE_URL", "https://gateway.example/v1")`, want: map[string]string{"OPENAI_BASE_URL": ""}},
		"on the next line":             {file: "a.ts", content: "process.env.OPENAI_BASE_URL ??\n  'https://gateway.example'", want: map[string]string{"OPENAI_BASE_URL": ""}},
		"in a constant":                {file: "a.js", content: "process.env.OPENAI_BASE_URL || config.DEFAULT_URL", want: map[string]string{"OPENAI_BASE_URL": ""}},
		"in a settings class":          {file: "a.py", content: `openai_base_url: str = "https://gateway.example"`, want: map[string]string{"OPENAI_BASE_URL": ""}},
		"falling back to the vendor":   {file: "a.py", content: `getenv("OPENAI_BASE_URL", "` + vendorURL + `")`, want: map[string]string{"OPENAI_BASE_URL": vendorURL}},
		"only read":                    {file: "a.py", content: `OpenAI(base_url=getenv("OPENAI_BASE_URL"), timeout=5)`, want: map[string]string{"OPENAI_BASE_URL": vendorURL}},
		"worked out later":             {file: "a.py", content: "url = getenv('OPENAI_BASE_URL')\nif not url:\n    url = lookup()", want: map[string]string{"OPENAI_BASE_URL": ""}},
		"in another variable":          {file: "a.py", content: `OpenAI(base_url=getenv("OPENAI_BASE_URL") or getenv("LLM"))`, want: map[string]string{"OPENAI_BASE_URL": ""}},
		"under a built name":           {file: "a.py", content: `getenv(f"{kind}_BASE_URL", known[kind])`, want: map[string]string{"OPENAI_BASE_URL": "", "ANTHROPIC_BASE_URL": ""}},
		"under a prefix":               {file: "a.py", content: "env_prefix='OPENAI_'\nbase_url: str = LLM", want: map[string]string{"OPENAI_BASE_URL": "", "ANTHROPIC_BASE_URL": anthropicURL}},
		"passed to an SDK":             {file: "a.ts", content: "new Ollama({ fetch: f(), host: process.env.OLLAMA_HOST })", want: map[string]string{ollamaHost: "http://127.0.0.1:11434"}},
		"in a comment or another name": {file: "a.py", content: "# set OPENAI_BASE_URL\ngetenv('MY_OPENAI_BASE_URL')", want: map[string]string{"OPENAI_BASE_URL": vendorURL}},
		"passed to a container":        {file: "compose.yaml", content: "OPENAI_BASE_URL: ${OPENAI_BASE_URL}", want: map[string]string{"OPENAI_BASE_URL": vendorURL}},
		"in an installed SDK":          {file: "env/lib/site-packages/a.py", content: `url = getenv("OPENAI_BASE_URL")`, want: map[string]string{"OPENAI_BASE_URL": vendorURL}},
		"a deep dotenv file":           {file: "examples/b/c/d/prod.env", content: "openai_base_url=x", want: map[string]string{"OPENAI_BASE_URL": ""}},
		"set by a test":                {file: "tests/a.py", content: `setenv("OPENAI_BASE_URL", stub.url)`, want: map[string]string{"OPENAI_BASE_URL": vendorURL}},
		"a bare host":                  {env: ollamaHost + "=box.example", want: map[string]string{ollamaHost: "http://box.example:11434"}},
		"a bare port":                  {env: ollamaHost + "=:9000", want: map[string]string{ollamaHost: "http://127.0.0.1:9000"}},
	} {
		files := fstest.MapFS{}
		if c.file != "" {
			files[c.file] = &fstest.MapFile{Data: []byte(c.content)}
		}
		upstreams, _, err := Upstreams(environment(c.env), files)
		must(t, err)
		got := map[string]string{}
		for _, upstream := range upstreams {
			got[upstream.Variable] = upstream.URL.String()
		}
		for variable, want := range c.want {
			if got[variable] != want {
				t.Errorf("%s: %s goes to %q, want %q", name, variable, got[variable], want)
			}
		}
	}
}

func TestAFallbackCountsInAnyFileThatCanRun(t *testing.T) {
	const (
		written  = `url = os.getenv("OPENAI_BASE_URL", "https://gateway.example/v1")`
		computed = "url = os.getenv('OPENAI_BASE_URL')\nurl = url or lookup()"
	)
	for _, c := range []struct {
		files, content string
		counts         bool
	}{
		{"model_spec.py ab_test/client.py .github/scripts/review.py App.vue bin/tool tests/a.py dist/a.py readme_writer.py a.unknown", written, true},
		{"README README.md docs/a.rst .env.sample calls.jsonl env/lib/site-packages/a.py", written, false},
		{"model_spec.py ab_test/client.py .github/scripts/review.py App.vue", computed, true},
		{"tests/a.py test_a.py a.spec.ts .tessary/driver.py vendor/sdk/a.go notes.txt", computed, false},
		{"bin/tool", "#!/usr/bin/env python3\n" + computed, true},
		{"a.ipynb", strings.Repeat("picture\n", 1<<18) + written, true},
		{"config.json", `{"OPENAI_BASE_URL": "https:\/\/gateway.example"}`, true},
		{"config.ini .mise.toml", `openai_base_url = "https://gateway.example"`, true},
		{"config.ini", "; openai_base_url = https://gateway.example", false},
		{"Makefile", "OPENAI_BASE_URL ?= https://gateway.example", true},
		{"Makefile", "OPENAI_BASE_URL ?= $(GATEWAY)", true},
		{"Makefile", "OPENAI_BASE_URL ?= https://api.openai.com/v1", false},
		{"compose.yaml", "URL: ${OPENAI_BASE_URL:-$GATEWAY}", true},
		{"compose.yaml", "URL: ${OPENAI_BASE_URL:-}", false},
		{"tests/conftest.py", `os.environ.setdefault("OPENAI_BASE_URL", "http://localhost:8000/v1")`, true},
		{"tests/conftest.py", `os.environ.setdefault("OPENAI_BASE_URL", stub.url)`, true},
		{"tests/setup.ts", "process.env.OPENAI_BASE_URL ??= stub.url", true},
	} {
		for file := range strings.FieldsSeq(c.files) {
			upstreams, hidden, err := Upstreams(environment(), fstest.MapFS{file: {Data: []byte(c.content)}})
			must(t, err)
			if leftUnset := upstreams[0].Variable != "OPENAI_BASE_URL"; leftUnset != c.counts || leftUnset && hidden[0].File != file {
				t.Errorf("%s with %.80q: left unset %v", file, c.content, hidden)
			}
		}
	}
	for _, vendor := range vendors() {
		for _, name := range vendor.variables {
			if !mayNameVariable([]byte(name)) {
				t.Errorf("a file that names only %s is not read", name)
			}
		}
	}
}

func TestADotenvFileAboveOrInAPipeIsNotOverridden(t *testing.T) {
	upstreams, _, err := Upstreams(environment(), fstest.MapFS{".env": {Mode: fs.ModeNamedPipe}})
	if err != nil || upstreams != nil {
		t.Errorf("with a pipe: %v, %v", upstreams, err)
	}
	root := t.TempDir()
	must(t, os.CopyFS(root, fstest.MapFS{".env": {Data: []byte("OPENAI_BASE_URL=x")}, "apps/bot/main.py": {}}))
	t.Chdir(root + "/apps/bot")
	if upstreams, hidden, _ := Upstreams(environment(), os.DirFS(".")); len(hidden) != 1 || strings.HasPrefix(upstreams[0].Variable, "OPENAI") {
		t.Errorf("redirected %v, and not %v", upstreams, hidden)
	}
}

func TestSourceElsewhereInTheRepositoryIsRead(t *testing.T) {
	root := t.TempDir()
	must(t, os.CopyFS(root, fstest.MapFS{
		".git": {}, "apps/bot/main.py": {}, "lib/llm.py": {Data: []byte(`url = os.getenv("OPENAI_BASE_URL") or GATEWAY`)},
	}))
	t.Chdir(root + "/apps/bot")
	if upstreams, hidden, _ := Upstreams(environment(), Product()); len(hidden) != 1 || strings.HasPrefix(upstreams[0].Variable, "OPENAI") {
		t.Errorf("redirected %v, and not %v", upstreams, hidden)
	}
}

func TestAnthropicsOwnAddressGetsTheVersionThatTheAISDKOmits(t *testing.T) {
	for _, c := range [][3]string{
		{anthropicURL, "/messages", anthropicURL + "/v1/messages"},
		{anthropicURL, "/v1/messages", anthropicURL + "/v1/messages"},
		{"https://gateway.example", "/messages", "https://gateway.example/messages"},
	} {
		base, _ := url.Parse(c[0])
		if got, err := (Upstream{URL: base}).target(c[1], ""); err != nil || got.String() != c[2] {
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
