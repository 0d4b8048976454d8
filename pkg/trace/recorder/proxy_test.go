package recorder

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/base/redact"
	"evals/pkg/llm"
	"evals/pkg/llm/wire"
	"evals/pkg/trace/telemetry"
)

const (
	chatPath    = "/chat/completions"
	chatRequest = `{"model":"m","messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"Hi"}]}`
	firstChunk  = "data: {\"choices\":[{\"delta\":{\"content\":\"Hel\"}}]}\n\n"
	lastChunk   = "data: {\"choices\":[{\"delta\":{\"content\":\"lo\"},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a proxy with one tap, in front of a loopback upstream.
type rig struct {
	testing.TB
	upstream *httptest.Server
	proxy    *Proxy
	client   *http.Client
	tap      *Tap
	base     string
	kept     chan *llm.Call
}

func newRig(t testing.TB, handler http.HandlerFunc) *rig {
	r := &rig{TB: t, upstream: httptest.NewServer(handler), kept: make(chan *llm.Call, 1000)}
	r.client = &http.Client{Transport: &http.Transport{DisableCompression: true}}
	address, _ := url.Parse(r.upstream.URL + "/v1")
	var err error
	r.proxy, err = Listen([]Upstream{{"BASE", address}})
	must(t, err)
	r.tap, r.base = r.open(func(c *llm.Call) { r.kept <- c })
	t.Cleanup(func() {
		must(t, r.proxy.Close())
		r.upstream.Close()
	})
	return r
}

func (r *rig) open(keep func(*llm.Call)) (tap *Tap, base string) {
	tap = r.proxy.Open(keep)
	return tap, strings.TrimPrefix(tap.Env(environment())[0], "BASE=")
}

func (r *rig) send(address, body string, header ...string) *http.Response {
	request, err := http.NewRequest(http.MethodPost, address, strings.NewReader(body))
	must(r, err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Add(header[i], header[i+1])
	}
	response, err := r.client.Do(request)
	must(r, err)
	return response
}

func drain(response *http.Response) (string, error) {
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func (r *rig) fetch(address, body string, header ...string) string {
	reply, err := drain(r.send(address, body, header...))
	must(r, err)
	return reply
}

// expect requires exactly one call, with that output, and an error that holds problem, if that is given.
func (r *rig) expect(output, problem string) {
	r.Helper()
	c := <-r.kept
	r.tap.Close()
	if c.System != "Be brief." || c.Output != output || c.Failed != (problem != "") || !strings.Contains(c.Error, problem) || len(r.kept) > 0 {
		r.Errorf("kept %+v and %d more, want output %q and error %q", c, len(r.kept), output, problem)
	}
}

func flush(w http.ResponseWriter, text string) {
	fmt.Fprint(w, text)
	w.(http.Flusher).Flush()
}

func TestBothSidesSeeWhatTheyWouldWithoutIt(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		w.Header()["Date"], w.Header()["Content-Type"], w.Header()["Set-Cookie"] = nil, nil, []string{"a=1", "b=2"}
		body, _ := io.ReadAll(request.Body)
		w.WriteHeader(http.StatusTeapot)
		fmt.Fprintln(w, request.Host, request.RequestURI, request.Header, request.ContentLength, string(body))
	})
	for _, path := range []string{chatPath + "?a=1;b=%zz", "/files/a%2Fb//c", "/threads/1/messages"} {
		var seen [2][3]any
		for i, base := range []string{r.upstream.URL + "/v1", r.base} {
			response := r.send(base+path, chatRequest, "Authorization", "Bearer k", "X-Forwarded-For", "192.0.2.1", "Accept-Encoding", "gzip, deflate")
			body, err := drain(response)
			must(t, err)
			seen[i] = [3]any{response.StatusCode, response.Header, body}
		}
		if diff := cmp.Diff(seen[0], seen[1]); diff != "" {
			t.Errorf("%s (-direct +proxied):\n%s", path, diff)
		}
	}
	r.expect("", "HTTP 418")
}

func TestASlowStreamIsPassedOnChunkByChunk(t *testing.T) {
	received := make(chan struct{})
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		flush(w, firstChunk)
		<-received
		flush(w, lastChunk)
	})
	response := r.send(r.base+chatPath, chatRequest)
	_, err := io.ReadFull(response.Body, make([]byte, len(firstChunk)))
	must(t, err)
	close(received)
	if rest, err := drain(response); rest != lastChunk || err != nil {
		t.Errorf("then came %q, %v", rest, err)
	}
	r.expect("Hello", "")
}

func TestAnUpstreamThatIsDown(t *testing.T) {
	r := newRig(t, nil)
	r.upstream.Close()
	response := r.send(r.base+chatPath, chatRequest)
	if body, _ := drain(response); response.StatusCode != http.StatusBadGateway || !strings.Contains(body, "no answer from 127.0.0.1") {
		t.Errorf("the client got %d %s", response.StatusCode, body)
	}
	r.expect("", "no answer from 127.0.0.1")
}

