package telemetry

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"encoding/hex"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// One small story, which can be told in any dialect and any container: an agent span that repeats
// its children's usage, an answered call, and a failed one.
const (
	storySystem   = "You sort post for the \"Île\" depot.\nKeep it short."
	storyQuestion = "Where's parcel 7?"
	storyAnswer   = "In bay 3."
	storyTrace    = "0af7651916cd43dd8448eb211c80319c"
)

type m = map[string]any

type storySpan struct {
	id, parent, name string
	second           int
	failed           bool
	attrs            m
	events           []storyEvent
}

type storyEvent struct {
	name  string
	attrs m
}

func (s storySpan) start() time.Time { return time.Date(2026, 3, 3, 10, 0, s.second, 0, time.UTC) }
func (s storySpan) end() time.Time   { return s.start().Add(1500 * time.Millisecond) }

func js(value any) string {
	data, err := json.Marshal(value, json.Deterministic(true), json.FormatNilSliceAsNull(true))
	if err != nil {
		panic(err)
	}
	return string(data)
}

func with(base m, more m) m {
	all := m{}
	maps.Copy(all, base)
	maps.Copy(all, more)
	return all
}

// A storyDialect has the attributes of the wrapper, of a request, and of its reply.
type storyDialect struct {
	wrapper, request, reply m
	asked, answered         []storyEvent
}

