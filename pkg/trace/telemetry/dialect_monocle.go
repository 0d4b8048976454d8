package telemetry

import (
	"cmp"
	"strings"

	"evals/pkg/llm"
)

func monocleRole(s *span) role {
	switch kind := s.str("span.type"); {
	case kind == "inference" || kind == "inference.framework":
		return roleCall
	case strings.HasPrefix(kind, "agentic.tool"):
		return roleTool
	case s.get("monocle_apptrace.version") != nil:
		return roleOther
	}
	return roleUnknown
}

func monocleUsage(s *span, c *llm.Call) {
	for _, event := range s.events {
		if event.name == "metadata" {
			c.AddUsage(llm.ReadUsage(event.attrs))
		}
	}
}

func readMonocle(s *span, c *llm.Call) {
	if s.get("span.type") == nil {
		return
	}
	for entity := range s.tree("entity").All() {
		if kind := entity.Get("type").Str(); strings.HasPrefix(kind, "model.llm") {
			c.Model = cmp.Or(c.Model, entity.Get("name").Str())
		} else if provider, ok := strings.CutPrefix(kind, "inference."); ok {
			c.Provider = cmp.Or(c.Provider, provider)
		}
	}
	for _, event := range s.events {
		switch event.name {
		case "data.input":
			addRequest(c, event.attrs.Get("input"))
		case "data.output":
			addReply(c, event.attrs.Get("response"))
		}
		c.FinishReason = cmp.Or(c.FinishReason, event.attrs.Get("finish_reason").Str())
	}
}
