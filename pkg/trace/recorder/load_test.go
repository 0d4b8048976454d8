package recorder

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/llm"
)

func streamingRig(t testing.TB) (r *rig, base string, finish func() int) {
	r = newRig(t, func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body)
		flush(w, firstChunk)
		fmt.Fprint(w, strings.Repeat(firstChunk, 20), lastChunk)
	})
	file, err := Create(filepath.Join(t.TempDir(), "calls.jsonl"))
	must(t, err)
	tap, base := r.open(file.Write)
	return r, base, func() int {
		tap.Close()
		calls, _, err := file.Close()
		must(t, err)
		return calls
	}
}

func (r *rig) heapAfter(calls int, address, request string) int64 {
	for range calls {
		r.fetch(address, request)
	}
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func responsesRig(t *testing.T, text string) *rig {
	var served atomic.Int64
	return newRig(t, func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body)
		fmt.Fprintf(w, `{"id":"r%d","object":"response","status":"completed","output":[{"type":"message","role":"assistant","content":[{"type":"output_text","text":%q}]},`+
			`{"type":"function_call","call_id":"c","name":"f","arguments":"{\"n\":9007199254740993,\"m\":1.5}"}]}`, served.Add(1), text)
	})
}

func TestResponsesCanBeContinuedWithoutStayingInMemory(t *testing.T) {
	temporary, text := t.TempDir(), strings.Repeat("word ", 2000)
	t.Setenv("TMPDIR", temporary)
	r := responsesRig(t, text)
	r.fetch(r.base+"/responses", `{"input":"first"}`)
	first := <-r.kept
	drained := make(chan struct{})
	go func() {
		for range 1100 {
			<-r.kept
		}
		close(drained)
	}()
	request := `{"input":"` + text + `"}`
	early, late := r.heapAfter(100, r.base+"/responses", request), r.heapAfter(1000, r.base+"/responses", request)
	if late-early > 1000*500 {
		t.Errorf("the heap grew by %d bytes in 1,000 calls of 20 kB", late-early)
	}
	<-drained
	r.fetch(r.base+"/responses", `{"input":"next","previous_response_id":"r1"}`)
	want := []llm.Message{first.Messages[0], {Role: llm.RoleAssistant, Content: text, ToolCalls: first.ToolCalls}, {Role: llm.RoleUser, Content: "next"}}
	if diff := cmp.Diff(want, (<-r.kept).Messages); diff != "" {
		t.Error(diff)
	}
	r.tap.Close()
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestACallWhoseEarlierTurnsWereLostFails(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	r := responsesRig(t, "a")
	for i, request := range []string{`{"input":"q"}`, `{"input":"q","previous_response_id":"r1"}`} {
		r.fetch(r.base+"/responses", request)
		if c := <-r.kept; c.Failed != (i == 1) || c.Failed && !strings.Contains(c.Error, missing) {
			t.Errorf("%s: %+v", request, c)
		}
	}
}

func TestMemoryStaysFlatOverTenThousandCalls(t *testing.T) {
	r, base, finish := streamingRig(t)
	early, late := r.heapAfter(1000, base+chatPath, chatRequest), r.heapAfter(9000, base+chatPath, chatRequest)
	t.Logf("live heap: %d kB after 1,000 calls, %d kB after 10,000", early>>10, late>>10)
	if calls := finish(); calls != 10000 || late-early > 9000*50 {
		t.Errorf("stored %d calls, and the heap grew by %d bytes", calls, late-early)
	}
}

// BenchmarkFirstByte alternates direct and recorded streams, and reports the median time to the first byte of each.
func BenchmarkFirstByte(b *testing.B) {
	for _, kilobytes := range []int{1, 100} {
		b.Run(fmt.Sprintf("prompt=%dkB", kilobytes), func(b *testing.B) {
			r, base, finish := streamingRig(b)
			defer finish()
			request := strings.Replace(chatRequest, "Hi", strings.Repeat("word ", kilobytes*200), 1)
			var waits [2][]time.Duration
			for b.Loop() {
				for i, base := range []string{r.upstream.URL, base} {
					start := time.Now()
					response := r.send(base+chatPath, request)
					_, err := response.Body.Read(make([]byte, 1))
					waits[i] = append(waits[i], time.Since(start))
					must(b, err)
					_, _ = drain(response)
				}
			}
			for i, unit := range []string{"µs-direct", "µs-recorded"} {
				slices.Sort(waits[i])
				b.ReportMetric(float64(waits[i][len(waits[i])/2].Microseconds()), unit)
			}
		})
	}
}
