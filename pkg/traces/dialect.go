package traces

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"evals/pkg/call"
	"evals/pkg/loose"
)

// role is what a span stands for. When two records of one span differ, the greater role holds.
type role uint8

const (
	roleUnknown role = iota
	roleOther
	roleTool
	// roleAgent is a span around calls that may hold their system prompt.
	roleAgent
	// roleCall is a span that looks like a call. With a call below it, it is a wrapper.
	roleCall
)

// dialect is one convention for attributes.
type dialect struct {
	role func(s *span) role
	// usage and read fill what the call still lacks. Every dialect's counts are tried before any content,
	// since a raw response also holds some.
	usage func(s *span, c *call.Call)
	read  func(s *span, c *call.Call)
}

// dialects may be mixed on one span. The first to know its role or a fact decides it.
var dialects = [...]dialect{
	{vercelRole, vercelUsage, readVercel},
	{langfuseRole, langfuseUsage, readLangfuse},
	{langsmithRole, langsmithUsage, readLangSmith},
	{openInferenceRole, openInferenceUsage, readOpenInference},
	{monocleRole, monocleUsage, readMonocle},
	{openLLMetryRole, func(*span, *call.Call) {}, readOpenLLMetry},
	{genAIRole, genAIUsage, readGenAI},
}

// interpret fills c from a span. Content is read only where it can belong to a call.
func interpret(s *span, c *call.Call) role {
	found := roleUnknown
	for i := 0; i < len(dialects) && found == roleUnknown && !s.addition; i++ {
		found = dialects[i].role(s)
	}
	if found <= roleOther && s.get("gen_ai.system_instructions", "llm.input_messages.0.message.role") != nil {
		found = roleAgent
	}
	if found >= roleAgent || s.addition {
		for i := range dialects {
			dialects[i].usage(s, c)
		}
		for i := range dialects {
			dialects[i].read(s, c)
		}
		readGenAIEvents(s, c)
	}
	readCommon(s, c)
	if found == roleCall && strings.Contains(c.Model, "embed") {
		return roleOther
	}
	if found == roleCall && c.SiteName == "" && !IsSDKName(s.name) {
		c.SiteName = s.name
	}
	return found
}

// readCommon reads what is the same in every dialect.
func readCommon(s *span, c *call.Call) {
	c.TraceID, c.SpanID, c.ParentSpanID = s.traceID, s.spanID, s.parentID
	c.SpanName, c.Service = s.name, s.service
	if s.start != 0 {
		c.Start = time.Unix(0, s.start)
	}
	c.Failed, c.Error = c.Failed || s.failed || s.get("error.type") != nil, cmp.Or(c.Error, s.message)
	for _, event := range s.events {
		if event.name == "exception" {
			c.Failed, c.Error = true, cmp.Or(c.Error, event.attrs.Get("exception.message", "exception.type").Str())
		}
	}
	if c.Failed {
		c.Error = cmp.Or(c.Error, s.str("error.type"))
	}
	if c.Failed && isZero(c.TokensIn) && isZero(c.TokensOut) {
		c.TokensIn, c.TokensOut = nil, nil
	}
	c.SessionID = cmp.Or(s.str("session.id", "gen_ai.conversation.id", "ai.telemetry.metadata.sessionId", "langfuse.session.id",
		"traceloop.association.properties.session_id", "langsmith.metadata.thread_id", "gcp.vertex.agent.session_id"),
		s.get("langsmith.metadata").Get("thread_id", "session_id", "conversation_id").Str())
	c.SiteName = cmp.Or(s.str("ai.telemetry.functionId", "gen_ai.agent.name", "agent.name"),
		s.get("langsmith.metadata", langfusePrefix+"metadata").Get("langgraph_node").Str())
	c.TaggedSite = s.str("tessary.call_site.id")
	c.Model, c.RequestModel = cmp.Or(c.Model, c.RequestModel), cmp.Or(c.RequestModel, c.Model)
	c.Provider, _, _ = strings.Cut(strings.ToLower(c.Provider), ".")
	c.Invocation = invocationOf(s, c.Provider)
	c.Refused = c.Refused || isRefusal(c.FinishReason, c.Output)
	readCodeLocation(s, c)
}

func isZero(count *int) bool { return count == nil || *count == 0 }

func readCodeLocation(s *span, c *call.Call) {
	c.CodeFile, c.CodeFunction = s.str("code.file.path", "code.filepath"), s.str("code.function.name", "code.function")
	line, _ := s.get("code.line.number", "code.lineno").Int()
	c.CodeLine = int(line)
	if source := s.str("span_source"); c.CodeFile == "" && strings.Contains(source, ":") { // Monocle's file:line
		colon := strings.LastIndexByte(source, ':')
		c.CodeFile = source[:colon]
		c.CodeLine, _ = strconv.Atoi(source[colon+1:])
	}
}

