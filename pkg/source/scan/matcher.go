package scan

import (
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/source/catalog"
	"evals/pkg/source/flow"
	"evals/pkg/source/project"
)

// matcher tries the rules on one call, and works out the evidence only when a rule asks for it.
type matcher struct {
	*scanner
	use
	resolver *project.Resolver
	target   project.Target
	origin   *project.Origin
	facts    *flow.Facts
}

func (m *matcher) traced() *project.Origin {
	if m.origin == nil {
		m.origin = m.resolver.Origin(m.f, m.receiver())
	}
	return m.origin
}

func (m *matcher) walked() *flow.Facts {
	if m.facts == nil {
		facts := m.walk(m.use)
		m.facts = &facts
	}
	return m.facts
}

func (m *matcher) matches(r rule) bool {
	if !m.mayMatch(r) {
		return false
	}
	switch r.evidence {
	case byCall:
		return true
	case byRequest:
		return m.comesFrom(r.library) ||
			(m.walked().HasKey("model") || m.walked().Models != nil) && m.walked().HasKey("messages", "input", "prompt", "maxtokens", "maxoutputtokens") &&
				!isInterface(m.traced(), m.last().Name) ||
			m.importsLibrary(r.library) && m.traced().Makers == nil && m.walked().Keys == nil && strings.Contains(r.path, ".")
	case byImport:
		return r.library.Provides(m.target.Module) && (len(m.links) == 1 && !strings.Contains(r.path, ".") ||
			m.endsWith(r.path) && len(m.links) == strings.Count(r.path, ".")+1+m.moduleLinks(r))
	}
	if m.last().Args.Empty() && len(m.links) == 2 && !words.List("kickoff run call stream sample complete").Has(m.name) {
		return false
	}
	name := m.receiverName()
	likely := namedLike(r.library.Receivers, name)
	if strings.HasSuffix(m.name, "invoke") && r.library.Unless != "" && !flow.NamesPrompt(name) && !r.library.Unless.In(name) {
		likely = likely || m.f.Is(m.last().Args.From, "messages", "prompt")
	}
	if !likely && r.library.Unless.In(name) || slices.ContainsFunc(m.traced().Makers[:min(3, len(m.traced().Makers))], func(maker project.Maker) bool {
		return maker.Module != "" && r.library.Unless.Matches(maker.Name)
	}) {
		return false
	}
	if likely && words.List("ainvoke astreamevents").Has(m.name) {
		return true // no other library has these, whatever went into the receiver's making
	}
	return m.madeBy(r.library) || likely && m.traced().Classes == nil && !m.isForeign(r.library) && m.suitsName(r.library)
}

// moduleLinks is 1 if the chain starts with the module's own name, as in litellm.completion.
func (m *matcher) moduleLinks(r rule) int {
	if first, _, _ := strings.Cut(r.path, "."); words.Fold(m.links[0].Name) == first || m.f.Imports[m.links[0].Name].Name != "" && m.f.Imports[m.links[0].Name].Name != "default" {
		return 0
	}
	return 1
}

// suitsName guards the guess from a receiver's name: a verb that every program has needs the library in this file.
func (m *matcher) suitsName(library *catalog.Library) bool {
	if m.importsLibrary(library) || library.Modules == "" {
		return true
	}
	everyday := words.List("run call generate stream execute predict batch query complete chat send sendrequest prompt").Has(m.name)
	return !everyday || words.List("llm chat").In(m.receiverName())
}

func (m *matcher) importsLibrary(library *catalog.Library) bool {
	return slices.ContainsFunc(m.f.Modules, library.Provides)
}

func (m *matcher) comesFrom(library *catalog.Library) bool {
	return slices.ContainsFunc(m.traced().Makers, func(maker project.Maker) bool {
		return library.Provides(maker.Module) || maker.Module == "" && slices.ContainsFunc(library.Marks.All(), func(mark string) bool {
			return strings.Contains(words.Fold(maker.Name), mark)
		})
	})
}

// isForeign reports whether the receiver is made by some other installed package.
func (m *matcher) isForeign(library *catalog.Library) bool {
	return !m.comesFrom(library) && slices.ContainsFunc(m.traced().Makers, func(maker project.Maker) bool {
		return maker.Module != "" && !words.List("typing importlib functools asyncio concurrent").In(maker.Module) && !strings.HasPrefix(maker.Module, ".")
	})
}

func (m *matcher) madeBy(library *catalog.Library) bool {
	fromLibrary := m.comesFrom(library)
	makers := m.traced().Makers
	// What is made from a model's reply is no model.
	if reply := slices.IndexFunc(makers, func(maker project.Maker) bool { return maker.Called && library.Methods.Has(words.Fold(maker.Name)) }); reply >= 0 {
		makers = makers[:reply]
	}
	return slices.ContainsFunc(makers, func(maker project.Maker) bool {
		if !library.Types.Matches(maker.Name) {
			return false
		}
		if maker.Module != "" {
			return library.Provides(maker.Module)
		}
		// A method such as bind_tools, or a type in a language whose imports name no types.
		return fromLibrary || m.f.Language.SharedNames && (m.importsLibrary(library) || library.Modules == "" || len(maker.Name) > len("ChatModel")) ||
			len(words.Split(maker.Name)) > 1 && maker.Name[0] >= 'a'
	})
}

func (m *matcher) call(library *catalog.Library) *call {
	facts := m.walked()
	if m.origin != nil && len(m.links) <= 2 && m.target.Bindings != nil { // a callable object
		w := m.walker(m.use)
		w.Receiver(withoutCall(m.links), flow.Receiver)
		w.Args(m.last().Args, flow.Prompt)
		facts = &w.Facts
	}
	var named []string
	if len(m.links) > 1 || m.origin != nil {
		named = lists.Map(m.traced().Makers, func(maker project.Maker) string { return catalog.ProviderOfName(maker.Name) })
		named = lists.Filter(named, func(provider string) bool { return provider != "" })
	}
	provider := library.Provider
	if len(lists.Unique(named)) == 1 || len(named) > 0 && provider != "" {
		provider = named[0]
	}
	return newCall(m.use, SDK, provider, *facts)
}