func TestAStreamThatIsCutOffIsCutOffForTheClientToo(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		flush(w, firstChunk)
		panic(http.ErrAbortHandler)
	})
	if body, err := drain(r.send(r.base+chatPath, chatRequest)); body != firstChunk || err == nil {
		t.Errorf("the client got %q, %v", body, err)
	}
	r.expect("Hel", "cut off")
}

func TestAClientThatHangsUpOrIsLeftBehind(t *testing.T) {
	for name, c := range map[string]struct {
		sent, output, problem string
		staysOpen             bool
	}{
		"early":                {firstChunk, "Hel", "hung up", false},
		"after the last event": {firstChunk + lastChunk, "Hello", "", false},
		"when the tap closes":  {firstChunk, "Hel", "hung up", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
				_, _ = io.Copy(io.Discard, request.Body)
				flush(w, c.sent)
				<-request.Context().Done()
			})
			response := r.send(r.base+chatPath, chatRequest)
			defer response.Body.Close()
			_, err := io.ReadFull(response.Body, make([]byte, len(c.sent)))
			must(t, err)
			if c.staysOpen {
				r.tap.Close()
			} else {
				must(t, response.Body.Close())
			}
			r.expect(c.output, c.problem)
		})
	}
}

func TestEncodings(t *testing.T) {
	compressed := func(wrap func(io.Writer) io.WriteCloser, text string) string {
		var out bytes.Buffer
		writer := wrap(&out)
		fmt.Fprint(writer, text)
		must(t, writer.Close())
		return out.String()
	}
	gzipped := func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }
	for _, c := range []struct{ encoding, body, output, problem string }{
		{"gzip", compressed(gzipped, firstChunk+lastChunk), "Hello", ""},
		{"deflate", compressed(func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }, firstChunk+lastChunk), "Hello", ""},
		{"gzip", compressed(gzipped, strings.Repeat(" ", maxBody+1)), "", "larger than 64 MiB"},
		{"br", "\x0b\x02\x80", "", `its encoding is "br"`},
		{"", "<html>", "", "no known format"},
	} {
		r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
			if offer := request.Header.Get("Accept-Encoding"); offer != "gzip, deflate;q=0.5" {
				t.Errorf("the upstream was offered %q", offer)
			}
			w.Header().Set("Content-Encoding", c.encoding)
			fmt.Fprint(w, c.body)
		})
		got := r.fetch(r.base+chatPath, compressed(gzipped, chatRequest), "Content-Encoding", "gzip", "Accept-Encoding", "gzip, br, deflate;q=0.5, zstd")
		if got != c.body {
			t.Errorf("a %q body was changed on the way", c.encoding)
		}
		r.expect(c.output, c.problem)
	}
}

func TestARedirectedCallIsKeptOnce(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		if strings.HasPrefix(request.URL.Path, "/v1") {
			http.Redirect(w, request, "/v2"+chatPath, http.StatusTemporaryRedirect)
			return
		}
		fmt.Fprint(w, firstChunk+lastChunk)
	})
	r.fetch(r.base+chatPath, chatRequest)
	r.expect("Hello", "")
}

func TestOnlyAnOpenTapsAddressIsForwarded(t *testing.T) {
	r := newRig(t, func(_ http.ResponseWriter, request *http.Request) { t.Errorf("forwarded %s", request.URL) })
	closed, closedBase := r.open(nil)
	closed.Close()
	refuses := func(address string) {
		if body := r.fetch(address+chatPath, chatRequest); !strings.Contains(body, "not being recorded") {
			t.Errorf("%s answered %s", address, body)
		}
	}
	refuses(closedBase)
	refuses("http://" + r.proxy.address + "/v1")

	// Used as a web proxy, with this test's own upstream as the destination.
	r.client = &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: r.proxy.address})}}
	refuses(r.upstream.URL + "/" + r.tap.prefixes[0])
}

