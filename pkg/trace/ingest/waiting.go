package ingest

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/llm"
	"evals/pkg/trace/telemetry"
)

// waitingCall was imported without its messages. Log records may bring them later, and show that it
// belongs to another site, so its figures are kept apart from the histograms.
type waitingCall struct {
	telemetry.Summary
	labels *llm.Labels
}

func lacksMessages(c *telemetry.Summary) bool {
	return !c.HasInput && !c.HasOutput && !c.InTranscript()
}

// storableLabels returns a function that gives labels as a ledger may hold them.
func storableLabels(set *telemetry.Set) func(id uint32) *llm.Labels {
	known, distinct := map[uint32]*llm.Labels{}, map[llm.Labels]bool{}
	return func(id uint32) *llm.Labels {
		if known[id] != nil {
			return known[id]
		}
		raw := set.Labels(id)
		kept := &llm.Labels{
			TaggedSite: taggedID(raw), RequestModel: label(raw.RequestModel), Provider: label(raw.Provider), Service: label(raw.Service), Invocation: raw.Invocation,
		}
		if len(distinct) < maxNames {
			kept.SpanName, kept.SiteName, kept.ParentName = label(steadySpanName(raw)), label(steadyName(raw.SiteName)), label(steadyName(raw.ParentName))
			kept.CodeFile, kept.CodeLine, kept.CodeFunction = label(raw.CodeFile), raw.CodeLine, label(raw.CodeFunction)
		}
		known[id], distinct[*kept] = kept, true
		return kept
	}
}

type waitingCalls []waitingCall

// packedCalls has a packedCall's varints for each call.
type packedCalls struct {
	Labels []llm.Labels `json:"labels"`
	Calls  []byte       `json:"calls"`
}

// packedCall is the key, the span above, the session, the start and the length in microseconds,
// the tokens in and out, the cost, whether it failed and refused, and the place of its labels.
type packedCall [11]int64

func (w waitingCalls) MarshalJSON() ([]byte, error) {
	if len(w) == 0 {
		return []byte("null"), nil
	}
	var packed packedCalls
	places := map[llm.Labels]int64{}
	for _, c := range slices.SortedStableFunc(slices.Values(w), func(a, b waitingCall) int { return cmp.Compare(a.Key, b.Key) }) {
		if _, known := places[*c.labels]; !known {
			places[*c.labels], packed.Labels = int64(len(packed.Labels)), append(packed.Labels, *c.labels)
		}
		for _, figure := range (packedCall{
			int64(c.Key), int64(c.Above), int64(c.Session), c.Start / 1e3, (c.End - c.Start) / 1e3, int64(c.TokensIn), int64(c.TokensOut),
			int64(math.Float32bits(c.CostUSD)), when(c.Failed, 1), when(c.Refused, 1), places[*c.labels],
		}) {
			packed.Calls = binary.AppendVarint(packed.Calls, figure)
		}
	}
	return json.Marshal(packed, jsontext.AllowInvalidUTF8(true))
}

func (w *waitingCalls) UnmarshalJSON(data []byte) error {
	var packed packedCalls
	if err := json.Unmarshal(data, &packed); err != nil {
		return err
	}
	for rest := packed.Calls; len(rest) > 0; {
		var f packedCall
		length := 1
		for i := 0; i < len(f) && length > 0; i++ {
			f[i], length = binary.Varint(rest)
			rest = rest[max(length, 0):]
		}
		if length <= 0 || f[10] < 0 || f[10] >= int64(len(packed.Labels)) {
			return errors.New("its waiting calls are damaged")
		}
		*w = append(*w, waitingCall{telemetry.Summary{
			Key: uint64(f[0]), Above: uint64(f[1]), Session: uint64(f[2]), Start: f[3] * 1e3, End: (f[3] + f[4]) * 1e3,
			TokensIn: int32(f[5]), TokensOut: int32(f[6]), CostUSD: math.Float32frombits(uint32(f[7])), Failed: f[8] != 0, Refused: f[9] != 0,
		}, &packed.Labels[f[10]]})
	}
	return nil
}
