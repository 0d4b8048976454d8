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
	// Older SDKs left the cached part inside "input", which shows in a total that does not add it.
	if total := llm.Count(usage.Get("total")); total == nil || *total != *llm.Sum(in, out) || in != nil && apart != nil && *apart > *in {
		in = llm.Sum(in, apart)
	}
	if out != nil && reasoning != nil && *reasoning > *out {
		out = llm.Sum(out, reasoning)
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
	if !c.Failed {
		addReply(c, s.tree(langfusePrefix+"output"))
	}
}
