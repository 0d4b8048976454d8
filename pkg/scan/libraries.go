package scan

import (
	"slices"
	"strings"

	"evals/pkg/scan/catalog"
	"evals/pkg/scan/flow"
	"evals/pkg/scan/project"
	"evals/pkg/scan/syntax"
	"evals/pkg/scan/words"
)

// evidence is the field of a catalog.Library that a rule comes from.
type evidence uint8

const (
	byCall evidence = iota
	byRequest
	byImport
	byReceiver
)

type rule struct {
	library  *catalog.Library
	path     string
	evidence evidence
}

// libraryIndex holds the rules of the libraries that the repository uses.
type libraryIndex struct{ byFamily map[string]*familyRules }

type familyRules struct {
	byName     map[string][]rule
	decorating []*catalog.Library
	// A file is worth parsing if it holds a distinct name, or a common one and speaks of models.
	distinct, common []project.Hash
}

func indexLibraries(p *project.Project) *libraryIndex {
	index := &libraryIndex{byFamily: map[string]*familyRules{}}
	for _, source := range p.Sources {
		if source.Language != nil && index.byFamily[source.Language.Family] == nil {
			index.byFamily[source.Language.Family] = rulesFor(p, source.Language.Family)
		}
	}
	return index
}

func rulesFor(p *project.Project, family string) *familyRules {
	rules := &familyRules{byName: map[string][]rule{}}
	for _, library := range catalog.Libraries() {
		if library.Families != "" && !library.Families.Has(family) || !slices.ContainsFunc(library.Marks.All(), p.Uses) {
			continue
		}
		if library.Decorators != "" {
			rules.decorating = append(rules.decorating, library)
			for _, mark := range library.Marks.All() {
				rules.distinct = append(rules.distinct, project.HashOf(mark))
			}
		}
		for kind, list := range []words.List{library.Calls, library.Requests, library.Functions, library.Methods} {
			for _, path := range list.All() {
				name := path[strings.LastIndexByte(path, '.')+1:]
				rules.byName[name] = append(rules.byName[name], rule{library, path, evidence(kind)})
				hashes := []project.Hash{project.HashOf(name), project.HashOf(name + "async")}
				switch {
				case name == "()":
					for _, mark := range library.Marks.All() {
						rules.distinct = append(rules.distinct, project.HashOf(mark))
					}
				case evidence(kind) == byCall && name == path:
					rules.distinct = append(rules.distinct, hashes...)
				default:
					rules.common = append(rules.common, hashes...)
				}
			}
		}
	}
	rules.distinct = append(rules.distinct, project.HashOf("completions"))
	slices.Sort(rules.common)
	rules.common = slices.Compact(rules.common)
	return rules
}

// isRequest reports, from names alone, whether a chain's value is the reply of a model or a server.
func (s *scanner) isRequest(f *syntax.File, chain syntax.Chain) bool {
	rules := s.libraries.byFamily[f.Language.Family]
	for i, link := range chain.Links {
		if !link.Called {
			continue
		}
		u := use{f: f, links: chain.Links[:i+1], name: words.Fold(link.Name)}
		if repliers.Has(u.name) && !buildsRequest(u) {
			return true
		}
		for _, rule := range rules.byName[u.name] {
			if rule.evidence <= byRequest && u.endsWith(rule.path) || rule.evidence == byImport && i == 0 && rule.library.Provides(f.Imports[link.Name].Module) ||
				rule.evidence == byReceiver && i > 0 && namedLike(rule.library.Receivers, u.receiverName()) && !strings.HasPrefix(u.name, "prompt") {
				return true
			}
		}
	}
	return false
}

// repliers return what a server or a model answered.
const repliers words.List = "fetch request post send do urlopen postasjson curlexec ainvoke runsync kickoff"

func namedLike(list words.List, name string) bool {
	return list.In(name) || list.Has(words.Fold(name))
}

// libraryCall recognises the call of a model through an SDK or framework.
func (s *scanner) libraryCall(u use) *call {
	rules := s.libraries.byFamily[u.f.Language.Family].byName
	named := rules[u.name]
	if imported := u.f.Imports[u.last().Name]; len(u.links) == 1 && imported.Name != "" {
		named = rules[words.Fold(imported.Name)]
	}
	callable := rules["()"] != nil && isCallableName(u)
	if named == nil && !callable {
		return nil
	}
	m := &matcher{scanner: s, use: u, resolver: s.Resolver()}
	m.target = m.resolver.Lookup(u.f, u.links)
	if m.target.Funcs != nil {
		return nil // the repository's own function
	}
	for _, rule := range named {
		if m.matches(rule) {
			return m.call(rule.library)
		}
	}
	if callable && (m.target.Bindings != nil || m.target.Param != nil) {
		m.origin = m.resolver.Origin(u.f, withoutCall(u.links))
		for _, rule := range rules["()"] {
			if m.madeBy(rule.library) {
				return m.call(rule.library)
			}
		}
	}
	return nil
}

