package telemetry

import (
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"evals/pkg/llm"
)

func TestOptionsOfEveryDialect(t *testing.T) {
	const (
		schema = `{"type":"object"}`
		tool   = `{"type":"function","name":"look","parameters":` + schema + `}`
		format = `"response_format":{"type":"json_schema","json_schema":{"schema":` + schema + `}}`
		body   = `{"model":"m","messages":[{"role":"user","content":"Hi"}],"temperature":0.5,"api_key":"k","tools":[` + tool + `],` + format + `}`
	)
	quoted := strings.NewReplacer("SCHEMA", strconv.Quote(schema), "TOOLS", strconv.Quote("["+tool+"]"), "TOOL", strconv.Quote(tool),
		"BODY", strconv.Quote(body), "SETTINGS", strconv.Quote(`{"temperature":0.5,"stop":null,`+format+`}`))
	span := func(id, parent, name, attributes string) string {
		return `{"trace_id":"a1","span_id":"` + id + `","parent_span_id":"` + parent + `","name":"` + name + `","attributes":{` + quoted.Replace(attributes) + "}}\n"
	}
	call := func(attributes string) string { return span("b1", "", "chat", attributes) }
	want := llm.Options{
		Tools:  []llm.Tool{{Name: "look", Parameters: map[string]any{"type": "object"}}},
		Format: &llm.Format{Schema: []byte(schema)}, Settings: map[string]any{"temperature": 0.5},
	}
	const genAI = `"gen_ai.request.model":"m","gen_ai.request.temperature":0.5,"gen_ai.request.structured_output_schema":SCHEMA,`
	for name, text := range map[string]string{
		"GenAI":                call(genAI + `"gen_ai.output.type":"json","gen_ai.tool.definitions":TOOLS`),
		"OpenLLMetry":          call(genAI + `"gen_ai.request.reasoning_effort":"[]","llm.request.functions.0.name":"look","llm.request.functions.0.arguments":SCHEMA`),
		"OpenInference":        call(`"openinference.span.kind":"LLM","llm.invocation_parameters":SETTINGS,"llm.tools.0.tool.json_schema":TOOL`),
		"whole, OpenInference": call(`"openinference.span.kind":"LLM","input.value":BODY`),
		"whole, LangSmith":     `{"id":"b1","run_type":"llm","inputs":` + body + `}`,
		"Langfuse":             quoted.Replace(`{"id":"b1","traceId":"a1","type":"GENERATION","modelParameters":SETTINGS,"input":{"customer":"Ada","messages":[],"tools":TOOLS}}`),
		"the AI SDK": span("b0", "", "ai.generateObject", `"ai.schema":SCHEMA`) +
			span("b1", "b0", "ai.generateObject.doGenerate", `"ai.prompt.tools":[TOOL],"ai.settings.temperature":0.5,"ai.settings.maxRetries":2`),
	} {
		_, calls := open(t, text)
		if len(calls) != 1 {
			t.Fatalf("%s: %d calls", name, len(calls))
		}
		if diff := cmp.Diff(want, calls[0].Options); diff != "" || calls[0].WholeRequest != strings.HasPrefix(name, "whole") {
			t.Errorf("%s: whole %v, %s", name, calls[0].WholeRequest, diff)
		}
	}
}
