package scan

import (
	"path"
	"slices"

	"evals/pkg/base/words"
	"evals/pkg/source/flow"
	"evals/pkg/source/syntax"
)

// One link that the walk cannot follow would hide every site above it. So a function that is plainly
// a way to ask a model is taken for a wrapper by its name and parameters too.

const (
	askingVerbs words.List = "ask call chat complete completion completions converse generate infer inference invoke predict prompt query send stream"
	// llmWords are surer than modelWords, among which "model" and "provider" have other meanings.
	llmWords words.List = "llm llms ai gpt chatgpt openai anthropic claude gemini ollama completion completions"
	// madeThings end the names of the functions that prepare a request.
	madeThings words.List = "prompt message messages request client agent model tools provider"
)

func isAsker(fn *syntax.Func) bool { return askingVerbs.In(fn.Name) && isGeneral(fn.Name) }

// askedParams lists the parameters through which a function with a general name may be given a prompt.
func askedParams(fn *syntax.Func) (forwards []flow.Forward) {
	if fn == nil || !isAsker(fn) {
		return nil
	}
	for i := range fn.Params {
		param := &fn.Params[i]
		if whole := flow.IsPromptParam(param.Name); whole || flow.RoleOf(param.Name) == flow.Prompt || words.List("req request").In(param.Name) {
			forwards = append(forwards, flow.Forward{Func: fn, Param: param, Role: max(flow.Prompt, flow.RoleOf(param.Name)), Whole: whole})
		}
	}
	return slices.DeleteFunc(forwards, func(forward flow.Forward) bool { return forward.Role > flow.System })
}

// presumedRequests finds the functions that say that they ask a model, such as Llm.generate(prompt).
func presumedRequests(f *syntax.File) (calls []*call) {
	for _, fn := range f.Funcs {
		if fn.Body.Empty() || !llmWords.In(fn.Name) && !llmWords.In(fn.Class) && !llmWords.In(path.Base(f.Path)) && fn.Param("systemPrompt") == nil && fn.Param("system_prompt") == nil {
			continue
		}
		if name := words.Split(fn.Name); len(name) > 1 && !words.List("send ask call").Has(name[0]) && madeThings.Has(name[len(name)-1]) {
			continue // generate_prompt
		}
		found := newCall(use{f: f, links: []syntax.Link{{At: fn.At, Name: fn.Name}}}, HTTP, "", flow.Facts{Forwards: askedParams(fn)})
		if found.takesPrompt() && !words.List("mock fake dummy stub canned noop").In(fn.Class+" "+path.Base(f.Path)) {
			found.declared, found.presumed, calls = fn, true, append(calls, found)
		}
	}
	return calls
}

// callableModel recognises Python's self.llm(messages), whatever class the object is of.
func (s *scanner) callableModel(u use) *call {
	f, last := u.f, u.last()
	if f.Language.Family != "python" || last.Args.Empty() || len(u.links) > 2 || len(u.links) == 2 && !f.IsSelf(u.links[0].At) ||
		last.Name != "llm" && (last.Name != "model" || !f.Is(last.Args.From, "prompt", "messages")) {
		return nil
	}
	if target := s.Resolver().Lookup(f, u.links); target.Funcs != nil || target.Classes != nil || target.Module != "" {
		return nil
	}
	found := newCall(u, SDK, "", s.walk(u))
	found.viaHelper = true
	return found
}
