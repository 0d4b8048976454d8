package record

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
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

func TestMemoryStaysFlatOverTenThousandCalls(t *testing.T) {
	r, base, finish := streamingRig(t)
	heapAfter := func(calls int) int64 {
		for range calls {
			r.fetch(base+chatPath, chatRequest)
		}
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	early, late := heapAfter(1000), heapAfter(9000)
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
