package recorder

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
)

func TestAGreetingNeedsTheTapsToken(t *testing.T) {
	r := newRig(t, func(http.ResponseWriter, *http.Request) {})
	for token, want := range map[string]int{r.tap.token: http.StatusOK, "guess": http.StatusNotFound} {
		conn, err := net.Dial("tcp", r.proxy.address)
		must(t, err)
		fmt.Fprintf(conn, "EVALS %s %s\nGET /v1/models HTTP/1.1\r\nHost: a\r\n\r\n", token, r.upstream.URL)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		must(t, err)
		if response.StatusCode != want {
			t.Errorf("got %d, want %d", response.StatusCode, want)
		}
		must(t, response.Body.Close())
		must(t, conn.Close())
	}
}

func TestAStandInPassesNothingOn(t *testing.T) {
	r := newRig(t, func(http.ResponseWriter, *http.Request) { t.Error("the request was passed on") })
	r.tap.StandIn("OPENAI_BASE_URL")
	r.tap.StandIn("PATH")
	env := r.tap.Env(environment())
	if reply := r.fetch(strings.TrimPrefix(env[1], "OPENAI_BASE_URL=")+"/chat/completions", "{}"); !strings.Contains(reply, "OPENAI_BASE_URL is not set") || strings.HasPrefix(env[2], "PATH=") {
		t.Errorf("got %s with %q", reply, env)
	}
}
