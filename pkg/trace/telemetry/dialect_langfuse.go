package telemetry

import (
	"cmp"
	"strings"

	"evals/pkg/llm"
)

const (
	langfusePrefix = "langfuse.observation."
	langfuseType   = langfusePrefix + "type"
)

func langfuseRole(s *span) role { return kindRole(s.str(langfuseType)) }

// langfuseUsage adds the kinds of input, such as input_cached_tokens, that Langfuse keeps apart from "input".
func langfuseUsage(s *span, c *llm.Call) {
	usage := s.tree(langfusePrefix + "usage_details").Decoded()
	if usage == nil {
		return
	}
	in, out := llm.Count(usage.Get("input")), llm.Count(usage.Get("output"))
	if in == nil && out == nil {
		c.AddUsage(llm.ReadUsage(usage))
		return
	}
	var apart, reasoning *int
	for kind := range usage.All() {
		if strings.Contains(kind.Key, "input") && kind.Key != "input" {
			apart = llm.Sum(apart, llm.Count(kind))
		} else if strings.HasPrefix(kind.Key, "output_") {
			reasoning = llm.Sum(reasoning, llm.Count(kind))
		}
	}
	// Older SDKs left these parts inside "input" and "output", which shows in a total that does not add them.
	count := func(tokens *int) int { return *cmp.Or(tokens, new(0)) }
	total := llm.Count(usage.Get("total"))
	rest := count(total) - count(in) - count(out)
	if count(reasoning) > count(out) || rest == count(apart)+count(reasoning) || rest == count(reasoning) && rest != count(apart) {
		out, rest = llm.Sum(out, reasoning), rest-count(reasoning)
	}
	if total == nil || rest > 0 || count(apart) > count(in) {
		in = llm.Sum(in, apart)
	}
	if !isZero(in) || !isZero(out) { // exports write 0 for what was not recorded
		c.AddUsage(llm.Usage{TokensIn: in, TokensOut: out, TokenDetails: llm.TokenDetails{
			CacheRead:  llm.Count(usage.Get("input_cached_tokens", "input_cache_read", "cache_read_input_tokens")),
			CacheWrite: llm.Count(usage.Get("input_cache_creation", "cache_creation_input_tokens")),
			Reasoning:  llm.Count(usage.Get("output_reasoning_tokens", "output_reasoning")),
		}})
	}
}

func readLangfuse(s *span, c *llm.Call) {
	if s.get(langfuseType) == nil {
		return
	}
	c.Model = cmp.Or(c.Model, s.str(langfusePrefix+"model.name"))
	c.Failed, c.Error = strings.EqualFold(s.str(langfusePrefix+"level"), "error"), s.str(langfusePrefix+"status_message")
	c.Provider = cmp.Or(c.Provider, s.get(langfusePrefix+"metadata").Get("ls_provider").Str())
	setCost(c, s.tree(langfusePrefix+"cost_details").Decoded().Get("total"))
	addRequest(c, s.tree(langfusePrefix+"input"))
	if c.System == "" { // those of the Responses API
		addInstructions(c, object(s.tree(langfusePrefix+"metadata").Decoded().Get("instructions").As("instructions")))
	}
	if !c.Failed {
		addReply(c, s.tree(langfusePrefix+"output"))
	}
}