func TestKeysAreNotKept(t *testing.T) {
	const key = "planted-4f9a81c2"
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Query().Has("fail") {
			http.Error(w, `{"error":{"message":"Wrong key `+key+`"}}`, http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":"ollama %s"}}]}`+"\n\n", key[:9])
		fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%q,"tool_calls":[{"function":{"name":"f","arguments":%q}}]},"finish_reason":"stop"}]}`,
			key[9:], `{"a":["`+key+`"]}`)
	})
	request := strings.Replace(chatRequest, "Hi", key, 1)
	for _, sent := range [][]string{
		{"?", "Authorization", "Bearer " + key}, {"?", "X-Api-Key", key}, {"?", "X-Goog-Api-Key", key}, {"?", "Cookie", "a=b; session=" + key},
		{"?key=" + key, "Authorization", "Bearer ollama"},
	} {
		for query, want := range map[string]string{"": "ollama " + redact.SecretPlaceholder, "&fail": "Wrong key " + redact.SecretPlaceholder} {
			r.fetch(r.base+chatPath+sent[0]+query, request, sent[1:]...)
			if line := string(spanLine(<-r.kept)); strings.Contains(line, key) || !strings.Contains(line, want) {
				t.Errorf("sent as %q, kept %s", sent, line)
			}
		}
	}
}

func TestTheCallersTraceIsJoined(t *testing.T) {
	const trace, parent = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, lastChunk) })
	r.fetch(r.base+"/models/g-1:generateContent", `{"contents":[]}`, "Traceparent", "00-"+trace+"-"+parent+"-01")
	if c := <-r.kept; c.TraceID != trace || c.ParentSpanID != parent || c.RequestModel != "g-1" {
		t.Errorf("kept %+v", c)
	}
}

func TestTwoHundredStreamsAtOnceEachReachTheirOwnTap(t *testing.T) {
	const streams = 200
	var allOpen, clients sync.WaitGroup
	allOpen.Add(streams)
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		name, _ := bufio.NewReader(request.Body).ReadString('\n')
		flush(w, strings.Replace(firstChunk, "Hel", name, 1))
		allOpen.Done()
		allOpen.Wait()
		flush(w, strings.Repeat(firstChunk, 20)+lastChunk)
	})
	for i := range streams {
		clients.Go(func() {
			var outputs []string
			tap, base := r.open(func(c *llm.Call) { outputs = append(outputs, c.Output) })
			name := fmt.Sprint("stream", i)
			body := r.fetch(base+chatPath, name)
			tap.Close()
			want := name + strings.Repeat("Hel", 20) + "lo"
			if wire.Fold(body).Text != want || len(outputs) != 1 || outputs[0] != want {
				t.Errorf("%s got %q and kept %q", name, body, outputs)
			}
		})
	}
	clients.Wait()
}

func TestTurnsThatTheProviderKeepsAreRecorded(t *testing.T) {
	var served atomic.Int32
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"id":"r%d","status":"completed","output":[{"role":"assistant","content":"a%[1]d"}]}`, served.Add(1))
	})
	for _, step := range [][2]string{
		{`{"input":"q1"}`, "q1"},
		{`{"input":"q2","previous_response_id":"r1"}`, "q1 a1 q2"},
		{`{"input":"q3","previous_response_id":"r2"}`, "q1 a1 q2 a2 q3"},
		{`{"input":"q4","previous_response_id":"r1"}`, "q1 a1 q4"},
		{`{"input":"q5","conversation":"c"}`, "q5"},
		{`{"input":"q6","conversation":{"id":"c"}}`, "q5 a5 q6"},
	} {
		r.fetch(r.base+"/responses", step[0])
		var said []string
		for _, message := range (<-r.kept).Messages {
			said = append(said, message.Content)
		}
		if got := strings.Join(said, " "); got != step[1] {
			t.Errorf("%s was recorded with %q", step[0], got)
		}
	}
}

func TestTokensInAServersAddressAreNotKept(t *testing.T) {
	const body = `{"input":[{"role":"user","content":[{"type":"input_image","image_url":"https://a.example/1.png?v=2"}]}],"mcp_servers":[{"url":"https://me:planted-1@b.example/sse?k=planted"}],` +
		`"tools":[{"type":"mcp","server_url":"https://c.example/api/s/planted0123456789/mcp"}]}`
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"message":"Cannot reach /s/planted0123456789"}}`, http.StatusFailedDependency)
	})
	r.fetch(r.base+"/responses", body)
	if line := string(spanLine(<-r.kept)); strings.Contains(line, "planted") || !strings.Contains(line, "c.example/api/s/") || !strings.Contains(line, "1.png?v=2") {
		t.Error(line)
	}
}

func TestAStreamWithoutItsLastEvent(t *testing.T) {
	const done = `data: {"type":"response.output_item.done","item":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Hi."}]}}` + "\n\n"
	for more, problem := range map[string]string{"": "", `data: {"type":"response.output_item.added"}`: "cut off", "abort": "cut off"} {
		r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
			if flush(w, done+more); more == "abort" {
				panic(http.ErrAbortHandler)
			}
		})
		_, _ = drain(r.send(r.base+"/responses", `{"instructions":"Be brief.","input":"q"}`))
		r.expect("Hi.", problem)
	}
}

func TestAnEarlierTurnKeepsItsImage(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"id":"i1","status":"completed","steps":[{"type":"model_output","content":[{"type":"text","text":"a"}]}]}`)
	})
	file, err := Create(t.TempDir() + "/calls.jsonl")
	must(t, err)
	for _, body := range []string{
		`{"input":[{"type":"text","text":"See:"},{"type":"image","mime_type":"image/png","data":"iVBORw0KGgoAAAAA"},{"type":"text","text":"Damaged?"}]}`,
		`{"input":"Sure?","previous_interaction_id":"i1"}`,
	} {
		r.fetch(r.base+"/interactions", body)
		file.Write(<-r.kept)
	}
	calls, _, err := file.Close()
	must(t, err)
	set, err := telemetry.Open([]string{file.Path}, telemetry.Options{})
	must(t, err)
	defer set.Close()
	must(t, set.Each(func(c *llm.Call) error {
		if first := c.Messages[0]; first.Content == "See:\n[image]\nDamaged?" && len(first.Parts) == 1 {
			calls--
		}
		return nil
	}))
	if calls != 0 {
		t.Errorf("%d calls lost the image", calls)
	}
}
