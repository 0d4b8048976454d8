package client

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestALostConnectionDoesNotQuoteTheAddress(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	e := newEndpoint(func(string) string { return server.URL + "/private-token" }, "OPENAI", "", "/chat", "")
	if _, err := e.post(t.Context(), nil); err == nil || strings.Contains(err.Error(), "private-token") {
		t.Errorf("got %v", err)
	}
}
