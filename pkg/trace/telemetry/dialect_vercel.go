package telemetry

import (
	"cmp"
	"strings"

	"evals/pkg/llm"
)

// The AI SDK before version 7, which writes GenAI attributes instead.

func vercelRole(s *span) role {
	operation := s.str("ai.operationId")
	if operation == "" && strings.HasPrefix(s.name, "ai.") {
		operation, _, _ = strings.Cut(s.name, " ")
	}
	switch {
	case strings.HasSuffix(operation, ".doGenerate") || strings.HasSuffix(operation, ".doStream"):
		return roleCall
	case operation == "ai.generateText" || operation == "ai.streamText" || operation == "ai.generateObject" || operation == "ai.streamObject":
		return roleAgent
	case operation == "ai.toolCall" || strings.HasPrefix(operation, "ai.embed") || strings.HasPrefix(operation, "ai.rerank"):
		return roleTool
	}
	return roleUnknown
}

func vercelUsage(s *span, c *llm.Call) {
	if s.get(langfusePrefix+"usage_details") == nil { // Langfuse has already read them
		setUsage(c, llm.Usage{
			TokensIn: s.count("ai.usage.inputTokens", "ai.usage.promptTokens"), TokensOut: s.count("ai.usage.outputTokens", "ai.usage.completionTokens"),
			TokenDetails: llm.TokenDetails{CacheRead: s.count("ai.usage.cachedInputTokens"), Reasoning: s.count("ai.usage.reasoningTokens")},
		}, s.attrs)
	}
}

func readVercel(s *span, c *llm.Call) {
	if s.get("ai.operationId", "ai.model.id") == nil {
		return
	}
	c.Provider, c.RequestModel, c.Model = s.str("ai.model.provider"), s.str("ai.model.id"), s.str("ai.response.model")
	addRequest(c, s.get("ai.prompt.messages", "ai.prompt"))
	output := s.get("ai.response.text", "ai.response.object", "ai.result.text", "ai.result.object")
	c.Output, c.OutputCut = output.Text(), output.Cut()
	c.FinishReason = cmp.Or(s.str("ai.response.finishReason"), s.str("ai.finishReason"))
	for tool := range s.get("ai.response.toolCalls", "ai.result.toolCalls").Decoded().All() {
		c.ToolCalls = append(c.ToolCalls, llm.ReadToolCall(tool))
	}
}
