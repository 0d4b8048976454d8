package telemetry

import (
	"cmp"

	"evals/pkg/llm"
)

const langsmithKind = "langsmith.span.kind"

func langsmithRole(s *span) role { return kindRole(s.str(langsmithKind)) }

func langsmithUsage(s *span, c *llm.Call) {
	usage := cmp.Or(s.get("langsmith.outputs").Get("usage_metadata"), s.get("langsmith.metadata").Get("usage_metadata"))
	setUsage(c, llm.ReadUsage(usage), nil)
	if in, out := s.count("langsmith.prompt_tokens"), s.count("langsmith.completion_tokens"); !isZero(in) || !isZero(out) {
		c.AddUsage(llm.Usage{TokensIn: in, TokensOut: out})
	}
}

func readLangSmith(s *span, c *llm.Call) {
	if !s.uniqueIDs {
		return
	}
	metadata := s.get("langsmith.metadata")
	c.Provider, c.RequestModel = metadata.Get("ls_provider").Str(), cmp.Or(metadata.Get("ls_model_name"), s.get("langsmith.invocation_params").Get("model", "model_name")).Str()
	setCost(c, s.get("langsmith.total_cost"))
	addRequest(c, s.get("langsmith.inputs"))
	addInstructions(c, s.get("langsmith.invocation_params"))
	outputs := s.get("langsmith.outputs").Decoded()
	if only := outputs.At(0); outputs.Len() == 1 && (only.Key == "output" || only.Key == "outputs") {
		outputs = only // the SDKs' wrapper around a result that is not an object
	}
	if !s.failed && (outputs.Len() > 0 || outputs.Str() != "") {
		addReply(c, outputs)
	}
}