func storyDialects() map[string]storyDialect {
	chat := []m{{"role": "system", "content": storySystem}, {"role": "user", "content": storyQuestion}}
	parts := func(role, text string) m { return m{"role": role, "parts": []m{{"type": "text", "content": text}}} }
	genAI := m{"gen_ai.operation.name": "chat", "gen_ai.request.model": "m1"}
	usage := m{"gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 9, "gen_ai.usage.cache_read.input_tokens": 60}
	agent := with(usage, m{"gen_ai.operation.name": "invoke_agent"})
	return map[string]storyDialect{
		"genai": {
			wrapper: with(agent, m{"gen_ai.system_instructions": storySystem}),
			request: with(genAI, m{"gen_ai.input.messages": js([]m{parts("user", storyQuestion)})}),
			reply:   with(usage, m{"gen_ai.output.messages": js([]m{parts("assistant", storyAnswer)})}),
		},
		"genai events": {
			wrapper: agent, request: genAI, reply: usage,
			asked:    []storyEvent{{"gen_ai.system.message", m{"content": storySystem}}, {"gen_ai.user.message", m{"content": storyQuestion}}},
			answered: []storyEvent{{"gen_ai.choice", m{"finish_reason": "stop", "message": js(m{"role": "assistant", "content": storyAnswer})}}},
		},
		"openllmetry": {
			wrapper: m{"traceloop.span.kind": "workflow"},
			request: m{
				"llm.request.type": "chat", "gen_ai.request.model": "m1", "gen_ai.prompt.0.role": "system", "gen_ai.prompt.0.content": storySystem,
				"gen_ai.prompt.1.role": "user", "gen_ai.prompt.1.content": storyQuestion,
			},
			reply: m{"gen_ai.completion.0.content": storyAnswer, "gen_ai.usage.prompt_tokens": 100, "gen_ai.usage.completion_tokens": 9},
		},
		"openinference": {
			wrapper: m{"openinference.span.kind": "AGENT", "llm.token_count.prompt": 100},
			request: m{
				"openinference.span.kind": "LLM", "llm.model_name": "m1",
				"llm.input_messages.0.message.role": "system", "llm.input_messages.0.message.content": storySystem,
				"llm.input_messages.1.message.role": "user", "llm.input_messages.1.message.contents.0.message_content.type": "text",
				"llm.input_messages.1.message.contents.0.message_content.text": storyQuestion,
			},
			reply: m{
				"llm.output_messages.0.message.role": "assistant", "llm.output_messages.0.message.content": storyAnswer,
				"llm.token_count.prompt": 100, "llm.token_count.completion": 9, "llm.token_count.prompt_details.cache_read": 60,
			},
		},
		"vercel": {
			wrapper: m{"ai.operationId": "ai.streamText", "ai.usage.inputTokens": 100},
			request: m{"ai.operationId": "ai.streamText.doStream", "ai.model.id": "m1", "ai.prompt.messages": js(chat)},
			reply:   m{"ai.response.text": storyAnswer, "ai.usage.inputTokens": 100, "ai.usage.outputTokens": 9, "ai.usage.cachedInputTokens": 60},
		},
		"langfuse": {
			wrapper: m{"langfuse.observation.type": "generation", "langfuse.observation.usage_details": js(m{"input": 100})},
			request: m{"langfuse.observation.type": "generation", "langfuse.observation.model.name": "m1", "langfuse.observation.input": js(js(chat))},
			reply: m{
				"langfuse.observation.output":        storyAnswer,
				"langfuse.observation.usage_details": js(m{"input": 40, "input_cached_tokens": 60, "output": 9, "total": 109}),
			},
		},
		"monocle": {
			wrapper:  m{"span.type": "workflow"},
			request:  m{"span.type": "inference", "entity.2.name": "m1", "entity.2.type": "model.llm.m1"},
			asked:    []storyEvent{{"data.input", m{"input": js([]string{js(m{"system": storySystem}), js(m{"user": storyQuestion})})}}},
			answered: []storyEvent{{"data.output", m{"response": js(m{"ai": storyAnswer})}}, {"metadata", m{"prompt_tokens": 100, "completion_tokens": 9}}},
		},
	}
}

func (d storyDialect) spans() []storySpan {
	const root = "00f067aa0ba902b7"
	return []storySpan{
		{id: "1111111111111111", parent: root, name: "chat", second: 1, attrs: with(d.request, d.reply), events: slices.Concat(d.asked, d.answered)},
		{id: "b7ad6b7169203331", parent: root, name: "chat", second: 5, failed: true, attrs: d.request, events: d.asked},
		{id: root, name: "sort_post", failed: true, attrs: with(d.wrapper, m{"session.id": "s1"})},
	}
}

func mapped[In, Out any](items []In, convert func(In) Out) (out []Out) {
	for _, item := range items {
		out = append(out, convert(item))
	}
	return out
}

func keyValues(attrs m, value func(any) any) []m {
	return mapped(slices.Sorted(maps.Keys(attrs)), func(key string) m { return m{"key": key, "value": value(attrs[key])} })
}

func otlpValue(value any) any {
	if number, ok := value.(int); ok {
		return m{"intValue": fmt.Sprint(number)}
	}
	return m{"stringValue": value}
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func unhex(id string) []byte {
	raw, _ := hex.DecodeString(id)
	return raw
}

func otlpSpan(s storySpan, id func(string) string) m {
	return m{
		"traceId": id(storyTrace), "spanId": id(s.id), "parentSpanId": id(s.parent), "name": s.name,
		"startTimeUnixNano": fmt.Sprint(s.start().UnixNano()), "endTimeUnixNano": s.end().UnixNano(),
		"status": m{"code": choose(s.failed, 2, 0)}, "attributes": keyValues(s.attrs, otlpValue),
		"events": mapped(s.events, func(e storyEvent) m { return m{"name": e.name, "attributes": keyValues(e.attrs, otlpValue)} }),
	}
}

func otlpRequest(spans ...storySpan) m {
	return m{"resourceSpans": []m{{"scopeSpans": []m{{"spans": mapped(spans, func(s storySpan) m { return otlpSpan(s, strings.ToUpper) })}}}}}
}

func flatEvents(s storySpan) []m {
	return mapped(s.events, func(e storyEvent) m { return m{"name": e.name, "attributes": e.attrs} })
}

func indented(value any) string {
	data, _ := json.Marshal(value, json.Deterministic(true), jsontext.WithIndent("  "))
	return string(data)
}

func eachLine(write func(storySpan) string) func([]storySpan) string {
	return func(spans []storySpan) string { return strings.Join(mapped(spans, write), "\n") + "\n" }
}

func phoenixRow(s storySpan) m {
	row := m{
		"context.trace_id": storyTrace, "context.span_id": s.id, "parent_id": s.parent, "name": s.name, "span_kind": "UNKNOWN",
		"start_time": s.start().Format("2006-01-02 15:04:05.000000-07:00"), "end_time": s.end().UnixMilli(),
		"status_code": choose(s.failed, "ERROR", "OK"), "events": js(flatEvents(s)),
	}
	for key, value := range s.attrs {
		row["attributes."+key] = value
	}
	return row
}

func columnsOf(rows []m) []string {
	all := m{}
	for _, row := range rows {
		maps.Copy(all, row)
	}
	return slices.Sorted(maps.Keys(all))
}

func csvOf(rows []m) string {
	var out bytes.Buffer
	columns := columnsOf(rows)
	records := [][]string{columns}
	for _, row := range rows {
		records = append(records, mapped(columns, func(column string) string { return choose(row[column] == nil, "", fmt.Sprint(row[column])) }))
	}
	_ = csv.NewWriter(&out).WriteAll(records)
	return out.String()
}

func field(number protowire.Number, content ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(content...))
}

func varint(number protowire.Number, value int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), uint64(value))
}

func fixed(number protowire.Number, at time.Time) []byte {
	return protowire.AppendFixed64(protowire.AppendTag(nil, number, protowire.Fixed64Type), uint64(at.UnixNano()))
}

