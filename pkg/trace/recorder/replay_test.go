package recorder

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

// emptyMemory knows no request, and keeps the replies that it is told.
type emptyMemory struct{ replies []string }

func (*emptyMemory) Recall(*Exchange, []string) (*Exchange, string, error) { return nil, "", nil }

func (m *emptyMemory) Remember(asked *Exchange) { m.replies = append(m.replies, asked.Reply) }

func TestAReplyThatIsNoModelCallIsRememberedOnlyIfWhole(t *testing.T) {
	for path, want := range map[string][]string{"/embeddings": {`{"data":[]}`}, "/cut": nil} {
		r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
			if path != "/cut" && strings.Contains(request.Header.Get("Accept-Encoding"), "br") {
				w.Header().Set("Content-Encoding", "br")
			}
			if flush(w, `{"data":`); path == "/cut" {
				panic(http.ErrAbortHandler)
			}
			flush(w, "[]}")
		})
		memory := &emptyMemory{}
		r.tap.Replay(memory)
		_, _ = drain(r.send(r.base+path, "{}", "Accept-Encoding", "br, gzip"))
		if r.tap.Close(); !slices.Equal(memory.replies, want) {
			t.Errorf("%s: remembered %q, want %q", path, memory.replies, want)
		}
	}
}