// declaredCalls finds the functions that a library's decorator turns into calls of a model.
func (s *scanner) declaredCalls(f *syntax.File) (calls []*call) {
	for _, library := range s.libraries.byFamily[f.Language.Family].decorating {
		if !slices.ContainsFunc(f.Modules, library.Provides) {
			continue
		}
		for _, fn := range f.Funcs {
			u := use{f: f, links: []syntax.Link{{At: fn.At, Name: fn.Name}}}
			w, decorated := s.walker(u), false
			for at, end := fn.Decorators().From, fn.At; at < end; at = f.Next(at) {
				if f.Word(at) != "@" {
					continue
				}
				if last := f.ChainAt(at + 1).Last(); library.Decorators.Has(words.Fold(last.Name)) {
					decorated = true
					w.Args(last.Args, max(flow.RoleOf(last.Name), flow.Prompt))
				}
			}
			if !decorated {
				continue
			}
			for _, returned := range fn.Returns() {
				w.Args(returned, flow.Prompt)
			}
			found := newCall(u, SDK, library.Provider, w.Facts)
			found.declared, calls = fn, append(calls, found)
		}
	}
	return calls
}

// isCallableName reports whether the call may be that of an object: agent(…) or self.classify(…).
func isCallableName(u use) bool {
	name := u.last().Name
	return !u.last().Args.Empty() && (len(u.links) == 1 || len(u.links) == 2 && u.f.IsSelf(u.links[0].At)) &&
		!words.List("cls class klass factory").In(name) && (u.f.Bindings[name] != nil || words.List("agent llm chain").In(name))
}

func withoutCall(links []syntax.Link) []syntax.Link {
	links = slices.Clone(links)
	links[len(links)-1].Called = false
	return links
}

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
	hasReceiver := len(m.links) > 1
	switch r.evidence {
	case byCall:
		return hasReceiver && m.endsWith(r.path)
	case byRequest:
		return hasReceiver && m.endsWith(r.path) && (m.comesFrom(r.library) && !strings.HasPrefix(r.path, "batches") ||
			(m.walked().HasKey("model") || m.walked().Models != nil) && m.walked().HasKey("messages", "input", "prompt", "maxtokens", "maxoutputtokens") ||
			m.importsLibrary(r.library) && m.traced().Makers == nil && m.walked().Keys == nil && strings.Contains(r.path, "."))
	case byImport:
		return r.library.Provides(m.target.Module) && (!hasReceiver && !strings.Contains(r.path, ".") ||
			m.endsWith(r.path) && len(m.links) == strings.Count(r.path, ".")+1+m.moduleLinks(r))
	}
	if !hasReceiver || m.last().Args.Empty() && len(m.links) == 2 && !words.List("kickoff run call stream sample complete").Has(m.name) {
		return false
	}
	name := m.receiverName()
	likely := namedLike(r.library.Receivers, name)
	if strings.HasSuffix(m.name, "invoke") && r.library.Unless != "" && !flow.NamesPrompt(name) && !r.library.Unless.In(name) {
		likely = likely || m.f.Is(m.last().Args.From, "messages", "prompt")
	}
	if !likely && r.library.Unless.In(name) || slices.ContainsFunc(m.traced().Makers[:min(3, len(m.traced().Makers))], func(maker project.Maker) bool {
		return isConstructed(maker) && r.library.Unless.Matches(maker.Name)
	}) {
		return false
	}
	return m.madeBy(r.library) || likely && m.traced().Classes == nil && !m.isForeign(r.library) && m.suitsName(r.library)
}

func isConstructed(maker project.Maker) bool { return maker.Module != "" }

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
		return maker.Module != "" && !words.List("typing importlib functools").Has(maker.Module) && !strings.HasPrefix(maker.Module, ".")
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
		for _, maker := range m.traced().Makers {
			if provider := catalog.ProviderOfName(maker.Name); provider != "" {
				named = append(named, provider)
			}
		}
	}
	provider := library.Provider
	if len(unique(named)) == 1 || len(named) > 0 && provider != "" {
		provider = named[0]
	}
	return newCall(m.use, SDK, provider, *facts)
}
