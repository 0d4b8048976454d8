//go:build e2e

package record

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"
)

// internet stands in for every host, behind a web proxy on loopback. It returns the recorder's environment,
// and a function that gives the last address that was asked for.
func internet(t *testing.T) (env []string, reached func() string) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux does SSL_CERT_FILE make Go trust the stand-in")
	}
	private := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), DNSNames: []string{
		"*.openai.com", "*.openai.azure.com", "*.anthropic.com", "*.googleapis.com", "*.groq.com", "*.x.ai", "gateway.example",
	}}
	certificate, trusted := must(x509.CreateCertificate(rand.Reader, template, template, &private.PublicKey, private)), filepath.Join(t.TempDir(), "trusted.pem")
	must(0, os.WriteFile(trusted, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o666))
	var last atomic.Value
	last.Store("")
	api := replies(new(atomic.Int64))
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		last.Store(r.Host + r.URL.Path)
		api(w, r)
	}))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}}
	server.StartTLS()
	t.Cleanup(server.Close)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		client, _, _ := http.NewResponseController(w).Hijack()
		defer client.Close()
		tunnel := must(net.Dial("tcp", server.Listener.Addr().String()))
		defer tunnel.Close()
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, tunnel) }()
		_, _ = io.Copy(tunnel, client)
	}))
	t.Cleanup(proxy.Close)
	env = []string{"HTTPS_PROXY=" + proxy.URL, "SSL_CERT_FILE=" + trusted}
	for _, vendor := range []string{"OPENAI", "ANTHROPIC", "GEMINI", "GROQ", "AI_GATEWAY"} {
		env = append(env, vendor+"_API_KEY="+key)
	}
	return env, func() string { return last.Load().(string) }
}

type recorded struct {
	totals
	Missed []string `json:"not_captured"`
}

// record runs a command that does not know of the web proxy, and returns what it printed.
func record(t *testing.T, dir string, env []string, command ...string) (summary recorded, printed string) {
	args := append([]string{"record", "--json", "--out", "calls.jsonl", "--", "sh", "-c", `unset HTTPS_PROXY; "$@" >printed 2>&1 || cat printed`, "sh"}, command...)
	must(0, json.Unmarshal(run(t, dir, env, evalsBinary(), args...), &summary))
	return summary, string(must(os.ReadFile(filepath.Join(dir, "printed"))))
}

func TestCallsGoWhereTheClientSendsThem(t *testing.T) {
	for client, want := range map[string]struct{ through, direct, missed string }{
		"openai":     {through: "api.openai.com/v1/chat/completions"},
		"azure":      {through: "shop.openai.azure.com/openai/deployments/m/chat/completions"},
		"dotenv":     {through: "gateway.example/v1/chat/completions"},
		"anthropic":  {through: "api.anthropic.com/v1/messages"},
		"vertex":     {through: "us-east5-aiplatform.googleapis.com/v1/projects/p/locations/us-east5/publishers/anthropic/models/m:rawPredict"},
		"google":     {through: "generativelanguage.googleapis.com/v1beta/models/m:generateContent"},
		"groq":       {through: "api.groq.com/openai/v1/chat/completions"},
		"aiOpenAI":   {through: "api.openai.com/v1/responses"},
		"aiGoogle":   {through: "generativelanguage.googleapis.com/v1beta/models/m:generateContent"},
		"https":      {through: "api.x.ai/v1/chat/completions"},
		"ownGateway": {direct: "gateway.example"},
		"profile":    {direct: "gateway.example"},
		"bedrock":    {direct: "bedrock-runtime.us-east-1.amazonaws.com", missed: "Bedrock"},
		"aiGateway":  {direct: "ai-gateway.vercel.sh", missed: "AI SDK's gateway"},
		"websocket":  {through: "api.openai.com/v1/responses", missed: "websocket"},
	} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			env, reached := internet(t)
			dir := t.TempDir()
			must(0, os.CopyFS(dir, fstest.MapFS{
				"configs/work.json":     {Data: []byte(`{"base_url":"https://gateway.example","authentication":{"type":"user_oauth"}}`)},
				"credentials/work.json": {Data: []byte(`{"type":"oauth_token","access_token":"` + key + `"}`)},
			}))
			must(0, os.Chmod(filepath.Join(dir, "credentials/work.json"), 0o600))
			got, printed := record(t, dir, append(env, "ANTHROPIC_CONFIG_DIR="+dir), "node", must(filepath.Abs("destinations.js")), client)
			_, direct, _ := strings.Cut(printed, "direct to ")
			direct, _, _ = strings.Cut(direct, "\n")
			captured := want.through != "" && want.missed == ""
			if reached() != want.through || direct != want.direct || (got.Calls == 1 && got.Errors == 0 && strings.Contains(printed, "answered")) != captured ||
				(got.Missed == nil) != (want.missed == "") || !strings.Contains(fmt.Sprint(got.Missed), want.missed) {
				t.Errorf("the recorder reached %q and reported %+v; the client printed\n%s", reached(), got, printed)
			}
		})
	}
}

// The SDKs are used where they are installed; the standard library always is.
func TestPythonClients(t *testing.T) {
	env, reached := internet(t)
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "sitecustomize.py"), []byte(`print("the product's own ran")`), 0o666))
	got, printed := record(t, dir, append(env, "PYTHONPATH="+dir), "python3", must(filepath.Abs("destinations.py")))
	t.Log(printed)
	if got.Calls != strings.Count(printed, "answered") || got.Errors != 0 || reached() != "gateway.example/v1/chat/completions" ||
		len(got.Missed) != 1 || !strings.Contains(got.Missed[0], "Bedrock") || !strings.Contains(printed, "own ran") {
		t.Errorf("the recorder reached %q and reported %+v", reached(), got)
	}
}

func TestConversationsThatTheProviderHolds(t *testing.T) {
	env, _ := internet(t)
	dir := t.TempDir()
	if got, printed := record(t, dir, env, "node", must(filepath.Abs("destinations.js")), "held"); got.Calls != 4 || got.Errors != 0 {
		t.Fatalf("%+v\n%s", got, printed)
	}
	continued := 0
	for _, row := range read(t, filepath.Join(dir, "calls.jsonl")) {
		if row.System != "You look up orders." || row.Output != replyText || len(row.ToolCalls) != 1 || row.Messages[0].Content != "Where is ORD-7?" || *row.TokensOut != 9 {
			t.Errorf("read back as %+v", row)
		}
		if len(row.Messages) == 3 && row.Messages[1].Content == replyText && row.Messages[2].Role == "tool" && row.Messages[2].Content == "Shipped." {
			continued++
		}
	}
	if continued != 2 {
		t.Errorf("%d calls have their earlier turns", continued)
	}
}