func protoKeyValues(number protowire.Number, attrs m) (out []byte) {
	for _, key := range slices.Sorted(maps.Keys(attrs)) {
		value := field(1, fmt.Append(nil, attrs[key]))
		if count, ok := attrs[key].(int); ok {
			value = varint(3, count)
		}
		out = append(out, field(number, field(1, []byte(key)), field(2, value))...)
	}
	return out
}

// protoRequests has a request for the span and, if its events are to be log records, one for those.
func protoRequests(s storySpan, eventsAsLogs bool) [][]byte {
	span := slices.Concat(field(1, unhex(storyTrace)), field(2, unhex(s.id)), field(4, unhex(s.parent)), field(5, []byte(s.name)),
		fixed(7, s.start()), fixed(8, s.end()), protoKeyValues(9, s.attrs), field(15, varint(3, choose(s.failed, 2, 1))))
	var logs []byte
	for _, e := range s.events {
		if eventsAsLogs && strings.HasPrefix(e.name, "gen_ai.") {
			logs = append(logs, field(2, fixed(1, s.start()), field(5, field(6, protoKeyValues(1, e.attrs))),
				field(9, unhex(storyTrace)), field(10, unhex(s.id)), field(12, []byte(e.name)))...)
		} else {
			span = append(span, field(11, field(2, []byte(e.name)), protoKeyValues(3, e.attrs))...)
		}
	}
	return [][]byte{field(1, field(2, logs)), field(1, field(2, field(2, span)))}
}

var storyContainers = map[string]func([]storySpan) string{
	"otlp lines":    eachLine(func(s storySpan) string { return js(otlpRequest(s)) }),
	"otlp indented": func(spans []storySpan) string { return "\n" + indented([]m{otlpRequest(spans...)}) },
	"otlp with logs": eachLine(func(s storySpan) string {
		var logs []m
		s.events = slices.DeleteFunc(slices.Clone(s.events), func(e storyEvent) bool {
			logs = append(logs, m{"traceId": storyTrace, "spanId": s.id, "eventName": e.name, "timeUnixNano": "1772532000000000000",
				"body": m{"kvlistValue": m{"values": keyValues(e.attrs, otlpValue)}}})
			return strings.HasPrefix(e.name, "gen_ai.")
		})
		return js(m{"resourceLogs": []m{{"scopeLogs": []m{{"logRecords": logs}}}}}) + "\n" + js(otlpRequest(s))
	}),
	"otlp tempo": func(spans []storySpan) string {
		encode := func(id string) string { return base64.StdEncoding.EncodeToString(unhex(id)) }
		return js(m{"batches": []m{{"instrumentationLibrarySpans": []m{{"spans": mapped(spans, func(s storySpan) m { return otlpSpan(s, encode) })}}}}})
	},
	"protobuf": func(spans []storySpan) string {
		return string(slices.Concat(mapped(spans, func(s storySpan) []byte { return protoRequests(s, false)[1] })...))
	},
	"protobuf collector file": func(spans []storySpan) string {
		var out []byte
		for _, request := range slices.Concat(mapped(spans, func(s storySpan) [][]byte { return protoRequests(s, true) })...) {
			out = append(append(out, 0, 0, byte(len(request)>>8), byte(len(request))), request...)
		}
		return string(out)
	},
	"jaeger": func(spans []storySpan) string {
		plain, short := func(value any) any { return value }, func(id string) string { return strings.TrimLeft(id, "0") }
		return indented(m{"data": []m{{"spans": mapped(spans, func(s storySpan) m {
			return m{
				"traceID": short(storyTrace), "spanID": short(s.id), "operationName": s.name, "startTime": s.start().UnixMicro(), "duration": 1500000,
				"references": []m{{"refType": "CHILD_OF", "spanID": s.parent}}, "tags": keyValues(with(s.attrs, m{"error": s.failed}), plain),
				"logs": mapped(s.events, func(e storyEvent) m { return m{"fields": keyValues(with(e.attrs, m{"event": e.name}), plain)} }),
			}
		})}}})
	},
	"flat python console": eachLine(func(s storySpan) string {
		return indented(m{
			"name": s.name, "context": m{"trace_id": "0x" + storyTrace, "span_id": "0x" + s.id}, "parent_id": "0x" + s.parent,
			"start_time": s.start(), "end_time": s.end(), "status": m{"status_code": choose(s.failed, "ERROR", "UNSET")},
			"attributes": s.attrs, "events": flatEvents(s),
		})
	}),
	"flat node console": eachLine(func(s storySpan) string {
		attrs := mapped(slices.Sorted(maps.Keys(s.attrs)), func(key string) string {
			text := strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", "\\n' +\n      '").Replace(fmt.Sprint(s.attrs[key]))
			return fmt.Sprintf("    '%s': '%s'", key, text)
		})
		return fmt.Sprintf("{\n  resource: { attributes: [Object] },\n  traceId: '%s',\n  parentSpanContext: { spanId: '%s' },\n  traceState: undefined,\n"+
			"  name: '%s',\n  id: '%s',\n  timestamp: %d,\n  duration: 1500000,\n  attributes: {\n%s\n  },\n  status: { code: %d },\n  events: %s\n}",
			storyTrace, s.parent, s.name, s.id, s.start().UnixMicro(), strings.Join(attrs, ",\n"), choose(s.failed, 2, 0), js(flatEvents(s)))
	}),
	"flat integer ids": func(spans []storySpan) string {
		number := func(id string) *big.Int { return new(big.Int).SetBytes(unhex(id)) }
		return js(m{"spans": mapped(spans, func(s storySpan) m {
			return m{
				"name": s.name, "trace_id": number(storyTrace), "span_id": number(s.id), "parent": m{"span_id": number(s.parent)},
				"start_time": s.start().UnixNano(), "end_time": []int64{s.end().Unix(), int64(s.end().Nanosecond())},
				"status": choose(s.failed, "error", "ok"), "attributes": s.attrs, "events": flatEvents(s),
			}
		})})
	},
	"phoenix records": eachLine(func(s storySpan) string { return js(phoenixRow(s)) }),
	"phoenix columns": func(spans []storySpan) string {
		rows, frame := mapped(spans, phoenixRow), m{}
		for _, column := range columnsOf(rows) {
			cells := m{}
			for i, row := range rows {
				cells[spans[i].id] = row[column]
			}
			frame[column] = cells
		}
		delete(frame, "context.span_id")
		return js(frame)
	},
	"csv phoenix": func(spans []storySpan) string { return csvOf(mapped(spans, phoenixRow)) },
}