// invocationOf tells how the model was reached, or what a span around the call says of that.
func invocationOf(s *span, provider string) string {
	name := strings.ToLower(s.name)
	if strings.Contains(name, "sandbox") || strings.HasPrefix(name, "e2b") || s.get("sandbox.id") != nil {
		return call.InvocationSandbox
	}
	command, _, _ := strings.Cut(s.str("process.executable.name", "process.command", "process.command_line", "command"), " ")
	for _, program := range [...]string{command[strings.LastIndexAny(command, `/\`)+1:], provider} {
		switch program {
		case "claude", "claude-code", "claude_code", "codex", "opencode", "aider", "gemini-cli":
			return call.InvocationCLI
		case "ollama", "gemini":
			if program != provider {
				return call.InvocationCLI
			}
		}
	}
	if s.get("http.url", "url.full") != nil {
		return call.InvocationHTTP
	}
	return ""
}

func isRefusal(finishReason, output string) bool {
	switch finishReason {
	case "refusal", "content_filter", "content-filter", "content_filtered", "guardrail_intervened", "SAFETY", "PROHIBITED_CONTENT":
		return true
	}
	if !strings.HasPrefix(output, "I") && !strings.HasPrefix(output, "Sorry") {
		return false
	}
	opening := strings.ReplaceAll(output[:min(len(output), 80)], "’", "'")
	for _, unable := range [...]string{"I can't ", "I cannot ", "I won't ", "I'm unable to ", "I am unable to ", "I'm not able to "} {
		_, what, _ := strings.Cut(opening, unable)
		for _, verb := range [...]string{"help with", "help you", "assist", "comply", "provide", "fulfil", "do that"} {
			if strings.HasPrefix(what, verb) {
				return true
			}
		}
	}
	return false
}

// setUsage takes counts unless the call has some. A cached count above the input proves that it was left out.
func setUsage(c *call.Call, in, out, cached *int) {
	if in != nil && cached != nil && *cached > *in {
		in = call.Sum(in, cached)
	}
	c.TokensIn, c.TokensOut = cmp.Or(c.TokensIn, in), cmp.Or(c.TokensOut, out)
}

func (s *span) count(keys ...string) *int { return call.Count(s.attrs.Get(keys...)) }

// setCost takes the sum of some amounts. Zero is how producers write that a model has no price.
func setCost(c *call.Call, amounts ...*loose.Value) {
	total := 0.0
	for _, amount := range amounts {
		if dollars, ok := amount.Float(); ok {
			total += dollars
		}
	}
	if c.CostUSD == nil && total > 0 {
		c.CostUSD = new(total)
	}
}

func addRequest(c *call.Call, v *loose.Value) {
	if v != nil && (c.System == "" || len(c.Messages) == 0) {
		c.AddRequest(call.ReadRequest(v))
	}
}

func addReply(c *call.Call, v *loose.Value) {
	if v != nil {
		c.AddReply(call.ReadReply(v))
	}
}

// readMetadata gathers the application's own tags.
func readMetadata(s *span) map[string]string {
	tags := map[string]string{}
	for _, key := range [...]string{
		"ai.telemetry.metadata", "metadata", "langsmith.metadata", langfusePrefix + "metadata", "langfuse.trace.metadata",
		"traceloop.association.properties",
	} {
		for tag := range s.tree(key).Decoded().All() {
			if name := strings.ToLower(tag.Key); name != "" && tag.Str() != "" && !strings.HasPrefix(name, "ls_") && !strings.HasPrefix(name, "langsmith_") {
				tags[tag.Key] = tag.Str()
			}
		}
	}
	return tags
}

// IsSDKName reports whether a span's name comes from a library, and so is shared by unrelated call sites.
func IsSDKName(name string) bool {
	name = strings.ToLower(name)
	first := name
	if end := strings.IndexAny(name, " .-:/<"); end >= 0 {
		first = name[:end]
	}
	switch first {
	case "", "chat", "ai", "step", "generate_content", "text_completion", "call_llm", "llm", "generation", "completion", "completions",
		"invoke_agent", "execute_event_loop_cycle", "workflow", "model", "messages", "response", "responses", "litellm_request", "acompletion",
		"openai", "anthropic", "gemini", "google", "vertexai", "bedrock", "azure", "cohere", "mistralai", "groq", "ollama", "litellm",
		"chatcompletion", "generatecontent", "asyncmessages", "chatopenai", "azurechatopenai", "chatanthropic", "chatgroq", "chatollama":
		return true
	}
	return strings.HasPrefix(name, "runnable") || strings.HasPrefix(name, "chatgoogle") || strings.HasPrefix(name, "chatbedrock")
}