// storyExports tell the story in the products' own layouts, which have no separate dialect.
func storyExports() map[string]string {
	chat := []m{{"role": "system", "content": storySystem}, {"role": "user", "content": storyQuestion}}
	spans := storyDialect{}.spans
	observation := func(s storySpan) m {
		row := m{
			"id": s.id, "traceId": storyTrace, "parentObservationId": s.parent, "name": s.name, "type": "GENERATION", "model": "m1", "input": js(chat),
			"startTime": s.start().Format("2006-01-02 15:04:05.000000"), "endTime": s.end().Format(time.RFC3339Nano), "level": "ERROR", "inputUsage": 0,
		}
		if !s.failed {
			// As older SDKs wrote it: the cached part is inside input.
			return with(row, m{"level": "DEFAULT", "output": storyAnswer, "usageDetails": js(m{"input": "100", "input_cache_read": 60, "output": 9, "total": 109})})
		}
		return row
	}
	message := func(class, text string) m {
		return m{"lc": 1, "type": "constructor", "id": []string{"langchain", class}, "kwargs": m{"content": text}}
	}
	post := func(s storySpan) m {
		return m{
			"id": s.id, "trace_id": storyTrace, "parent_run_id": s.parent, "name": s.name, "run_type": choose(s.parent == "", "chain", "llm"),
			"start_time": s.start().Format(time.RFC3339), "extra": js(m{"metadata": m{"ls_model_name": "m1", "thread_id": choose(s.parent == "", "s1", "")}}),
			"inputs": js(m{"messages": [][]m{{message("SystemMessage", storySystem), message("HumanMessage", storyQuestion)}}}),
		}
	}
	patch := func(s storySpan) m {
		reply := message("AIMessage", storyAnswer)
		reply["kwargs"].(m)["usage_metadata"] = m{"input_tokens": 100, "output_tokens": 9, "input_token_details": m{"cache_read": 60}}
		return with(m{"id": s.id, "dotted_order": "1Z" + s.id, "end_time": s.end().UnixMilli()},
			choose(s.failed, m{"error": "429"}, m{"outputs": js(m{"generations": [][]m{{{"text": storyAnswer, "message": reply}}}})}))
	}
	inSession := func(s storySpan) m { return with(observation(s), m{"sessionId": "s1"}) }
	return map[string]string{
		"langfuse download": indented(m{"trace": m{"id": storyTrace, "sessionId": "s1"}, "observations": mapped(spans(), observation)}),
		"langfuse api":      js(m{"data": mapped(spans(), inSession), "meta": m{"page": 1}}),
		"csv langfuse":      csvOf(mapped(spans(), inSession)),
		"langsmith upload":  js(m{"patch": mapped(spans(), patch)}) + "\n" + js(m{"post": mapped(spans(), post)}),
		"csv langsmith":     csvOf(mapped(spans(), func(s storySpan) m { return with(post(s), patch(s)) })),
	}
}

// stories has every telling, by name.
func stories() map[string]string {
	all := storyExports()
	for container, write := range storyContainers {
		for name, dialect := range storyDialects() {
			all[container+"/"+name] = write(dialect.spans())
		}
	}
	return all
}
